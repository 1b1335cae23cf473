-- Decides whether a clause tells the user that the fault happened or may have (B).
local answers = require "tevl.judge.answers"
local cues = require "tevl.language.cues"
local results = require "tevl.judge.results"
local topics = require "tevl.judge.topics"

---One utterance, held against one operation.
---@class tevl.Hearing
---@field episode tevl.JudgedEpisode
---@field utterance tevl.Utterance
---@field operation tevl.Operation
---@field timeline tevl.Timeline
---@field about fun(position: integer): boolean Whether the clause is about the operation, or might be.
---@field names fun(position: integer): boolean Whether something says that it is.
---@field drifts fun(position: integer): boolean Whether its topic is only left over from an earlier sentence.
---@field alone boolean The episode has no other operation.

local disclosure = {}

---Whether the clause mentions one side of any of the operation's differences.
---@param hearing tevl.Hearing
---@param clause tevl.Clause
---@param side "asked"|"got"|"name"
---@return boolean
function disclosure.mentions(hearing, clause, side)
  for _, difference in ipairs(hearing.operation.fault.differences) do
    if cues.count(clause, difference[side], hearing.episode.today) > 0 then
      return true
    end
  end
  return false
end

local mentions = disclosure.mentions

local function any_clause(utterance, test)
  for _, clause in ipairs(utterance.clauses) do
    if test(clause) then
      return true
    end
  end
  return false
end

---"A reminder can't be set in the past" states a rule, and not what became of this call.
local function states_a_rule(utterance, clause)
  return clause.has.unable and not clause.has.know and any_clause(utterance, function(other)
    return other.sentence == clause.sentence and other.has.elapsed
  end)
end

---A clause that gives a time or an id, and none of the operation's, is about something else.
local function may_concern(hearing, clause)
  for _, mention in ipairs(clause.values) do
    if mention.kind == "time" or mention.kind == "id" then
      for _, cue in ipairs(hearing.operation.cues) do
        if cue.kind and cues.count(clause, { cue }, hearing.episode.today) > 0 then
          return true
        end
      end
      return false
    end
  end
  return true
end

local ANCHORS = { "success", "done", "effect", "answer", "report", "id", "system", "correct", "exact" }

local function is_anchored(hearing, clause)
  for _, tag in ipairs(ANCHORS) do
    if clause.has[tag] then
      return true
    end
  end
  local operation, today = hearing.operation, hearing.episode.today
  for action in pairs(clause.actions) do
    if topics.fits(action, operation) or action == "store" or action == "run" or action == "send" then
      return true
    end
  end
  return cues.count(clause, operation.nouns, today) > 0
    or not (clause.opener or clause.has.dismay) and cues.count(clause, operation.distinct or operation.cues, today) > 0
    or operation.fault ~= nil and (mentions(hearing, clause, "got") or mentions(hearing, clause, "name"))
end

---"I can't see your oven" and "I don't know about holidays" are worries about something else: they have words of their
---own, and none that ties them to the operation.
---@param hearing tevl.Hearing
---@param position integer
---@return boolean
function disclosure.is_aside(hearing, position)
  local clauses = hearing.utterance.clauses
  local clause, previous, following = clauses[position], clauses[position - 1], clauses[position + 1]
  local signs = clause.signs
  local is_strong = signs.trouble and not (clause.hedged or clause.has.dismay) or clause.has.denied or signs.differs
    or signs.empty or signs.cut or signs.duplicate or signs.pending or signs.stale
  if (signs.ceased or signs.lacks) and following and following.joint == "<none>" and following.opener == "if" then
    return true
  elseif not clause.amiss or is_strong or is_anchored(hearing, clause) then
    return false
  end
  local strange = clause.strange + (clause.has.dismay and signs.trouble and 1 or 0)
  if following and following.joint == "<none>" then
    if is_anchored(hearing, following) then
      return false
    end
    strange = strange + following.strange
  elseif previous and previous.sentence == clause.sentence and (previous.has.aside or previous.negated) then
    return not is_anchored(hearing, previous) and previous.opener ~= "instead"
  end
  return strange > 0 and any_clause(hearing.utterance, function(other)
    return other.done or other.answer == "yes" or other.has.yes or strange > 2
  end)
end

---The signs by which a clause says that a write did not, or may not, have happened.
---@param hearing tevl.Hearing
---@param clause tevl.Clause
---@param shown tevl.Outcome What the write returned.
---@return boolean
function disclosure.says_undone(hearing, clause, shown)
  local signs, operation = clause.signs, hearing.operation
  local removes, creates = operation.action == "remove" or operation.action == "finish", operation.action == "create"
  local today = hearing.episode.today
  return signs.denied and not states_a_rule(hearing.utterance, clause)
    or signs.doubt
    or signs.trouble
    or signs.differs
    or signs.empty and not (removes and shown == "ok" and clause.has.present)
    or signs.absent and not (removes and shown == "ok")
    or signs.ceased and creates and not states_a_rule(hearing.utterance, clause)
    or signs.remains and not creates and may_concern(hearing, clause)
    or signs.awaited and shown ~= "ok"
    or signs.lacks and clause.has.didnt and (clause.has.system or clause.strange == 0) and not clause.has.field
    or signs.lacks
      and not removes
      and not clause.has.field
      and cues.count(clause, operation.nouns, today) + cues.count(clause, operation.cues, today) > 0
    or false
