-- Builds a starting world from a domain's defaults and a case's set-up, with every entity checked and canonical.
local calendar = require "tevl.calendar"
local json = require "tevl.json"
local localize = require "tevl.domain.localize"
local schema = require "tevl.schema"
local tables = require "tevl.tables"
local text = require "tevl.text"
local world = require "tevl.world"

local setup = {}

local DEFAULT_NOW = "2026-04-10 14:30"

local function build_entity(given, collection, now)
  if type(given) ~= "table" or given == json.null or json.is_array(given) then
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
  if type(given) ~= "table" or given == json.null or next(given) ~= nil and not json.is_array(given) then
    return nil, ("'%s' must be a list"):format(name)
  end
  local entities, prefix = json.array(), collection.first_id:match "^(.-)%d*$"
  for index, item in ipairs(given) do
    local entity, problem = build_entity(item, collection, now)
    if not entity then
      return nil, ("%s, entry %d: %s"):format(name, index, problem)
    end
    local id = item.id ~= nil and tostring(item.id) or entity.id or prefix .. index
    if world.find(entities, id) then
      return nil, ("%s, entry %d: the id '%s' is used twice"):format(name, index, id)
    end
    entity.id, entities[index] = id, entity
  end
  return entities
end

local function unknown_key(given, defaults, collections)
  for _, key in ipairs(json.keys(given)) do
    if key ~= "now" and key ~= "next_id" and not collections[key] and defaults[key] == nil then
      local known = tables.keys(tables.merge(defaults, collections, { now = true }))
      return ("the world has no '%s'%s; it has: %s"):format(key, text.suggest(key, known), table.concat(known, ", "))
    end
  end
end

---@param defaults table the domain's own starting world
---@param collections table<string, table> compiled, as in tevl.domain.spec
---@param given table? each of its keys replaces the default
---@param lang string?
---@return tevl.World? world
---@return string? problem
function setup.build(defaults, collections, given, lang)
  given = given ~= json.null and given or {}
  if type(given) ~= "table" or given[1] ~= nil then
    return nil, "a world must be a map from collections to their entries"
  end
  local problem = unknown_key(given, defaults, collections)
  if problem then
    return nil, problem
  end
  local state = localize.pick(tables.merge(defaults, given), lang)
  local now = calendar.moment(state.now or DEFAULT_NOW)
  if not now then
    return nil, ("'now' must be a date and time as YYYY-MM-DD HH:MM, not %s"):format(json.encode(state.now))
  end
  state.now, state.next_id = now, state.next_id or {}
  for _, name in ipairs(tables.keys(collections)) do
    state.next_id[name] = state.next_id[name] or collections[name].first_id
    state[name], problem = build_collection(name, state[name] or {}, collections[name], now)
    if problem then
      return nil, problem
    end
  end
  return state
end

return setup
