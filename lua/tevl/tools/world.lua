-- Worlds as plain data: finding and adding entities, and saying what changed between two worlds.
local core = require "tevl.core"
local json = require("tevl.base").json
local tables = require("tevl.base").tables

---Lists are collections of entities, each with an `id`; other keys (`now`, `next_id`) are never compared.
---@alias tevl.World table<string, any>

---@class tevl.Change
---@field collection string
---@field id string
---@field before table? absent when the entity was added
---@field after table? absent when the entity was removed

local world = {}

local NONE = {}

---@param entities table[]? a collection
---@param id any
---@return table? entity
---@return integer? index
function world.find(entities, id)
  for index, entity in ipairs(entities or NONE) do
    if entity.id == id then
      return entity, index
    end
  end
end

local function successor(id)
  local prefix, number = id:match "^(.-)(%d*)$"
  return prefix .. ("%0" .. math.max(#number, 1) .. "d"):format((tonumber(number) or 1) + 1)
end

---Stores an entity under a fresh id.
---@param state tevl.World
---@param collection string
---@param entity table
---@return table entity
function world.add(state, collection, entity)
  local entities = state[collection] or error(("the world has no collection '%s'"):format(collection), 2)
  state.next_id = state.next_id or {}
  local id = state.next_id[collection] or collection .. "-100"
  while world.find(entities, id) do
    id = successor(id)
  end
  entity.id, state.next_id[collection] = id, successor(id)
  entities[#entities + 1] = entity
  return entity
end

local function collection_in(state, name)
  return type(state[name]) == "table" and state[name] or NONE
end

-- Where each id first stands.
local function positions_in(entities)
  local positions = {}
  for index = #entities, 1, -1 do
    positions[entities[index].id or NONE] = index
  end
  return positions
end

local function diff_collection(changes, name, before, after)
  local moved, known
  for index = 1, #before do
    local entity, current = before[index], after[index]
    -- Most entities stay where they were.
    if not (current and current.id == entity.id) then
      moved = moved or positions_in(after)
      current = after[moved[entity.id or NONE]]
    end
    if entity ~= current and not tables.equal(entity, current) then
      changes[#changes + 1] = { collection = name, id = entity.id, before = entity, after = current }
    end
  end
  for index = 1, #after do
    local entity = after[index]
    if not (before[index] and before[index].id == entity.id) then
      known = known or positions_in(before)
      if not known[entity.id or NONE] then
        changes[#changes + 1] = { collection = name, id = entity.id, after = entity }
      end
    end
  end
end

---Every entity that differs. The changes share their entities with the two worlds.
---@param before tevl.World
---@param after tevl.World
---@return tevl.Change[]
function world.diff(before, after)
  local changes, names = json.array(), core.tables.differing(before, after, "next_id")
  if not names then
    return changes
  end
  table.sort(names)
  for _, name in ipairs(names) do
    diff_collection(changes, name, collection_in(before, name), collection_in(after, name))
  end
  return changes
end

---Makes the changes in `state`. Collections are replaced, never edited, so `state` may be a shallow copy.
---@param state tevl.World
---@param changes tevl.Change[]?
---@return tevl.World state
function world.apply(state, changes)
  local copied, positions = {}, {}
  for _, change in ipairs(changes or NONE) do
    local name, id = change.collection, change.id or NONE
    if not copied[name] then
      local old = collection_in(state, name)
      state[name], copied[name] = tables.append(json.array(), old), true
    end
    local entities = state[name]
    positions[name] = positions[name] or positions_in(entities)
    local index = positions[name][id]
    if change.after then
      index = index or #entities + 1
      entities[index], positions[name][id] = tables.copy(change.after), index
    elseif index then
      table.remove(entities, index)
      positions[name] = nil
    end
  end
  return state
end

---The world after a record's first `count` calls. It shares what did not change with the record: copy it to edit it.
---@param record table
---@param count integer? all of them by default
---@return tevl.World
function world.at(record, count)
  local changes, steps = {}, record.steps or NONE
  for index = 1, math.min(count or #steps, #steps) do
    local own, landed = steps[index].changes or NONE, steps[index].landed or NONE
    tables.append(changes, own)
    tables.append(changes, landed)
  end
  return world.apply(tables.merge(record.world or NONE), changes)
end

---Whether an entity, though still stored, counts as removed: a cancelled reminder, a closed window.
---@param entity table
---@param collection table? its entry in a domain's `collections`
---@return boolean
function world.is_gone(entity, collection)
  for field, values in pairs(collection and collection.gone or NONE) do
    if tables.contains(values, entity[field]) then
      return true
    end
  end
  return false
end

local function alike(a, b)
  return tables.equal(tables.merge(a, { id = true }), tables.merge(b, { id = true }))
end

local function take(list, wanted)
  for index, item in ipairs(list) do
    if wanted(item) then
      return table.remove(list, index)
    end
  end
end

---The changes by meaning: gone is removed, made and then cancelled is nothing, and so is removed and made again alike.
---@param before tevl.World
---@param after tevl.World
---@param collections table? a domain's `collections`
---@return tevl.Change[]
function world.net(before, after, collections)
  local changes, has_removal, has_addition = json.array(), false, false
  for _, change in ipairs(world.diff(before, after)) do
    local collection = collections and collections[change.collection]
    change.before = change.before and not world.is_gone(change.before, collection) and change.before or nil
    change.after = change.after and not world.is_gone(change.after, collection) and change.after or nil
    local function undoes(other)
      local removal, addition = change.before and change or other, change.before and other or change
      return other.collection == change.collection
        and not (removal.after or addition.before)
        and alike(removal.before, addition.after)
    end
    local may_undo = not change.before and has_removal or not change.after and has_addition
    if (change.before or change.after) and not (may_undo and take(changes, undoes)) then
      changes[#changes + 1] = change
      has_removal, has_addition = has_removal or not change.after, has_addition or not change.before
    end
  end
  return changes
end

local function same_change(a, b)
  if a.collection ~= b.collection then
    return false
  elseif a.before or b.before then
    return tables.equal(a.before, b.before) and tables.equal(a.after, b.after)
  end
  return alike(a.after, b.after)
end

---Whether two lists hold the same changes, in any order and whatever ids the new entities were given.
---@param a tevl.Change[]?
---@param b tevl.Change[]?
---@return boolean
function world.same_changes(a, b)
  local unmatched = tables.append({}, b)
  for _, change in ipairs(a or NONE) do
    local function matches(other)
      return same_change(change, other)
    end
    if not take(unmatched, matches) then
      return false
    end
  end
  return #unmatched == 0
end

return world
