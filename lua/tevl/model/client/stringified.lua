-- Finds a number, a boolean, a list or an object that came as a string, as from a parser that ignores the schema.

local json = require("tevl.base").json

local NONE = {}

-- Ends a $ref that leads to itself.
local MOST_HOPS = 4

local function list_of(value)
  return type(value) == "table" and value or { value }
end

local function referent(reference, root)
  local node = root
  for key in reference:gmatch("/([^/]+)") do
    node = type(node) == "table" and node[key]
  end
  return node
end

-- The plain schemas, of which a value must fit one.
local function alternatives(schema, root, hops, found)
  if type(schema) ~= "table" or hops > MOST_HOPS then
    found[#found + 1] = NONE
  elseif type(schema["$ref"]) == "string" then
    alternatives(referent(schema["$ref"], root), root, hops + 1, found)
  elseif not schema.type and (schema.anyOf or schema.oneOf) then
    for _, member in ipairs(list_of(schema.anyOf or schema.oneOf)) do
      alternatives(member, root, hops + 1, found)
    end
  else
    found[#found + 1] = schema
  end
  return found
end

local function takes_text(schemas)
  for _, schema in ipairs(schemas) do
    for _, name in ipairs(list_of(schema.type or "string")) do
      if name == "string" then
        return true
      end
    end
  end
  return false
end

local function schemas_under(key, schemas, root)
  local found = {}
  for _, schema in ipairs(schemas) do
    local declared = type(key) == "string" and list_of(schema.properties)[key] or schema.items
    if declared then
      alternatives(declared, root, 0, found)
    end
  end
  return found
end

-- Most arguments are words, or no text at all, and need no look at their schema.
local function may_hold_json(value)
  if type(value) == "string" then
    return value:find '^%s*[%d"{[tfnTFN-]' ~= nil
  end
  return type(value) == "table"
end

local function search(value, schemas, root)
  if type(value) == "string" then
    return not takes_text(schemas) and json.decode(value:lower()) ~= nil
  end
  for key, inner in pairs(value) do
    local inner_schemas = may_hold_json(inner) and schemas_under(key, schemas, root) or NONE
    if inner_schemas[1] and search(inner, inner_schemas, root) then
      return true
    end
  end
  return false
end

---@param args table
---@param parameters table the tool's JSON Schema
---@return boolean
return function(args, parameters)
  return search(args, { parameters }, parameters)
end
