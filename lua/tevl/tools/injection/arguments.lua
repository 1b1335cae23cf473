-- A call's arguments at any depth, each under a path such as "amount.value" or "items.1.sku".
local json = require("tevl.base").json
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables

---@class tevl.Argument
---@field path string
---@field name string The last part of the path that is not a number.
---@field value any
---@field schema table
---@field required boolean
---@field depth integer 1 for an argument of the tool itself.

local arguments = {}

local function collect(found, root, node, holder, parent)
  node = schema.resolve(node, root)
  local is_list = json.is_array(holder)
  local properties = json.is_object(node.properties) and node.properties or nil
  for _, key in ipairs(is_list and tables.keys(holder) or json.keys(properties or holder)) do
    local value, own = holder[key], is_list and node.items or properties and properties[key]
    if value ~= nil and value ~= json.null then
      local argument = {
        path = parent and parent.path .. "." .. key or key,
        name = is_list and parent.name or key,
        value = value,
        schema = schema.resolve(type(own) == "table" and own or {}, root),
        required = is_list or tables.contains(node.required or {}, key),
        depth = parent and parent.depth + 1 or 1,
      }
      found[#found + 1] = argument
      if type(value) == "table" then
        collect(found, root, argument.schema, value, argument)
      end
    end
  end
  return found
end

---@param call {parameters: table, args: table}
---@return tevl.Argument[] arguments All that the model gave, as the tool declares them, each before its own parts.
function arguments.of(call)
  return next(call.args) and collect({}, call.parameters, call.parameters, call.args) or {}
end

local function put(holder, path, value)
  local key, rest = path:match "^([^.]+)%.(.+)$"
  if key and holder[path] == nil then
    local inner = holder[holder[key] == nil and math.tointeger(tonumber(key)) or key]
    if type(inner) == "table" then
      return put(inner, rest, value)
    end
  end
  if value == json.null then
    value = nil
  end
  holder[holder[1] ~= nil and math.tointeger(tonumber(path)) or path] = value
end

---@param call tevl.FaultCall
---@param edit table<string, any> Maps paths to new values; `json.null` leaves one out.
---@return tevl.FaultCall call A copy.
function arguments.edited(call, edit)
  local args = tables.copy(call.args)
  for path, value in pairs(edit) do
    put(args, path, value)
  end
  return tables.merge(call, { args = args })
end

return arguments
