-- Checks a value against a JSON schema and gives it back in canonical form, forgiving harmless differences of form.
-- A valid value comes back as it is. Keywords that are not known constrain nothing.
local json = require("tevl.base").json
local structure = require "tevl.tools.schema.structure"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local types = require "tevl.tools.schema.types"

local schema = {
  TYPES = types.names,
  map = structure.map,
  names = structure.names,
  resolve = structure.resolve,
  respell = require "tevl.tools.schema.respell",
}

local NONE = {}
local MAX_DEPTH = 100
local BLANKS = tables.set { "", "null", "None", "none" }

local function shown(value)
  return text.truncate(json.encode(value), 60)
end

local function is_same(a, b)
  return tables.equal(a, b) and json.is_array(a) == json.is_array(b)
end

local function is_scalar(value)
  return type(value) == "string" or type(value) == "number"
end

-- In a domain's own list of parameters, a placeholder stands for an argument that is left out.
local function is_blank(value, node)
  if value == json.null then
    return true
  elseif type(value) == "table" then
    return node.type ~= "array" and node.type ~= "object" and next(value) == nil
  elseif node.type == "string" and not node.enum then
    return type(value) == "string" and not value:find "%S"
  end
  return BLANKS[value] and not tables.contains(node.enum or NONE, value)
    or node.unset ~= nil and (tonumber(value) or value) == node.unset
end

local check

local function property_of(node, key)
  local listed = (json.is_object(node.properties) and node.properties or NONE)[key]
  if listed ~= nil then
    return listed
  elseif node.declared then
    return false
  end
  -- Patterns are not matched, so it is not known which keys are additional.
  return node.patternProperties ~= nil or node.additionalProperties
end

local function check_property(node, key, value, path, context)
  local property = property_of(node, key)
  if node.declared and is_blank(value, property or NONE) then
    return nil
  elseif property == false and value ~= json.null then
    local known = structure.names { properties = node.properties }
    local hint = text.suggest(key, known)
    return nil, ("unknown %s '%s'%s; known: %s"):format(context.noun, path, hint, table.concat(known, ", "))
  end
  local canonical, problem = check(property, value, path, context)
  if problem and value == json.null then
    return nil -- a null that is not allowed stands for an argument that is left out
  end
  return canonical, problem
end

local function check_object(node, object, path, context)
  local checked, prefix = {}, path and path .. "." or ""
  for _, key in ipairs(json.keys(object)) do
    local canonical, problem = check_property(node, key, object[key], prefix .. key, context)
    if problem then
      return nil, problem
    end
    checked[key] = canonical
  end
  for _, key in ipairs(structure.list(node.required)) do
    if checked[key] == nil then
      return nil, ("missing required %s '%s%s'"):format(context.noun, prefix, key)
    end
  end
  return checked
end

local function check_array(node, list, path, context)
  local checked, first, rest = json.array(), structure.list(node.prefixItems), node.items
  if json.is_array(rest) then
    first, rest = rest, node.additionalItems -- as drafts before 2020 wrote it
  end
  for index, item in ipairs(list) do
    local wanted = first[index]
    if wanted == nil then
      wanted = rest
    end
    local canonical, problem = check(wanted, item, ("%s[%d]"):format(path or "", index - 1), context)
    if problem then
      return nil, problem
    end
    checked[index] = canonical
  end
  return checked
end

-- An alternative that takes the value as it stands wins over one that would convert it.
local function check_alternatives(options, value, check_option)
  local converted, first_problem
  for _, option in ipairs(options) do
    local canonical, problem = check_option(option)
    if not problem and is_same(canonical, value) then
      return canonical
    elseif not problem and converted == nil then
      converted = canonical
    end
    first_problem = first_problem or problem
  end
  if converted == nil then
    return nil, first_problem
  end
  return converted
end

local function enum_member(node, members, value)
  for _, member in ipairs(members) do
    if is_same(member, value) then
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
  elseif json.is_array(value) then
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

-- The keywords that hold no other schema for the same value.
local function check_own(node, kind, value, path, context)
  local canonical = value
  if types.readers[kind] then
    canonical = types.readers[kind](value, node, context.now)
    if canonical == nil then
      return mismatch(path, types.names[kind], value)
    end
  end
  local members = node.const ~= nil and { node.const } or structure.list(node.enum)
  if members[1] ~= nil then
    canonical = enum_member(node, members, canonical)
    if canonical == nil then
      return mismatch(path, "one of " .. table.concat(tables.map(members, shown), ", "), value)
    end
  end
  local bound = broken_bound(node, canonical)
  if bound then
    return mismatch(path, bound, value)
  elseif json.is_array(canonical) then
    return check_array(node, canonical, path, context)
  elseif type(canonical) == "table" then
    return check_object(node, canonical, path, context)
  end
  return canonical
end

local function check_choice(options, value, path, context)
  if structure.list(options)[1] == nil then
    return value
  end
  return check_alternatives(options, value, function(option)
    return check(option, value, path, context)
  end)
end

local function check_node(node, value, path, context)
  local problem
  local parts = structure.parts(node, context.root)
  for index = 1, #parts do
    value, problem = check(parts[index], value, path, context)
    if problem then
      return nil, problem
    end
  end
  if json.is_array(node.type) and node.type[1] then
    value, problem = check_alternatives(node.type, value, function(kind)
      return check_own(node, kind, value, path, context)
    end)
  else
    value, problem = check_own(node, node.type, value, path, context)
  end
  if node.anyOf and not problem then
    value, problem = check_choice(node.anyOf, value, path, context)
  end
  if node.oneOf and not problem then
    value, problem = check_choice(node.oneOf, value, path, context)
  end
  return value, problem
end

function check(node, value, path, context)
  if node == false then
    return mismatch(path, "left out", value)
  elseif not json.is_object(node) or context.open[node] == (path or false) then
    return tables.copy(value) -- no schema, or a `$ref` that has led back to itself
  elseif value == json.null and node.nullable == true then
    return value
  elseif context.depth >= MAX_DEPTH then
    return nil, "the value is nested too deeply"
  end
  local outer = context.open[node]
  context.depth, context.open[node] = context.depth + 1, path or false
  local canonical, problem = check_node(node, value, path, context)
  context.depth, context.open[node] = context.depth - 1, outer
  return canonical, problem
end

---@param root table the schema
---@param value any it is left untouched
---@param now string? the clock, by which "tomorrow" is read
---@param noun string? what an error calls a key ("argument")
---@return any canonical
---@return string? problem
function schema.check(root, value, now, noun)
  return check(root, value, nil, { root = root, now = now, noun = noun or "argument", depth = 0, open = {} })
end

return schema
