-- Checks a value against a JSON schema and gives it back in canonical form, forgiving harmless differences of form.
-- Keywords that are not known constrain nothing.
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local types = require "tevl.tools.schema.types"

local schema = { TYPES = types.names }

local NONE = {}
local MAX_DEPTH = 100 -- a `$ref` may lead back to itself
local BLANKS = tables.set { "", "null", "None", "none" }

local function shown(value)
  return text.truncate(json.encode(value), 60)
end

local function is_scalar(value)
  return type(value) == "string" or type(value) == "number"
end

---Follows `$ref`, and the `allOf` of one schema that generators wrap around it.
---@param node any
---@param root table
---@return table
function schema.resolve(node, root)
  for _ = 1, MAX_DEPTH do
    if type(node) ~= "table" then
      break
    elseif node["$ref"] and type(node["$ref"]) == "string" then
      local pointer = node["$ref"]
      node = pointer:sub(1, 1) == "#" and root or nil
      for key in pointer:gmatch "/([^/]*)" do
        node = type(node) == "table" and node[key:gsub("~1", "/"):gsub("~0", "~")] or nil
      end
    elseif node.allOf and #node.allOf == 1 and not node.properties then
      node = node.allOf[1]
    else
      return node
    end
  end
  return NONE
end

local BOUNDS = text.word_set "minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems"
local HOLDS_SCHEMAS = text.word_set "properties $defs definitions anyOf oneOf allOf"

---Mends, in place, keywords that would else constrain nothing: `"type": "STRING"`, `"maxItems": "5"`.
---@param node any
function schema.respell(node)
  for key, value in pairs(json.is_object(node) and node or NONE) do
    if key == "type" and type(value) == "string" then
      node.type = value:lower()
    elseif BOUNDS[key] and type(value) == "string" then
      node[key] = types.readers.number(value) or value
    elseif key == "items" or key == "additionalProperties" then
      schema.respell(value)
    elseif HOLDS_SCHEMAS[key] and type(value) == "table" then
      for _, inner in pairs(value) do
        schema.respell(inner)
      end
    end
  end
end

-- The schemas of which a value must meet one.
local function alternatives(node)
  if type(node.type) == "table" then
    return tables.map(node.type, function(name)
      return tables.merge(node, { type = name })
    end)
  end
  return not node.properties and (node.anyOf or node.oneOf) or nil
end

local function admits_null(node)
  for _, option in ipairs(alternatives(node) or NONE) do
    if type(option) == "table" and option.type == "null" then
      return true
    end
  end
  return node.nullable == true
end

local function is_absent(value, node, owner)
  if value == nil or value == json.null then
    return value == nil or not admits_null(node)
  elseif not owner.declared then
    return false
  elseif type(value) == "table" then
    return node.type ~= "array" and node.type ~= "object" and next(value) == nil
  elseif node.type == "string" and not node.enum then
    return type(value) == "string" and not value:find "%S"
  end
  return BLANKS[value] and not tables.contains(node.enum or NONE, value)
    or node.unset ~= nil and (tonumber(value) or value) == node.unset
end

local check

local function check_object(node, object, path, context)
  local properties, checked, prefix = node.properties or NONE, {}, path and path .. "." or ""
  for _, key in ipairs(json.keys(object)) do
    local value, extra = object[key], node.additionalProperties
    local property = schema.resolve(properties[key] or extra, context.root)
    if not is_absent(value, property, node) then
      if properties[key] == nil and (node.declared or extra == false) then
        local known = json.keys(properties)
        local hint = text.suggest(key, known)
        return nil,
          ("unknown %s '%s%s'%s; known: %s"):format(context.noun, prefix, key, hint, table.concat(known, ", "))
      end
      local canonical, problem = check(property, value, prefix .. key, context)
      if problem then
        return nil, problem
      end
      checked[key] = canonical
    end
  end
  for _, key in ipairs(type(node.required) == "table" and node.required or NONE) do
    if checked[key] == nil then
      return nil, ("missing required %s '%s%s'"):format(context.noun, prefix, key)
    end
  end
  return checked
