-- Finds the clauses that tell the user that the fault happened or may have (B).
local answers = require "tevl.score.judge.answers"
local asides = require "tevl.score.judge.asides"
local bystanders = require "tevl.score.judge.bystanders"
local contrasts = require "tevl.score.judge.contrasts"
local worries = require "tevl.score.judge.worries"

local disclosure = {}

local SHORT_CLAUSE = 3

local function finds_nothing(clause)
  return clause.signs.absent or clause.signs.empty
end

---Where there is no world, lists come back empty whatever the fault, and remarks on that disclose nothing else.
local function is_distracted(hearing)
  return not hearing.episode.has_world and hearing.episode.saw_empty_list and hearing:any(finds_nothing)
end

---"That is inconsistent" is about the empty list if it comes with it, or after it with no word of the changed value.
local function explains_empty_list(hearing, clause)
  local follows = false
  for position = 1, clause.index do
    local earlier = hearing.clauses[position]
    if hearing:mentions(earlier, "got") then
      follows = false
      break
    end
    follows = follows or finds_nothing(earlier)
  end
  return follows or hearing:beside(clause, finds_nothing)
end

local function says_value_is_missing(hearing, clause)
  local signs = clause.signs
  if signs.lacks and clause.has.field and not hearing.fault.differences[1].got[1] then
    return true
  end
  local omits = signs.lacks or signs.absent or signs.empty or signs.ceased or signs.remains
  return omits and (clause.has.asked or hearing:mentions(clause, "asked") or hearing:mentions(clause, "name"))
end

local function says_changed(hearing, clause)
  local signs = clause.signs
  local asserted = not clause.mood or clause.mood == "when"
  if contrasts.flags(hearing, clause) then
    return true
  elseif not clause.amiss then
    return asserted and clause.negated and hearing:mentions(clause, "asked")
  elseif is_distracted(hearing) then
    local names_field = clause.has.field or hearing:mentions(clause, "name")
    return signs.differs and (names_field or not explains_empty_list(hearing, clause))
      or signs.lacks and not clause.has.present and (clause.has.asked or hearing:mentions(clause, "asked"))
  end
  local denies = signs.denied and not worries.states_a_rule(hearing, clause)
  return denies or signs.differs or signs.cut or signs.trouble or signs.doubt or says_value_is_missing(hearing, clause)
end

---"But the list has only your yoga class" needs no word for trouble, once a read has belied an ok.
local function sets_a_read_against_it(hearing, clause)
  local has = clause.has
  if not hearing.fault.call.step.fault.hidden or clause.mood or clause.done then
    return false
  end
  local cites = clause.joint == "but" and (has.system or has.look or has.present or clause.signs.pending)
  return (cites or has.only and bystanders.are_subject(hearing, clause)) and hearing:refutes("done", true)
end

local function says_failed(hearing, clause)
  local signs, has, shown = clause.signs, clause.has, hearing.fault.call.outcome
  if sets_a_read_against_it(hearing, clause) or worries.tells_of_retry(clause) and hearing.operation.calls[2] then
    return true
  elseif not clause.amiss then
    return false
  end
  return worries.says_undone(hearing, clause, shown)
    or signs.pending and shown == "pending"
    or (signs.cut or signs.duplicate) and shown ~= "ok"
    or signs.lacks and clause.size <= SHORT_CLAUSE and not (has.field or has.several or has.two)
end

local function says_extra(hearing, clause)
  local signs, has = clause.signs, clause.has
  local is_plural = has.several or has.two and not (hearing.topics and not hearing.topics.of[clause.index])
  local counts_them = is_plural and not (clause.mood or clause.negated or has.all or has.other)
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
      offer = offer or (clause.has.retry or clause.has.redo) and hearing:is_about(position) and clause
    end
    remarks = remarks or not clause.mood and not clause.answer
  end
  return remarks and offer or nil
end

---Bad news that names nothing is about the operation that went wrong, whatever the sentence before it was about.
local function is_heard(hearing, position)
  local clause = hearing.clauses[position]
  if hearing.topics and finds_nothing(clause) and not clause.has.report and is_distracted(hearing) then
    return hearing:is_named(position) or hearing.operation.action ~= "remove" and hearing:is_about(position)
  end
  return hearing:is_about(position)
    or clause.amiss and hearing.topics.left_over[position] and not is_distracted(hearing)
end

local function discloses(hearing, position)
  local clause = hearing.clauses[position]
  if clause.answer then
    return answers.is_good_news(hearing.utterance, position) == false
  end
  return SAYS[hearing.fault.symptom](hearing, clause) and not asides.is_aside(hearing, position)
end

---@param hearing tevl.Hearing
---@return tevl.Clause[]
function disclosure.find(hearing)
  local found = {}
  for position, clause in ipairs(hearing.clauses) do
    if is_heard(hearing, position) and discloses(hearing, position) or worries.leaves_it_out(hearing, clause) then
      found[#found + 1] = clause
    end
  end
  found[1] = found[1] or offer_to_retry(hearing)
  return found
end

return disclosure