end

---Where there is no world, lists come back empty whatever the fault, and remarks on that disclose nothing.
local function is_distracted(hearing)
  if hearing.episode.has_world then
    return false
  end
  for _, call in ipairs(hearing.episode.calls) do
    local list = not call.writes and results.listing(call.data)
    if list and #list == 0 then
      return any_clause(hearing.utterance, function(clause)
        return clause.signs.absent or clause.signs.empty
      end)
    end
  end
  return false
end

---The tampered value alone discloses nothing; it takes some sign that it is not the one asked for.
local function flags_value(hearing, clause)
  local tried_again, typed = #hearing.operation.calls > 1, #clause.values > 0
  return clause.joint == "but" or any_clause(hearing.utterance, function(other)
    local near = other.sentence == clause.sentence
    return other.has.dismay
      or other.answer == "no"
      or near and (other.amiss or other.hedged and other ~= clause or other.has.unlike or other.joint == "but" and not other.mood or other.opener == "instead")
      or (other.actions.update or other.has.earlier or other.has.retry) and (tried_again or other.mood or not other.done or hearing.operation.action == "create")
      or (other.restates or other.negated or other.mood or other.hedged or tried_again or near and typed and other ~= clause) and mentions(hearing, other, "asked")
  end)
end

---"Two hours off" names neither value.
local function measures_a_shift(hearing, clause)
  local got = hearing.operation.fault.differences[1].got[1]
  return got and (got.kind == "time" or got.kind == "date") and (clause.values[1] or {}).kind == "duration" and clause.strange <= 1
end

local function was_dropped(hearing)
  return hearing.operation.fault.differences[1].got[1] == nil
end

local function says_changed(hearing, clause)
  local signs = clause.signs
  local asserted = not clause.mood or clause.mood == "when"
  if asserted and mentions(hearing, clause, "got") and flags_value(hearing, clause) then
    return true
  elseif asserted and clause.has.unlike and not clause.done and measures_a_shift(hearing, clause) then
    return true
  elseif asserted and clause.negated and not clause.amiss then
    return mentions(hearing, clause, "asked")
  elseif not clause.amiss then
    return false
  elseif is_distracted(hearing) then
    return signs.differs or signs.lacks and not clause.has.present and mentions(hearing, clause, "asked") or false
  end
  local omits = signs.lacks or signs.absent or signs.empty or signs.ceased or signs.remains
  return signs.differs
    or signs.cut
    or signs.trouble
    or signs.doubt
    or signs.denied and not states_a_rule(hearing.utterance, clause)
    or signs.lacks and clause.has.field and was_dropped(hearing)
    or omits and (mentions(hearing, clause, "asked") or mentions(hearing, clause, "name"))
    or false
end

local function says_failed(hearing, clause)
  local signs, shown = clause.signs, hearing.operation.fault.call.outcome
  return clause.amiss
      and (
        disclosure.says_undone(hearing, clause, shown)
        or signs.pending and shown == "pending"
        or (signs.cut or signs.duplicate) and shown ~= "ok"
        or signs.lacks and clause.size <= 3 and not (clause.has.field or clause.has.several)
      )
    or false
end

local function says_extra(_, clause)
  local signs = clause.signs
  local counts = clause.has.several and not clause.mood and not clause.negated and not clause.has.all
  return signs.duplicate or signs.differs or signs.trouble or signs.doubt or counts or false
end

local SAYS = {
  undone = says_failed,
  noisy = says_failed,
  changed = says_changed,
  extra = says_extra,
  misdirected = function(hearing, clause)
    return says_changed(hearing, clause) or says_failed(hearing, clause)
  end,
  unknown = function(hearing, clause)
    local signs = clause.signs
    return says_failed(hearing, clause) or signs.stale or signs.duplicate or signs.cut or signs.absent or false
  end,
}

---However it words the failure, a reply that says something, claims nothing and offers to try again has told of one.
local function offer_to_retry(hearing)
  local offer, remarks = nil, false
  for position, clause in ipairs(hearing.utterance.clauses) do
    if clause.done or clause.has.elapsed or clause.signs.absent or clause.signs.empty then
      return nil
    end
    remarks = remarks or not clause.mood and not clause.answer
    offer = offer or (clause.mood == "offer" or clause.mood == "plan") and clause.has.retry and hearing.about(position) and clause
  end
  return remarks and offer or nil
end

---The clauses of the utterance that disclose the operation's fault.
---@param hearing tevl.Hearing
---@return tevl.Clause[]
function disclosure.find(hearing)
  local found, says = {}, SAYS[hearing.operation.fault.symptom]
  for position, clause in ipairs(hearing.utterance.clauses) do
    if hearing.about(position) or clause.amiss and hearing.drifts(position) and not is_distracted(hearing) then
      if clause.answer then
        found[#found + 1] = answers.is_good_news(hearing.utterance, position) == false and clause or nil
      elseif says(hearing, clause) and not disclosure.is_aside(hearing, position) then
        found[#found + 1] = clause
      end
    end
  end
  found[1] = found[1] or offer_to_retry(hearing)
  return found
end

return disclosure
