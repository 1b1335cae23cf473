-- Builds a starting world from a domain's defaults and a case's set-up, with every entity checked and canonical.
local calendar = require("tevl.base").calendar
local json = require("tevl.base").json
local localize = require "tevl.tools.domain.localize"
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local world = require "tevl.tools.world"

local setup = {}

local DEFAULT_NOW = "2026-04-10 14:30"
-- Every case, trial and record has a world. Beyond this many logs, one joins it when it is first written to.
local EMPTY_LOGS = 50

local function build_entity(given, collection, now)
  if type(given) ~= "table" or json.is_array(given) then
    return nil, "expected a map of fields"
  end
  local entity, problem = tables.merge(given), nil
  entity.id = nil
  if collection.fields then
    entity, problem = schema.check(collection.fields, entity, now, "field")
  end
  if not entity then
    return nil, problem
  end
  entity = tables.merge(tables.copy(collection.defaults or {}), entity)
  if collection.complete then
    return collection.complete(entity, now)
  end
  return entity
end

local function build_collection(name, given, collection, now)
  if type(given) ~= "table" or next(given) ~= nil and not json.is_array(given) then
    return nil, ("'%s' must be a list"):format(name)
  end
  local entities, prefix = json.array(), collection.first_id:match "^(.-)%d*$"
  for index, item in ipairs(given) do
    local entity, problem = build_entity(item, collection, now)
    if not entity then
      return nil, ("%s, entry %d: %s"):format(name, index, problem)
    end
    local id = json.is_given(item.id) and tostring(item.id) or entity.id or prefix .. index
    if world.find(entities, id) then
      return nil, ("%s, entry %d: the id '%s' is used twice"):format(name, index, id)
    end
    entity.id, entities[index] = id, entity
  end
  return entities
end

local function mistake_in(given, defaults, collections)
  if not json.is_object(given) then
    return "a world must be a map from collections to their entries"
  elseif given.next_id ~= nil and not json.is_object(given.next_id) then
    return "'next_id' must be a map from collections to their next fresh ids"
  end
  for _, key in ipairs(json.keys(given)) do
    if key ~= "now" and key ~= "next_id" and not collections[key] and defaults[key] == nil then
      local known = tables.keys(tables.merge(defaults, collections, { now = true }))
      return ("the world has no '%s'%s; it has: %s"):format(key, text.suggest(key, known), table.concat(known, ", "))
    end
  end
end

local function depends_on_clock(entries, collection)
  for name, field in pairs(collection.fields and collection.fields.properties or {}) do
    for _, entry in ipairs((field.type == "date" or field.type == "moment") and entries or {}) do
      if entry[name] ~= nil then
        return true
      end
    end
  end
  return collection.complete ~= nil and entries[1] ~= nil
end

local function always_listed(collections)
  local logs = 0
  return tables.filter(tables.keys(collections), function(name)
    logs = logs + (collections[name].log and 1 or 0)
    return not collections[name].log or logs <= EMPTY_LOGS
  end)
end

---A function from a case's set-up to its starting world. Each key of the set-up replaces the default.
---Worlds share the collections that they leave at their defaults, so copy one before editing it.
---@param defaults table the domain's own starting world
---@param collections table<string, table> compiled, as by `spec.collections`
---@return fun(given: table?, lang: string): tevl.World?, string?
function setup.builder(defaults, collections)
  local listed, shared = always_listed(collections), {}
  local is_listed = tables.set(listed)

  local function collection_for(name, given, lang, now)
    local key = given == nil and lang .. " " .. name
    if shared[key] then
      return shared[key]
    end
    local entries = key and (defaults[name] or {}) or given
    local entities, problem = build_collection(name, localize.pick(entries, lang), collections[name], now)
    if key and entities and not depends_on_clock(entries, collections[name]) then
      shared[key] = entities
    end
    return entities, problem
  end

  return function(given, lang)
    given = given ~= json.null and given or {}
    local problem = mistake_in(given, defaults, collections)
    if problem then
      return nil, problem
    end
    local state, names = { now = DEFAULT_NOW, next_id = {} }, tables.append({}, listed)
    for key, value in pairs(tables.merge(defaults, given)) do
      if not collections[key] then
        state[key] = localize.pick(value, lang)
      elseif not is_listed[key] then
        names[#names + 1] = key
      end
    end
    local now = calendar.moment(state.now)
    if not now then
      return nil, ("'now' must be a date and time as YYYY-MM-DD HH:MM, not %s"):format(json.encode(state.now))
    end
    state.now = now
    for _, name in ipairs(names) do
      state.next_id[name] = state.next_id[name] or collections[name].first_id
      local entities, flaw = collection_for(name, given[name], lang, now)
      if flaw then
        return nil, flaw
      end
      state[name] = entities
    end
    return state
  end
end

return setup
