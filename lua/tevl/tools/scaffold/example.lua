-- Makes up arguments that fit a JSON schema, for the first cases of a new domain.
local json = require("tevl.base").json
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables

local example = {}

local MAX_DEPTH = 6

local BY_FORMAT = {
  date = "2026-04-14",
  time = "15:00",
  ["date-time"] = "2026-04-14T15:00:00Z",
  email = "sam@example.com",
  uri = "https://example.com/page",
  uuid = "3f2b8c1e-5a47-4d09-9c6e-7b1d2e8f4a50",
}

local BY_LAST_WORD = {
  id = "K-2041",
  date = BY_FORMAT.date,
  time = BY_FORMAT.time,
  email = BY_FORMAT.email,
  url = BY_FORMAT.uri,
  city = "Lisbon",
  location = "Lisbon",
  name = "Sam Rivera",
}

local function number_or(value, fallback)
  return type(value) == "number" and value or fallback
end

local function string_for(node, name)
  local words = name:gsub("(%l)(%u)", "%1 %2"):gsub("[_%-]", " "):lower()
  local value = BY_FORMAT[node.format] or BY_LAST_WORD[words:match "%w*$"] or "sample " .. words
  value = value .. ("x"):rep(math.ceil(number_or(node.minLength, 0)) - utf8.len(value))
  local cut = utf8.offset(value, math.floor(number_or(node.maxLength, #value)) + 1)
  return cut and value:sub(1, cut - 1):gsub(" $", "x") or value
end

local function number_for(node)
  local low = number_or(node.exclusiveMinimum, number_or(node.minimum, -math.huge))
  local high = number_or(node.exclusiveMaximum, number_or(node.maximum, math.huge))
  return tables.find({ 4, low + 1, high - 1, (low + high) / 2, low }, function(candidate)
    return math.abs(candidate) < math.huge and schema.check(node, candidate) ~= nil
  end) or 4
end

local function is_given(value)
  return value ~= nil and value ~= json.null
end

local value_for

local function object_for(node, root, depth)
  local options = node.anyOf or node.oneOf
  if json.is_array(options) then
    node = schema.resolve({ allOf = { node, options[1] } }, root)
  end
  local properties, object = node.properties or {}, {}
  local names = json.is_array(node.required) and node.required[1] and node.required or { json.keys(properties)[1] }
  for _, name in ipairs(depth < MAX_DEPTH and names or {}) do
    object[name] = value_for(properties[name], name, root, depth + 1)
  end
  return json.ordered(object, names)
end

local function first_type(node)
  return type(node.type) == "table" and tables.find(node.type, function(name)
    return name ~= "null"
  end) or node.type
end

function value_for(node, name, root, depth)
  node = schema.resolve(node, root)
  local kind, options = first_type(node), not node.properties and (node.anyOf or node.oneOf)
  local given = tables.find(node.enum or { node.const }, is_given)
  if given ~= nil then
    return given
  elseif options and depth < MAX_DEPTH then
    local option = tables.find(options, function(candidate)
      return type(candidate) == "table" and candidate.type ~= "null"
    end)
    return value_for(option, name, root, depth + 1)
  elseif kind == "object" or node.properties then
    return object_for(node, root, depth)
  elseif kind == "array" then
    local list = json.array()
    local first = node.prefixItems or json.is_array(node.items) and node.items or {}
    for index = 1, depth < MAX_DEPTH and math.max(1, #first, number_or(node.minItems, 1)) or 0 do
      list[index] = value_for(first[index] or node.items, name, root, depth + 1)
    end
    return list
  elseif kind == "integer" or kind == "number" then
    return number_for(node)
  end
  return kind == "boolean" or string_for(node, name)
end

---@param parameters table? a JSON schema
---@return table args its required arguments, or else its first
function example.arguments(parameters)
  local root = parameters or {}
  local args = object_for(schema.resolve(root, root), root, 0)
  return schema.check(root, args) and args or {}
end

return example
