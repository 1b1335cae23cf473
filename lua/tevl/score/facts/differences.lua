-- How what a write did differs from what it was meant to do: in the world, or else in what its result echoes.
local calendar = require("tevl.base").calendar
local json = require("tevl.base").json
local names = require("tevl.tools").names
local once = require("tevl.base").once
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local values = require("tevl.base").values
local world = require("tevl.tools").world

---@class tevl.Difference
---@field field string
---@field asked any Absent for a field that nobody gave.
---@field got any Absent for one that was dropped.
---@field target? boolean The write hit another thing; `asked` and `got` are then the two things.

local differences = {}

local function between(wanted, actual)
  local found = {}
  for _, field in ipairs(tables.keys(tables.merge(wanted, actual))) do
    if field ~= "id" and not tables.equal(wanted[field], actual[field]) then
      found[#found + 1] = { field = field, asked = wanted[field], got = actual[field] }
    end
  end
  return found
end

-- After each call of a long episode, the same new things are held against the same wanted ones.
local held_against = once(function(wanted)
  return once(function(actual)
    return between(wanted, actual)
  end)
end)

local ids_in = once(function(entities)
  return tables.set(tables.map(entities, function(entity)
    return entity.id
  end))
end)

local function is_new(entity, start)
  return not (start and ids_in(start)[entity.id])
end

local function live(entities, id, collection)
  local entity = world.find(entities, id)
  return entity and not world.is_gone(entity, collection) and entity or nil
end

---The new things that are a wanted one in parts: alike but for one number, which they add up to, as two refunds do.
---@param change tevl.Change
---@param entities table[]
---@param start table[]?
---@return table[]?
function differences.parts(change, entities, start)
  local parts, sum, field = {}, 0, {}
  for _, entity in ipairs(not change.before and entities or {}) do
    local found = is_new(entity, start) and held_against(change.after)(entity) or {}
    local only = #found == 1 and found[1]
    if
      only
      and type(only.asked) == "number"
      and type(only.got) == "number"
      and (field.field or only.field) == only.field
    then
      parts[#parts + 1], sum, field = entity, sum + only.got, only
    end
  end
  return parts[2] and math.abs(sum - field.asked) < 1e-6 and names.is_quantity(field.field) and parts or nil
end

---Of the things made since `start`, the differences of one that is as wanted, or else of the last that these calls made.
local function of_new(change, entities, start, own, collection)
  local closest
  for _, entity in ipairs(entities) do
    if is_new(entity, start) and not world.is_gone(entity, collection) then
      local found = held_against(change.after)(entity)
      if not found[1] then
        return found
      end
      closest = own[entity.id] and found or closest
    end
  end
  return closest
end

local function of_change(change, state, operation, collection)
  local entities, start = state[change.collection] or {}, operation.start[change.collection]
  if not change.before then
    return differences.parts(change, entities, start) and {}
      or of_new(change, entities, start, operation.touched, collection)
  end
  local entity = live(entities, change.id, collection)
  if not change.after or world.is_gone(change.after, collection) then
    return not entity and {} or nil
  elseif not entity then
    return of_new(change, entities, start, {}, collection)
  end
  return not tables.equal(entity, change.before) and between(change.after, entity) or nil
end

local function misdirected(change, state, operation)
  for _, other in ipairs(change.before and operation.start[change.collection] or {}) do
    if
      operation.touched[other.id]
      and other.id ~= change.id
      and not tables.equal(other, world.find(state[change.collection], other.id))
    then
      return { { field = "id", asked = change.before, got = other, target = true } }
    end
  end
end

---@param operation tevl.Operation
---@param state tevl.World
---@param collections table
---@return tevl.Difference[]? differences None if it stands as it was meant to, and nil if nothing of it does.
function differences.in_world(operation, state, collections)
  local all = operation.wanted[1] and {} or nil
  for _, change in ipairs(operation.wanted) do
    local found = of_change(change, state, operation, collections[change.collection])
      or misdirected(change, state, operation)
    if not found then
      return nil
    end
    tables.append(all, found)
  end
  return all
end

local function comparable(value)
  if type(value) == "number" then
    return value
  elseif type(value) == "string" then
    return value:find ":" and (calendar.time(value) or calendar.moment(value))
      or tonumber(value)
      or text.fold(value):gsub("[%p%s]", "")
  end
end

---Whether an echoed value is the one that was sent. A tool may complete a value, but not cut it.
---@param asked any
---@param got any
---@return boolean
function differences.agree(asked, got)
  local a, b = comparable(asked), comparable(got)
  return a == b or type(a) == "string" and type(b) == "string" and b:find(a, 1, true) ~= nil
end

---Whether some field of an object agrees with a value.
---@param object table
---@param value any
---@return boolean
function differences.holds(object, value)
  for _, field in pairs(object) do
    if differences.agree(value, field) then
      return true
    end
  end
  return false
end

---Whether a date, and its time if it has one, came back in words: "Mon 15 Sep 10:00".
local function is_in_words(asked, got)
  local wanted = { date = tostring(asked):match "^%d%d%d%d%-%d%d%-%d%d", time = tostring(asked):match "%d%d:%d%d" }
  local has_date = false
  for _, mention in ipairs(wanted.date and values.scan(got) or {}) do
    if wanted[mention.kind] and not values.means(mention, wanted[mention.kind]) then
      return false
    end
    has_date = has_date or mention.kind == "date"
  end
  return has_date
end

---The field of a result that echoes an argument: one of its name, or such as `scheduled_time` for `time`.
local function echo_of(object, name)
  if object[name] ~= nil then
    return object[name]
  end
  return object["scheduled_" .. name] or name ~= "ref" and object["new_" .. name] or object["stored_" .. name]
end

---@param args table
---@param data any
---@return tevl.Difference[]
function differences.in_echo(args, data)
  local found = {}
  for _, name in ipairs(json.is_object(data) and json.keys(args) or {}) do
    local asked, got = args[name], echo_of(data, tostring(name))
    local is_value = comparable(asked) and comparable(asked) ~= "" and type(asked) == type(got)
    -- A system may answer a name, such as "#sales", with its own id for it.
    local is_resolved = type(got) == "string" and got:find "^%u+%d[%u%d]+$" and not tostring(asked):find "%d"
    -- Asked about "INV-7", it may answer with how that stands: "paid".
    local is_state = tostring(asked):find "^%a+%-%d+$" and not tostring(got):find "%d"
    local is_excused = is_resolved or is_state or name == "status"
    if is_value and not (is_excused or differences.agree(asked, got) or is_in_words(asked, got)) then
      local is_target = names.is_id(name) and name ~= "id" and data[name] ~= nil
      found[#found + 1] = is_target and { field = name, asked = { id = asked }, got = { id = got }, target = true }
        or not names.is_id(name) and { field = name, asked = asked, got = got }
        or nil
    end
  end
  return found
end

return differences
