-- A tool's parameters: from the list that a domain declares to a schema, and from that to what a model is sent.
local calendar = require("tevl.base").calendar
local check = require("tevl.base").check
local json = require("tevl.base").json
local localize = require "tevl.tools.domain.localize"
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables

local parameters = {}

local SHAPE = {
  name = check.STRING,
  type = check.STRING,
  description = localize.TEXT,
  required = check.BOOLEAN,
  enum = check.LIST,
  synonyms = check.MAP,
  minimum = check.NUMBER,
  maximum = check.NUMBER,
  unset = check.ANY,
  dated = check.BOOLEAN,
  delay = check.BOOLEAN,
  implied_by = check.STRING,
  items = check.MAP,
  properties = check.LIST,
}
local PUBLISHED_KEYS = { "type", "description", "enum", "minimum", "maximum", "items", "properties", "required" }
local ROOT_KEYWORDS = { "properties", "additionalProperties", "$ref", "$schema", "allOf", "anyOf", "oneOf" }
local SENT_AS_STRINGS = tables.set { "time", "date", "moment" }

---The entries of a list in which each has a name of its own, titled by it.
---@param list tevl.Input
---@param noun string
---@return tevl.Input[]
function parameters.named(list, noun)
  local entries, seen = {}, {}
  for index, entry in ipairs(list:is_list() and list:list() or {}) do
    local name = entry:child("name").value
    if type(name) ~= "string" then
      list:fail('%s %d needs a name, as in { name = "..." }', noun, index)
    end
    entries[index] = entry:titled(noun, name)
    if seen[name] then
      entries[index]:fail "it is declared twice"
    end
    seen[name] = true
  end
  return entries
end

local compile_list

local function compile_one(input)
  local entry = input.value and input:fields(SHAPE) or {}
  local node = tables.merge(entry, { type = entry.type or entry.properties and "object" or "string" })
  node.name, node.required = nil, nil
  node.type = input:child("type"):lookup(node.type:lower(), tables.keys(schema.TYPES), "type")
  if node.type == "array" then
    node.items = compile_one(input:child "items")
  elseif entry.properties then
    node = tables.merge(node, compile_list(input:child "properties"))
  end
  return node
end

function compile_list(list)
  local properties, names, required = {}, {}, {}
  for index, entry in ipairs(parameters.named(list, "parameter")) do
    local name = entry:child("name").value
    properties[name], names[index] = compile_one(entry), name
    if entry:fields(SHAPE).required then
      required[#required + 1] = name
    end
  end
  return { type = "object", declared = true, properties = json.ordered(properties, names), required = required }
end

---Whether this is a JSON schema for a tool's arguments, and not, say, a map from their names to their types.
---@param value any
---@return boolean
function parameters.is_schema(value)
  if not json.is_object(value) then
    return false
  elseif value.type ~= nil then
    return value.type == "object" or json.is_array(value.type) and tables.contains(value.type, "object")
  end
  return next(value) == nil
    or tables.find(ROOT_KEYWORDS, function(keyword)
      return value[keyword] ~= nil
    end) ~= nil
end

---@param input tevl.Input a list of parameters, or a JSON schema, which is kept whole
---@return table schema
function parameters.compile(input)
  local declared = input.value
  if not json.is_given(declared) or input:is_list() then
    return compile_list(input)
  end
  declared = schema.respell(declared)
  if not parameters.is_schema(declared) then
    input:fail 'parameters are a list of { name = ..., type = ... }, or a JSON schema of type "object"'
  end
  return declared
end

local function publish(node, lang)
  local sent = {}
  for _, key in ipairs(PUBLISHED_KEYS) do
    sent[key] = node[key]
  end
  sent.description = localize.pick(node.description, lang)
  sent.items = node.items and publish(node.items, lang)
  sent.required = node.required and node.required[1] and node.required or nil
  if node.type == "weekdays" then
    sent.type, sent.items = "array", { type = "string", enum = calendar.WEEKDAYS }
  elseif SENT_AS_STRINGS[node.type] then
    sent.type = "string"
  elseif node.properties then
    local names, properties = json.keys(node.properties), {}
    for _, name in ipairs(names) do
      properties[name] = publish(node.properties[name], lang)
    end
    sent.properties = json.ordered(properties, names)
  end
  return json.ordered(sent, PUBLISHED_KEYS)
end

---@param compiled table
---@param lang string?
---@return table schema plain JSON schema, in one language
function parameters.publish(compiled, lang)
  if compiled.declared then
    return publish(compiled, lang)
  end
  return schema.map(compiled, function(node)
    node.description, node.title = localize.pick(node.description, lang), localize.pick(node.title, lang)
  end)
end

return parameters
