-- The things that a conversation knows of, such as orders and reminders: those that its calls read or touched.
local json = require("tevl.base").json
local names = require("tevl.tools").names
local tables = require("tevl.base").tables

---@class tevl.Thing
---@field id any
---@field fields table

local things = {}

-- Enough for any reply to speak of. A result may list a million.
local MOST = 300
local MAX_DEPTH = 5

---Every object in a result, outermost first.
---@param data any
---@param found? table[]
---@param depth? integer
---@return table[]
function things.objects(data, found, depth)
  found, depth = found or {}, depth or 0
  if type(data) == "table" and depth <= MAX_DEPTH and #found < MOST then
    if json.is_object(data) then
      found[#found + 1] = data
    end
    for _, key in ipairs(data[1] ~= nil and tables.keys(data) or json.keys(data)) do
      if type(data[key]) == "table" then
        things.objects(data[key], found, depth + 1)
      end
    end
  end
  return found
end

---@param object table
---@return any id
function things.id_of(object)
  if object.id ~= nil then
    return object.id
  end
  local first
  for key in pairs(object) do
    if names.is_id(key) and (not first or key < first) then
      first = key
    end
  end
  return first and object[first]
end

---@param calls tevl.CallFact[]
---@return tevl.Thing[]
function things.of(calls)
  local all, seen = {}, {}
  local function add(id, fields)
    if id ~= nil and not seen[id] and #all < MOST then
      seen[id], all[#all + 1] = true, { id = id, fields = fields }
    end
  end
  for _, call in ipairs(calls) do
    for _, change in ipairs(call.changes or {}) do
      add(change.id, change.before or change.after)
    end
    for _, change in ipairs(call.fault and call.fault.untouched_changes or {}) do
      add(change.before and change.id, change.before)
    end
    for _, object in ipairs(call.kind == "read" and things.objects(call.data) or {}) do
      add(things.id_of(object) or object.title, object)
    end
  end
  return all
end

return things
