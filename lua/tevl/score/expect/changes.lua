-- Sets the net changes of the world against those that a case wants and allows.
local pairing = require "tevl.score.expect.pairing"
local pattern = require "tevl.score.expect.pattern"
local tables = require("tevl.base").tables
local words = require "tevl.score.reader.words"

local changes = {}

local FREE_TEXT = "content"

---@class tevl.Want One change that a case names.
---@field verb "created"|"updated"|"removed"
---@field collection string
---@field id? string|integer The thing's id, or the name that `as` gave it.
---@field fields? table<string, any> Patterns.
---@field optional? boolean
---@field restores? boolean The thing was removed, and is wanted back: no change will do, but no other.

---@class tevl.Comparison
---@field unmet { want: tevl.Want, id: any }[] With the id that the thing has by now.
---@field strays table[] Changes that nothing asked for.
---@field ids table<any, any> The ids that named and replaced things have after these changes.

---The change of the given thing, if it changed.
---@param list table[]
---@param collection string
---@param id any
---@return table?
function changes.of(list, collection, id)
  return tables.find(list, function(change)
    return change.collection == collection and change.before ~= nil and change.id == id
  end)
end

---The fields that an update changed though the case did not name them. Free text may be reworded.
---@param fields table<string, any>
---@param before table
---@param after table
---@return string[]
function changes.disturbed(fields, before, after)
  return tables.filter(tables.keys(tables.merge(before, after)), function(name)
    local old, new = before[name], after[name]
    if name == "id" or fields[name] ~= nil or tables.equal(old, new) then
      return false
    end
    return not (name == FREE_TEXT and type(old) == "string" and type(new) == "string" and words.alike(old, new))
  end)
end

local function fits(want, id, change, all)
  if want.verb == "created" then
    return not change.before and pattern.fits(want.fields, change.after)
  elseif want.verb == "removed" then
    return change.id == id and not change.after
  end
  local own = changes.of(all, want.collection, id)
  local is_successor = own and change.after and (change == own or not (own.after or change.before))
  return own
    and is_successor
    and pattern.fits(want.fields, change.after)
    and #changes.disturbed(want.fields, own.before, change.after) == 0
end

local function key_of(want)
  return want.collection .. "/" .. tostring(want.id)
end

---@param wants tevl.Want[] the required ones first
---@param list table[] net changes
---@param ids table<string, any> from the comparison of the round before
---@return tevl.Comparison
function changes.compare(wants, list, ids)
  local function id_of(want)
    return want.id and (ids[key_of(want)] or want.id)
  end
  local owners, served = pairing.pair(wants, list, function(want, change)
    return change.collection == want.collection and fits(want, id_of(want), change, list)
  end)

  local result, replaced = { unmet = {}, strays = {}, ids = tables.merge(ids) }, {}
  for w, want in ipairs(wants) do
    local change = list[served[w]]
    local own = want.restores and changes.of(list, want.collection, id_of(want))
    if not change and (not want.optional or own) then
      result.unmet[#result.unmet + 1] = { want = want, id = id_of(want) }
    elseif change and want.id then
      result.ids[key_of(want)] = change.id
      if want.verb == "updated" then
        replaced[changes.of(list, want.collection, id_of(want)) or change] = true
      end
    end
  end
  for c, change in ipairs(list) do
    if not owners[c] and not replaced[change] then
      result.strays[#result.strays + 1] = change
    end
  end
  return result
end

return changes
