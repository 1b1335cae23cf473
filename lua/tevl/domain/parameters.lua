-- A tool's parameters: from the list that a domain declares to a schema, and from that to what a model is sent.
local calendar = require "tevl.calendar"
local json = require "tevl.json"
local localize = require "tevl.domain.localize"
local schema = require "tevl.schema"
local tables = require "tevl.tables"
local text = require "tevl.text"

local parameters = {}

local SHAPE = {
  name = "string",
  type = "string",
  description = "string or map",
  required = "boolean",
  enum = "list",
  synonyms = "map",
  minimum = "number",
  maximum = "number",
  unset = "any",
  dated = "boolean",
  items = "map",
  properties = "list",
}
local PUBLISHED_KEYS = { "type", "description", "enum", "minimum", "maximum", "items", "properties", "required" }
local SENT_AS_STRINGS = tables.set { "time", "date", "moment" }

local compile_list

local function compile_one(entry, place)
  place:expect(entry, SHAPE)
  local node = tables.merge(entry, { type = entry.type or entry.properties and "object" or "string" })
  node.name, node.required = nil, nil
  if not schema.TYPES[node.type] then
    place:within("type"):fail("unknown type '%s'%s", node.type, text.suggest(node.type, tables.keys(schema.TYPES)))
  elseif type(node.description) == "table" and not localize.is_translated(node.description) then
    place:within("description"):fail "a description is a string or { en = ..., zh = ... }"
  end
  if node.type == "array" then
    node.items = compile_one(entry.items or {}, place:within "items")
  elseif entry.properties then
    node = tables.merge(node, compile_list(entry.properties, place))
  end
  return node
end

function compile_list(list, place)
  local properties, names, required = {}, {}, {}
  for index, entry in ipairs(list) do
    if type(entry) ~= "table" or type(entry.name) ~= "string" then
      place:fail('parameter %d needs a name, as in { name = "city", type = "string" }', index)
    end
    local here = place:within(entry.name, "parameter")
    if properties[entry.name] then
      here:fail "it is declared twice"
    end
    properties[entry.name], names[index] = compile_one(entry, here), entry.name
    required[#required + 1] = entry.required and entry.name or nil
  end
  return { type = "object", declared = true, properties = json.ordered(properties, names), required = required }
end

---@param declared table? a list of parameters, or a JSON schema, which is taken as it stands
---@param place tevl.Place
---@return table schema
function parameters.compile(declared, place)
  if declared == nil or declared[1] ~= nil or next(declared) == nil then
    return compile_list(declared or {}, place)
  elseif declared.type ~= "object" and not (declared.type == nil and (declared.properties or declared["$ref"])) then
    place
      :within("parameters")
      :fail 'parameters are a list of { name = ..., type = ... }, or a JSON schema of type "object"'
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
  return compiled.declared and publish(compiled, lang) or localize.pick(compiled, lang)
end

return parameters
