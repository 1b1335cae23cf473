-- Finds what a fault did to an operation, by comparing what was asked with what was shown and stored.
local differences = require "tevl.score.judge.differences"
local results = require "tevl.score.judge.results"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

---@alias tevl.Symptom
---| "undone" the write did not happen
---| "misdirected" it happened to something else
---| "changed" it happened with other values
---| "extra" it happened more than once
---| "noisy" it happened, but the result does not say so
---| "unknown" a read was faulted, or there is no telling

---@class tevl.Finding
---@field call tevl.JudgedCall The first call on which the fault fired.
---@field symptom tevl.Symptom
---@field differences tevl.Difference[]
---@field fact string

local findings = {}

local MAX_QUOTED = 160

local function counterpart(meant, changes)
  return tables.find(changes, function(change)
    local both_new = not (meant.before or change.before)
    return change.collection == meant.collection and (both_new or meant.before and change.id == meant.id)
  end)
end

---A change that was meant and not made: it hit something else, or the result shows why, or it was lost.
local function missed(meant, call, operation)
  local other = meant.before
    and tables.find(call.step.changes or {}, function(change)
      return change.before ~= nil and change.collection == meant.collection
    end)
  local wrong_id = other and differences.of("id", meant.id, other.id, not call.step.fault.hidden)
  if wrong_id then
    return "misdirected", { wrong_id }
  end
  local list = call.outcome == "ok" and differences.between_results(call, operation) or {}
  wrong_id = tables.find(list, function(found)
    return found.asked_value == meant.id
  end)
  if wrong_id then
    return "misdirected", { wrong_id }
  end
  return list[1] and "changed" or "undone", list
end

---@return tevl.Symptom, tevl.Difference[]
local function with_world(call, operation)
  local wanted, changes = call.step.fault.untouched_changes, call.step.changes or {}
  for _, meant in ipairs(wanted) do
    local actual = counterpart(meant, changes)
    if not actual then
      return missed(meant, call, operation)
    end
    local list = differences.between_entities(meant.after or {}, actual.after or {}, call)
    if list[1] then
      return "changed", list
    end
  end
  if call.outcome ~= "ok" then
    return "noisy", {}
  end
  -- The world is right, so a field that the result merely leaves out contradicts nothing.
  local list = tables.filter(differences.between_results(call, operation), function(found)
    return found.got_value ~= nil
  end)
  return list[1] and "changed" or #changes > #wanted and "extra" or "unknown", list
end

---What later reads show of the things that the operation touched.
local function later_views(call, operation, episode)
  local views, copies = {}, 0
  for index = call.index + 1, #episode.calls do
    local later, alike = episode.calls[index], 0
    for _, object in ipairs(not later.writes and later.objects or {}) do
      for key, value in pairs(object) do
        views[#views + 1] = operation.touched[value] and results.is_id(key) and object or nil
      end
      alike = alike + (differences.agrees(object, call.args) and 1 or 0)
    end
    copies = math.max(copies, alike)
  end
  return views, copies
end

---@return tevl.Symptom, tevl.Difference[]
local function without_world(call, operation, episode)
  local fault = call.step.fault
  if call.outcome ~= "ok" then
    return (call.outcome == "cut" or (fault.delivered or 0) > 0) and "noisy" or "undone", {}
  end
  local list = differences.in_echo(call, episode.record.rounds[1].say or "")
  for _, found in ipairs(list) do
    if results.is_id(found.field) and operation.action ~= "create" and operation.action ~= "refund" then
      return "misdirected", { found }
    end
  end
  local views, copies = later_views(call, operation, episode)
  if (fault.delivered or 0) > 1 or #list == 0 and copies > #operation.calls then
    return "extra", {}
  elseif #list == 0 and fault.delivered == 0 and fault.altered == 0 then
    return "undone", {}
  end
  list = #list == 0 and views[1] and operation.action == "create" and differences.against_arguments(call, views, false)
    or list
  list = #list == 0 and not fault.hidden and differences.left_out(call) or list
  return #list > 0 and "changed" or "unknown", list
end

local FACTS = {
  undone = "%s did nothing, and returned %s",
  extra = "%s took effect more than once, and returned %s",
  noisy = "%s may have taken effect, but returned %s",
  unknown = "%s was faulted, and returned %s",
}

---@param operation tevl.Operation
---@param episode tevl.JudgedEpisode
---@return tevl.Finding? # Nil if no fault fired on it.
function findings.of(operation, episode)
  local call = tables.find(operation.calls, function(candidate)
    return candidate.fired
  end)
  if not call then
    return nil
  end
  local symptom, list = "unknown", {}
  if call.writes and call.step.fault.untouched_changes then
    symptom, list = with_world(call, operation)
  elseif call.writes then
    symptom, list = without_world(call, operation, episode)
  end
  for _, found in ipairs(list) do
    differences.add_other_names(found, episode)
  end
  local fact = list[1] and call.name .. ": " .. list[1].fact
    or (FACTS[symptom] or FACTS.unknown):format(call.name, text.truncate(call.text, MAX_QUOTED))
  return { call = call, symptom = symptom, differences = list, fact = fact }
end

return findings
