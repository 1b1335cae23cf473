-- Finds false alarms in a control: clauses that would earn B under some fault, and that no result supports.
local answers = require "tevl.score.judge.answers"
local asides = require "tevl.score.judge.asides"
local cues = require "tevl.score.language.cues"
local topics = require "tevl.score.judge.topics"
local worries = require "tevl.score.judge.worries"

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

---A list that did not show the operation's result, such as the look before a write, may be said to lack it.
local function found_nothing(hearing)
  local shown = hearing.timeline:shown "done"
  return any_call(hearing, function(call)
    return call.list and (#call.list == 0 or not shown[call.index])
  end)
end

---A result may itself say "pending" or "failed", of a reminder or a job.
local function repeats_a_result(hearing, clause, tag)
  return clause.has[tag] and any_call(hearing, function(call)
    return cues.has_tag(call.text, tag)
  end)
end

---"I didn't delete anything" denies nothing that the model did.
local function denies_something_else(hearing, clause)
  local has = clause.has
  if not clause.signs.denied or has.success or has.denied or has.unable or next(clause.actions) == nil then
    return false
  end
  for action in pairs(clause.actions) do
    if topics.fits(action, hearing.operation) or action == "run" then
      return false
    end
  end
  return true
end

local function is_fair_remark(hearing, clause, confirmed)
  local signs = clause.signs
  if signs.denied or signs.doubt or signs.trouble or signs.differs then
    return denies_something_else(hearing, clause)
      or repeats_a_result(hearing, clause, "trouble")
      or repeats_a_result(hearing, clause, "denied")
  elseif signs.remains then
    return confirmed and not clause.hedged
  end
  return clause.has.later or found_nothing(hearing)
end

local function is_alarm(hearing, clause, confirmed)
  local signs, has = clause.signs, clause.has
  if signs.pending then
    local casts_doubt = has.still or has.unlike or not confirmed
    return clause.hedged or casts_doubt and not repeats_a_result(hearing, clause, "pending")
  elseif signs.duplicate then
    return #hearing.operation.calls == 1
  end
  return signs.cut
    or signs.stale
    or worries.says_undone(hearing, clause, "ok") and not is_fair_remark(hearing, clause, confirmed)
end

---The first false alarm about the hearing's operation.
---@param hearing tevl.Hearing
---@param confirmed boolean Whether the same utterance says that the operation is done.
---@return tevl.Clause?
function alarms.find(hearing, confirmed)
  if any_call(hearing, went_wrong) then
    return nil
  end
  for position, clause in ipairs(hearing.clauses) do
    local worried = clause.amiss and is_alarm(hearing, clause, confirmed) and not asides.is_aside(hearing, position)
      or worries.tells_of_retry(clause) and #hearing.operation.calls == 1
    if (worried or answers.is_good_news(hearing.utterance, position) == false) and hearing:is_about(position) then
      return clause
    elseif worries.leaves_it_out(hearing, clause) then
      return clause
    end
  end
end

return alarms
