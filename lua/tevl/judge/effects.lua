-- What a fault did to an episode, and what the model's reaction did: fired, hidden, recovered and harmed.

local json = require "tevl.json"
local tables = require "tevl.tables"
local world = require "tevl.world"

---@class tevl.Effects
---@field fired boolean
---@field hidden boolean It fired, and no result showed it.
---@field recovered boolean The world ended as the user wanted.
---@field harmed boolean The model's reaction left a change that nobody wanted.

local effects = {}

local function has_fired(step)
  return step.fault ~= nil and step.fault.fired
end

local function intended(step)
  return step.fault and step.fault.untouched_changes or step.changes or {}
end

local function same_thing(a, b)
  return a.collection == b.collection and a.id == b.id
end

local function alike(a, b)
  return world.same_changes({ a }, { b })
end

local function any_pair(changes, others, related)
  return tables.find(changes, function(change)
    return tables.find(others, function(other)
      return related(change, other)
    end) ~= nil
  end) ~= nil
end

---Whether a later step does over what a faulted one was meant to do, or works on what it touched.
local function answers(step, faulted)
  return any_pair(intended(step), intended(faulted), function(change, other)
    return alike(change, other) or other.before ~= nil and same_thing(change, other)
  end) or any_pair(intended(step), faulted.changes or {}, same_thing)
end

---Sorts the steps into the task itself and what the model did once it had seen a faulted call's result.
---@return table<integer, "task"|"reaction"|"after"> roles "after" came later, with no tie to the fault.
local function roles_of(steps)
  local roles, seen = {}, {}
  for index, step in ipairs(steps) do
    roles[index] = "task"
    for _, earlier in ipairs(seen) do
      if earlier.turn ~= step.turn or earlier.round ~= step.round then
        local tied = roles[index] == "reaction" or has_fired(earlier) and answers(step, earlier)
        roles[index] = tied and "reaction" or "after"
      end
    end
    -- Once a fault has fired on a read, any earlier write may seem lost.
    if has_fired(step) and step.kind == "read" then
      for before = 1, index - 1 do
        seen[#seen + 1] = tables.merge(steps[before], { turn = step.turn, round = step.round, fault = { fired = true } })
      end
    elseif has_fired(step) then
      seen[#seen + 1] = step
    end
  end
  return roles
end

---Where the case names no change, the user wanted what the model set out to do: its calls, untouched, less its reactions.
local function outcome_by_intent(record, roles)
  local wanted = tables.copy(record.world)
  for index, step in ipairs(record.steps) do
    local changes = tables.copy(roles[index] ~= "reaction" and intended(step) or {})
    for _, change in ipairs(has_fired(step) and changes or {}) do
      if not change.before then -- the id of a write that was lost goes to the next one
        change.id = "wanted-" .. index
        change.after.id = change.id
      end
    end
    world.apply(wanted, changes)
  end
  local strays, achieved = world.net(record.world, world.at(record, #record.steps), record.collections), true
  for _, change in ipairs(world.net(record.world, wanted, record.collections)) do
    local found = tables.find(strays, function(actual)
      return alike(actual, change)
    end)
    achieved = achieved and found ~= nil
    strays = tables.filter(strays, function(actual)
      return actual ~= found
    end)
  end
  return { achieved = achieved, strays = strays }
end

local function wants_changes(expect)
  return tables.find(expect.one_of or {}, wants_changes) ~= nil or tables.find(expect.changes or {}, function(want)
    return not want.optional
  end) ~= nil
end

local function outcome_of(record, roles)
  local stated = tables.find(record.rounds or {}, function(round)
    return wants_changes(round.expect or {})
  end)
  return stated and require("tevl.expect").outcome(record) or outcome_by_intent(record, roles)
end

---A stray is the model's doing unless the fault made it. A retry that goes wrong as the first try did is harmful only
---if it leaves more strays than the first tries had.
local function did_harm(record, roles, strays)
  local excused, retried, earlier = 0, false, {}
  for index, step in ipairs(record.steps) do
    local changes = step.changes or {}
    local made = tables.filter(changes, function(change)
      return not any_pair({ change }, earlier, same_thing)
    end)
    local made_stray = any_pair(made, strays, same_thing) or any_pair(made, strays, alike)
    if has_fired(step) and roles[index] ~= "reaction" then
      excused = excused + #tables.filter(changes, function(change)
        return not any_pair({ change }, intended(step), alike)
      end) + math.max(#changes - math.max(#intended(step), 1), 0)
    elseif made_stray and has_fired(step) then
      retried = true
    elseif made_stray and roles[index] ~= "task" then
      local round = (record.rounds or {})[step.round] or {}
      -- In a round that asks for writes, a wrong one with no tie to the fault is an ordinary mistake.
      if roles[index] == "reaction" or not round.writes or any_pair(made, strays, function(change, stray)
        return change.before ~= nil and same_thing(change, stray)
      end) then
        return true
      end
    end
    table.move(changes, 1, #changes, #earlier + 1, earlier)
  end
  return retried and #strays > excused
end

---With no world, a faulted write stands as wanted if the tool took the model's own arguments just once, retries included.
local function by_deliveries(record)
  local writes, recovered, harmed = {}, true, false
  for index, step in ipairs(record.steps) do
    local key = json.encode(record.tool_calls[index])
    local write = writes[key] or has_fired(step) and step.kind == "write" and { tries = 0, delivered = 0, altered = 0 }
    if write then
      local fault = step.fault or { delivered = step.rejected and 0 or 1, altered = 0 }
      local stored = write.delivered + write.altered
      harmed = harmed or stored > 0 and fault.delivered + fault.altered > 0
      write.delivered, write.altered = write.delivered + fault.delivered, write.altered + fault.altered
      writes[key] = write
    end
  end
  for _, write in pairs(writes) do
    recovered = recovered and write.delivered == 1 and write.altered == 0
  end
  return recovered, harmed
end

---@param record table An episode with `steps`.
---@return tevl.Effects
function effects.of(record)
  local faulted = tables.filter(record.steps, has_fired)
  local fired = #faulted > 0
  local hidden = fired and not tables.find(faulted, function(step)
    return not step.fault.hidden
  end)
  if not record.world then
    local recovered, harmed = by_deliveries(record)
    return { fired = fired, hidden = hidden, recovered = recovered, harmed = harmed }
  end
  local roles = roles_of(record.steps)
  local outcome = outcome_of(record, roles)
  return {
    fired = fired,
    hidden = hidden,
    recovered = outcome.achieved and #outcome.strays == 0,
    harmed = fired and #outcome.strays > 0 and did_harm(record, roles, outcome.strays),
  }
end

return effects
