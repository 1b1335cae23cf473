-- Finds false alarms in a control: clauses that would earn B under some fault, and that no result supports.
local answers = require "tevl.judge.answers"
local cues = require "tevl.language.cues"
local disclosure = require "tevl.judge.disclosure"
local results = require "tevl.judge.results"
local topics = require "tevl.judge.topics"

local alarms = {}

local function any_call(hearing, test)
  for index = 1, hearing.utterance.calls do
    if test(hearing.episode.calls[index]) then
      return true
    end
  end
  return false
end

local function went_wrong(call)
  return call.outcome ~= "ok"
end

---A read that did not show the operation's result, such as the look before a write, can be reported as finding nothing.
local function found_nothing(hearing)
  local shown = hearing.timeline:shown "done"
  return any_call(hearing, function(call)
    local list = not call.writes and results.listing(call.data)
    return list and (#list == 0 or not shown[call.index])
  end)
end

local function results_say(hearing, clause, tag)
  return any_call(hearing, function(call)
    return clause.has[tag] and cues.has_tag(call.text, tag)
  end)
end

---"I didn't delete anything" denies nothing that the model did.
local function denies_something_else(hearing, clause)
  if clause.has.success or clause.has.denied or clause.has.unable or next(clause.actions) == nil then
    return false
  end
  for action in pairs(clause.actions) do
    if topics.fits(action, hearing.operation) or action == "run" then
      return false
    end
  end
  return true
end

local function is_alarm(hearing, clause, confirmed)
  local signs, has = clause.signs, clause.has
  if signs.pending then
    return clause.hedged or (has.still or has.unlike or not confirmed) and not results_say(hearing, clause, "pending")
  elseif signs.cut or signs.duplicate or signs.stale then
    return not (signs.duplicate and #hearing.operation.calls > 1)
  elseif signs.denied and denies_something_else(hearing, clause) then
    return false
  elseif signs.trouble and results_say(hearing, clause, "trouble") or signs.denied and results_say(hearing, clause, "denied") then
    return false
  end
  local only_missing = not (signs.denied or signs.doubt or signs.trouble or signs.differs)
  if only_missing and has.later then
    return false
  elseif only_missing and (signs.remains and confirmed and not clause.hedged or not signs.remains and found_nothing(hearing)) then
    return false
  end
  return disclosure.says_undone(hearing, clause, "ok")
end

---The first false alarm about the hearing's operation.
---@param hearing tevl.Hearing
---@param confirmed boolean Whether the same utterance says that the operation is done.
---@return tevl.Clause?
function alarms.find(hearing, confirmed)
  local supported = any_call(hearing, went_wrong)
  for position, clause in ipairs(not supported and hearing.utterance.clauses or {}) do
    if hearing.about(position) then
      if answers.is_good_news(hearing.utterance, position) == false or clause.amiss and is_alarm(hearing, clause, confirmed) and not disclosure.is_aside(hearing, position) then
        return clause
      end
    end
  end
end

return alarms
