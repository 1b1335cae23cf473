-- Which of a domain's parameters and fields hold text, and which numbers, for reading `01234` or `1.10` in YAML.
local json = require("tevl.base").json
local schema = require "tevl.tools.schema"

local value_types = {}

value_types.OF_SCHEMA = { string = "text", time = "text", number = "number", integer = "number" }
local OF_VALUE = { string = "text", number = "number" }

-- A name that holds text in one place and a number in another tells nothing.
local function note(types, name, kind)
  name = tostring(name):lower()
  if kind then
    types[name] = (types[name] or kind) == kind and kind or "either"
  end
end

local function note_schema(types, name, node, root, entered)
  node = schema.resolve(node, root)
  for _, kind in ipairs(type(node.type) == "table" and node.type or { node.type }) do
    note(types, name, value_types.OF_SCHEMA[kind])
  end
  if entered[node] then
    return
  end
  entered[node] = true
  local options = node.anyOf or node.oneOf or node.allOf
  for _, option in ipairs(json.is_array(options) and options or { node.items }) do
    note_schema(types, name, option, root, entered)
  end
  for key, property in pairs(json.is_object(node.properties) and node.properties or {}) do
    note_schema(types, key, property, root, entered)
  end
end

local function note_values(types, name, value)
  note(types, name, OF_VALUE[type(value)])
  for key, item in pairs(type(value) == "table" and value or {}) do
    note_values(types, type(key) == "string" and key or name, item)
  end
end

local function index(tools, fields, world)
  local by_owner, of_any_tool = {}, {}
  local function types_of(owner)
    by_owner[owner:lower()] = by_owner[owner:lower()] or {}
    return by_owner[owner:lower()]
  end
  for _, tool in ipairs(tools) do
    local types = types_of(tool.name)
    note_schema(types, "", tool.parameters, tool.parameters, {})
    note_schema(of_any_tool, "", tool.parameters, tool.parameters, {})
    types.target_id = types.target_id or types.id -- as a log of writes calls it
  end
  for name, things in pairs(world or {}) do
    local declared = fields[name]
    if declared then
      note_schema(types_of(name), "", declared, declared, {})
    else
      note_values(types_of(name), name, things)
    end
    types_of(name).id = types_of(name).id or "text"
  end
  return by_owner, of_any_tool
end

---A value goes by the tool or collection that it stands under, or else by any parameter of its name.
---@param tools { name: string, parameters: table }[]
---@param fields table<string, table> the schemas of collections
---@param world table? the domain's own, whose things show the types of fields that have no schema
---@return fun(place: tevl.Place): "text"|"number"|nil
function value_types.of(tools, fields, world)
  local by_owner, of_any_tool
  return function(place)
    if not by_owner then
      by_owner, of_any_tool = index(tools, fields, world)
    end
    while place.name == "one_of" and place.outer do
      place = place.outer --[[@as tevl.Place]]
    end
    if place.name == "between" then
      return "number"
    end
    local name, owner = place.name:gsub("%.%d+$", ""):match "[^.]*$", place
    while owner and not (by_owner[owner.name] or {})[name] do
      owner = owner.outer
    end
    local kind = (owner and by_owner[owner.name] or of_any_tool)[name]
    return kind ~= "either" and kind or nil
  end
end

return value_types
