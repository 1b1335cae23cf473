-- How a JSON schema is put together: its references, its parts, and the schemas inside it.
local json = require("tevl.base").json
local tables = require("tevl.base").tables

local structure = {}

local NONE = {}
local MAPS_OF_SCHEMAS = tables.set { "properties", "patternProperties", "dependentSchemas", "$defs", "definitions" }
local HOLD_SCHEMAS = tables.set {
  "additionalItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "contains",
  "else",
  "if",
  "items",
  "not",
  "oneOf",
  "prefixItems",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
}

---@param value any
---@return any[] list empty if the keyword holds anything else
function structure.list(value)
  return value and json.is_array(value) and value or NONE
end

local function unescape(key)
  key = key:gsub("%%(%x%x)", function(hex)
    return string.char(tonumber(hex, 16))
  end)
  return (key:gsub("~1", "/"):gsub("~0", "~"))
end

-- Only pointers into the schema itself are followed.
local function target_of(pointer, root)
  if pointer ~= "#" and pointer:sub(1, 2) ~= "#/" then
    return nil
  end
  local node = root
  for key in pointer:gmatch "/([^/]*)" do
    if type(node) ~= "table" then
      return nil
    end
    node = node[json.is_array(node) and (tonumber(key) or -1) + 1 or unescape(key)]
  end
  return node
end

---The other schemas that a value must meet along with this one: its `$ref` and its `allOf`.
---@param node table
---@param root table
---@return any[]
function structure.parts(node, root)
  local members = structure.list(node.allOf)
  if type(node["$ref"]) ~= "string" then
    return members
  end
  local parts = tables.append({}, members)
  parts[#parts + 1] = target_of(node["$ref"], root)
  return parts
end

local function gather(node, root, seen, found)
  if json.is_object(node) and not seen[node] then
    seen[node] = true
    for _, part in ipairs(structure.parts(node, root)) do
      gather(part, root, seen, found)
    end
    found[#found + 1] = node
  end
  return found
end

local function joined(nodes)
  local whole, properties, names, required = {}, {}, {}, {}
  for _, node in ipairs(nodes) do
    tables.assign(whole, node)
    for _, name in ipairs(json.is_object(node.properties) and json.keys(node.properties) or NONE) do
      if properties[name] == nil then
        properties[name], names[#names + 1] = node.properties[name], name
      end
    end
    tables.append(required, structure.list(node.required))
  end
  whole["$ref"], whole.allOf, whole.required = nil, nil, required
  whole.properties = whole.properties and json.ordered(properties, names)
  return whole
end

---A schema and its parts as one, to read its type and properties from. It is not exact enough to check a value by.
---@param node any
---@param root table
---@return table
function structure.resolve(node, root)
  local nodes = gather(node, root, {}, {})
  return nodes[2] and joined(nodes) or nodes[1] or NONE
end

---The names of the properties that a schema lists, in any of its parts or alternatives.
---@param root table
---@return string[]
function structure.names(root)
  local nodes = { structure.resolve(root, root) }
  for _, option in ipairs(structure.list(nodes[1].anyOf or nodes[1].oneOf)) do
    nodes[#nodes + 1] = structure.resolve(option, root)
  end
  return json.keys(joined(nodes).properties or NONE)
end

---A copy of a schema, in which `edit` has been called on it and on each schema inside it, but on no `default` or `enum`.
---@param node any
---@param edit fun(copy: table)
---@return any
function structure.map(node, edit)
  if type(node) ~= "table" then
    return node
  end
  local copy, is_list = setmetatable(tables.merge(node), getmetatable(node)), json.is_array(node)
  for key, value in pairs(node) do
    if is_list or HOLD_SCHEMAS[key] then
      copy[key] = structure.map(value, edit)
    elseif MAPS_OF_SCHEMAS[key] and json.is_object(value) then
      copy[key] = setmetatable({}, getmetatable(value))
      for name, inner in pairs(value) do
        copy[key][name] = structure.map(inner, edit)
      end
    end
  end
  if not is_list then
    edit(copy)
  end
  return copy
end

return structure
