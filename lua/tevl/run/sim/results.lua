-- Reads the results of anyone's tools: their fields, their ids and the things that they list.

local json = require("tevl.base").json
local tables = require("tevl.base").tables
local tamper = require("tevl.tools").tamper
local text = require("tevl.base").text

local results = {}

local CREATING_VERBS = tables.set { "create", "add", "new", "place", "book", "make" }

---@param tool tevl.Tool
---@return boolean creates Whether its name says that it makes something new.
function results.creates(tool)
  return CREATING_VERBS[tool.name:match("^%l+")] == true
end

---A field of a result or of an object that it wraps. A thing's own status stands as `task_status` or the like.
---@param result any
---@param name string
---@return any
function results.field(result, name)
  if not json.is_object(result) then
    return nil
  elseif name ~= "status" and result[name] ~= nil and result[name] ~= json.null then
    return result[name]
  end
  for _, key in ipairs(json.keys(result)) do
    local value = result[key]
    if name == "status" and key:find("_status$") then
      return value
    elseif json.is_object(value) then
      value = value[name] or results.field(value, name)
      if value ~= nil then
        return value
      end
    end
  end
end

local function id_keys(result, keys)
  for _, key in ipairs(json.is_object(result) and json.keys(result) or {}) do
    if tamper.is_id(key) then
      keys[#keys + 1] = key
    elseif json.is_object(result[key]) then
      id_keys(result[key], keys)
    end
  end
  return keys
end

---The thing that a write made or changed. Its result may name others too, such as an order's address.
---@param write tevl.Seen
---@param tool tevl.Tool
---@return string? key
---@return any id
---@return boolean made Whether the thing is new, as the refund of `refund_order` is.
function results.subject(write, tool)
  local keys, parameters = id_keys(write.result, {}), tool.parameters.properties or {}
  local target = tamper.id_field(tool)
  local made = tables.find(keys, function(key)
    local is_new = results.creates(tool) or key == tool.name:match("^%l*") .. "_id"
    return not parameters[key] and (is_new or key == "id" and not target and write.args.description == nil)
  end)
  local key = made or tables.contains(keys, target) and target or keys[1]
  return key, key and results.field(write.result, key), made ~= nil
end

---@param result any
---@param key string
---@param found? table[]
---@return table[] things Every object in the result, at any depth, that has this key or an `id`.
function results.things(result, key, found)
  found = found or {}
  if type(result) == "table" then
    found[#found + 1] = (result.id or result[key]) and result or nil
    for _, name in ipairs(tables.keys(result)) do
      results.things(result[name], key, found)
    end
  end
  return found
end

---@param result any
---@param key string
---@param id any
---@return table? thing
function results.find(result, key, id)
  return (tables.find(results.things(result, key), function(thing)
    return (thing.id or thing[key]) == id
  end))
end

local function folded(value)
  return text.fold(type(value) == "string" and value or json.encode(value))
end

---@param got any
---@param wanted any
---@param loose? boolean Whether a part will do, as with a name that the tool completes.
---@return boolean
function results.agrees(got, wanted, loose)
  if tables.equal(got, wanted) or type(got) ~= type(wanted) and folded(got) == folded(wanted) then
    return true
  end
  return loose == true and folded(got):find(folded(wanted), 1, true) ~= nil
end

---@param result any
---@param value any
---@return boolean mentions Whether each word of the value stands somewhere in the result.
function results.mentions(result, value)
  local whole = folded(result)
  for word in folded(value):gmatch("%S+") do
    if not whole:find(word, 1, true) then
      return false
    end
  end
  return true
end

---@param result any
---@param value any
---@return boolean holds Whether the value stands in the result, under whatever key.
function results.holds(result, value)
  if results.agrees(result, value) then
    return true
  end
  for _, item in pairs(type(result) == "table" and result or {}) do
    if results.holds(item, value) then
      return true
    end
  end
  return false
end

return results
