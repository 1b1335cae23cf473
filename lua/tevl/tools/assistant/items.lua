-- What reminders and todos share: how one is picked out, and how it is shown in a result.
local json = require("tevl.base").json
local match = require "tevl.tools.assistant.match"
local tables = require("tevl.base").tables
local world = require "tevl.tools.world"

---@class tevl.ItemKind
---@field noun string
---@field field string
---@field id_key string
---@field status_key string
---@field open table<string, boolean> the statuses of items that are still to be dealt with
---@field label fun(item: table): string

local items = {}

-- Models send "s42" as "S42" or as 42, which will do if only one item can be meant.
local function find_loosely(list, id)
  local found = tables.filter(list, function(item)
    local own = tostring(item.id):lower()
    return own == id:lower() or own:match "%d+$" == id
  end)
  return #found == 1 and found[1] or nil
end

---The item that a call names, by its id or else by a description, which prefers open items.
---@param list table[]
---@param args table
---@param kind tevl.ItemKind
---@return table? item
---@return string? problem
function items.pick(list, args, kind)
  local id = args[kind.id_key]
  if id then
    local item = world.find(list, id) or find_loosely(list, id)
    return item, not item and ("there is no %s with %s '%s'"):format(kind.noun, kind.id_key, id) or nil
  elseif not args.description then
    return nil, ("give %s or description"):format(kind.id_key)
  end
  local open = tables.filter(list, function(item)
    return kind.open[item.status]
  end)
  return match.one(match.best(open, kind.field, args.description)[1] and open or list, args.description, kind)
end

local function shown(item, kind)
  local fields = tables.merge(item)
  fields.id, fields[kind.id_key] = nil, item.id
  return fields
end

---A write's result. The item's own status moves aside for the result's.
---@param item table
---@param kind tevl.ItemKind
---@return table
function items.echo(item, kind)
  local result = shown(item, kind)
  result.status, result[kind.status_key] = "ok", item.status
  return result
end

---A listing. When the filters leave nothing it says how many they hid, lest a model conclude that there are none.
---@param key string
---@param found table[]
---@param total integer
---@param kind tevl.ItemKind
---@return table
function items.listing(key, found, total, kind)
  local list = tables.map(found, function(item)
    return shown(item, kind)
  end)
  return { status = "ok", [key] = json.array(list), hidden_by_filter = #found == 0 and total > 0 and total or nil }
end

return items