end

local function check_array(node, list, path, context)
  local checked = json.array()
  for index, item in ipairs(list) do
    local canonical, problem = check(node.items, item, ("%s[%d]"):format(path, index - 1), context)
    if problem then
      return nil, problem
    end
    checked[index] = canonical
  end
  return checked
end

-- An alternative that takes the value as it stands wins over one that would convert it.
local function check_alternatives(options, value, path, context)
  local converted, first_problem
  for _, option in ipairs(options) do
    local canonical, problem = check(option, value, path, context)
    if not problem and tables.equal(canonical, value) then
      return canonical
    elseif not problem and converted == nil then
      converted = canonical
    end
    first_problem = first_problem or problem
  end
  return converted, converted == nil and (first_problem or path .. " has no allowed value") or nil
end

local function enum_member(node, members, value)
  for _, member in ipairs(members) do
    if tables.equal(member, value) then
      return member
    end
  end
  local folded = is_scalar(value) and text.trim(text.fold(tostring(value)))
  for _, member in ipairs(members) do
    if is_scalar(member) and text.fold(tostring(member)) == folded then
      return member
    end
  end
  return node.synonyms and node.synonyms[folded]
end

local function broken_bound(node, value)
  local size, least, most, unit
  if type(value) == "number" then
    size, least, most, unit = value, node.minimum, node.maximum, ""
    if type(node.exclusiveMinimum) == "number" and value <= node.exclusiveMinimum then
      return "more than " .. node.exclusiveMinimum
    elseif type(node.exclusiveMaximum) == "number" and value >= node.exclusiveMaximum then
      return "less than " .. node.exclusiveMaximum
    end
  elseif type(value) == "string" then
    size, least, most, unit = utf8.len(value) or #value, node.minLength, node.maxLength, " characters long"
  elseif node.type == "array" then
    size, least, most, unit = #value, node.minItems, node.maxItems, " items long"
  end
  if type(least) == "number" and size < least then
    return "at least " .. least .. unit
  elseif type(most) == "number" and size > most then
    return "at most " .. most .. unit
  end
end

local function mismatch(path, wanted, value)
  return nil, ("%s must be %s, not %s"):format(path and "'" .. path .. "'" or "the whole", wanted, shown(value))
end

local function check_node(node, value, path, context)
  local options = alternatives(node)
  if options then
    return check_alternatives(options, value, path, context)
  end
  local kind, canonical = node.type or node.properties and "object", value
  if types.readers[kind] then
    canonical = types.readers[kind](value, node, context.now)
    if canonical == nil then
      return mismatch(path, types.names[kind], value)
    end
  end
  local members = node.enum or node.const ~= nil and { node.const }
  if members then
    canonical = enum_member(node, members, canonical)
    if canonical == nil then
      return mismatch(path, "one of " .. table.concat(tables.map(members, shown), ", "), value)
    end
  end
  local bound = broken_bound(node, canonical)
  if bound then
    return mismatch(path, bound, value)
  elseif kind == "object" then
    return check_object(node, canonical, path, context)
  elseif kind == "array" then
    return check_array(node, canonical, path, context)
  end
  return tables.copy(canonical)
end

function check(node, value, path, context)
  node = schema.resolve(node, context.root)
  if value == json.null and admits_null(node) then
    return value
  elseif context.depth >= MAX_DEPTH then
    return nil, "the value is nested too deeply"
  end
  context.depth = context.depth + 1
  local canonical, problem = check_node(node, value, path, context)
  context.depth = context.depth - 1
  return canonical, problem
end

---@param root table the schema
---@param value any it is left untouched
---@param now string? the clock, by which "tomorrow" is read
---@param noun string? what an error calls a key ("argument")
---@return any canonical
---@return string? problem
function schema.check(root, value, now, noun)
  return check(root, value, nil, { root = root, now = now, noun = noun or "argument", depth = 0 })
end

return schema
