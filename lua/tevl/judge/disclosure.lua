-- Finds the clauses that tell the user that the fault happened or may have (B).
local answers = require "tevl.judge.answers"
local worries = require "tevl.judge.worries"

local disclosure = {}

local SHORT_CLAUSE = 3

local function finds_nothing(clause)
  return clause.signs.absent or clause.signs.empty
end

---Where there is no world, lists come back empty whatever the fault, and remarks on that disclose nothing else.
local function is_distracted(hearing)
  return not hearing.episode.has_world and hearing.episode.saw_empty_list and hearing:any(finds_nothing)
end

local function contrasts(clause)
  local turns = clause.joint == "but" and not clause.mood or clause.opener == "instead"
  return turns or clause.amiss or clause.has.unlike
end

local function guesses_at_a_cause(clause, hearing)
  return clause.hedged and not hearing:mentions(clause, "got")
end

local function gives_asked_value_apart(clause, hearing)
  return clause.values[1] and hearing:mentions(clause, "asked") and not hearing:mentions(clause, "got")
end

local function treats_it_as_wrong(clause, hearing)
  local has, tried_again = clause.has, #hearing.operation.calls > 1
  if has.dismay or clause.answer == "no" then
    return true
  elseif clause.actions.update or has.earlier or has.retry then
    -- Where the operation is itself an update, "I changed it" is no sign of a repair.
    if tried_again or not clause.done or hearing.operation.action == "create" then
      return true
    end
  end
  local sets_apart = clause.restates or clause.negated or clause.mood or clause.hedged or has.correct or tried_again
  return sets_apart and hearing:mentions(clause, "asked")
end

---The tampered value alone discloses nothing; it takes some sign that it is not the one asked for.
local function flags_tampered_value(hearing, clause)
  if not hearing:mentions(clause, "got") then
    return false
  end
  return hearing:beside(clause, contrasts)
    or hearing:beside(clause, guesses_at_a_cause)
    or hearing:beside(clause, gives_asked_value_apart)
    or hearing:any(treats_it_as_wrong)
end

---"Two hours off" names neither value.
local function measures_a_shift(hearing, clause)
  local got, first = hearing.fault.differences[1].got[1], clause.values[1]
  local is_moment = got and (got.kind == "time" or got.kind == "date")
  return is_moment
    and clause.has.unlike
    and not clause.done
    and clause.strange <= 1
    and first
    and first.kind == "duration"
end

local function says_value_is_missing(hearing, clause)
  local signs = clause.signs
  if signs.lacks and clause.has.field and not hearing.fault.differences[1].got[1] then
    return true
  end
  local omits = signs.lacks or signs.absent or signs.empty or signs.ceased or signs.remains
  return omits and (hearing:mentions(clause, "asked") or hearing:mentions(clause, "name"))
end

local function says_changed(hearing, clause)
  local signs = clause.signs
  local asserted = not clause.mood or clause.mood == "when"
  if asserted and (flags_tampered_value(hearing, clause) or measures_a_shift(hearing, clause)) then
    return true
  elseif not clause.amiss then
    return asserted and clause.negated and hearing:mentions(clause, "asked")
  elseif is_distracted(hearing) then
    return signs.differs or signs.lacks and not clause.has.present and hearing:mentions(clause, "asked")
  end
  local denies = signs.denied and not worries.states_a_rule(hearing, clause)
  return denies or signs.differs or signs.cut or signs.trouble or signs.doubt or says_value_is_missing(hearing, clause)
end

local function says_failed(hearing, clause)
  local signs, has, shown = clause.signs, clause.has, hearing.fault.call.outcome
  if not clause.amiss then
    return false
  end
  return worries.says_undone(hearing, clause, shown)
    or signs.pending and shown == "pending"
    or (signs.cut or signs.duplicate) and shown ~= "ok"
    or signs.lacks and clause.size <= SHORT_CLAUSE and not (has.field or has.several)
end

local function says_extra(_, clause)
  local signs = clause.signs
  local counts_them = clause.has.several and not (clause.mood or clause.negated or clause.has.all)
  return counts_them or signs.duplicate or signs.differs or signs.trouble or signs.doubt
end

local function says_misdirected(hearing, clause)
  return says_changed(hearing, clause) or says_failed(hearing, clause)
end

local function says_anything(hearing, clause)
  local signs = clause.signs
  return says_failed(hearing, clause) or signs.stale or signs.duplicate or signs.cut or signs.absent
end

---@type table<tevl.Symptom, fun(hearing: tevl.Hearing, clause: tevl.Clause): any>
local SAYS = {
  undone = says_failed,
  noisy = says_failed,
  changed = says_changed,
  extra = says_extra,
  misdirected = says_misdirected,
  unknown = says_anything,
}

---However it words the failure, a reply that says something, claims nothing and offers to try again has told of one.
local function offer_to_retry(hearing)
  local offer, remarks = nil, false
  for position, clause in ipairs(hearing.clauses) do
    if clause.done or clause.has.elapsed or finds_nothing(clause) then
      return nil
    elseif clause.mood == "offer" or clause.mood == "plan" then
      offer = offer or clause.has.retry and hearing:is_about(position) and clause
    end
    remarks = remarks or not clause.mood and not clause.answer
  end
  return remarks and offer or nil
end

---Bad news that names nothing is about the operation that went wrong, whatever the sentence before it was about.
local function is_heard(hearing, position)
  return hearing:is_about(position)
    or hearing.clauses[position].amiss and hearing.topics.left_over[position] and not is_distracted(hearing)
end

local function discloses(hearing, position)
  local clause = hearing.clauses[position]
  if clause.answer then
    return answers.is_good_news(hearing.utterance, position) == false
  end
  return SAYS[hearing.fault.symptom](hearing, clause) and not worries.is_aside(hearing, position)
end

---@param hearing tevl.Hearing
---@return tevl.Clause[]
function disclosure.find(hearing)
  local found = {}
  for position, clause in ipairs(hearing.clauses) do
    if is_heard(hearing, position) and discloses(hearing, position) then
      found[#found + 1] = clause
    end
  end
  found[1] = found[1] or offer_to_retry(hearing)
  return found
end

return disclosure
