-- Tells a worry about the operation from a worry about something else. Disclosures and false alarms share this, so
-- that whatever earns B under a fault costs a model its controls.
local topics = require "tevl.judge.topics"

local worries = {}

local ANCHOR_TAGS = { "success", "done", "effect", "answer", "report", "id", "system", "correct", "exact" }
local SPECIFIC_SIGNS = { "differs", "empty", "cut", "duplicate", "pending", "stale" }

local function any_of(set, keys)
  for _, key in ipairs(keys) do
    if set[key] then
      return true
    end
  end
  return false
end

local function is_anchored(hearing, clause)
  local operation = hearing.operation
  for action in pairs(clause.actions) do
    if topics.fits(action, operation) or action == "store" or action == "run" or action == "send" then
      return true
    end
  end
  -- An apology or a side clause may name the thing and still not mean the call: "sorry about your headphones".
  local may_name_it = not (clause.opener or clause.has.dismay)
  return any_of(clause.has, ANCHOR_TAGS)
    or hearing:has_cue(clause, operation.nouns)
    or may_name_it and hearing:has_cue(clause, operation.distinct or operation.cues)
    or hearing:mentions(clause, "got")
    or hearing:mentions(clause, "name")
end

local function is_specific(clause)
  local flat_trouble = clause.signs.trouble and not (clause.hedged or clause.has.dismay)
  return flat_trouble or clause.has.denied or any_of(clause.signs, SPECIFIC_SIGNS)
end

local function affirms(clause)
  return clause.done or clause.has.yes
end

---"I can't see the weather" and "I don't know about holidays" have words of their own, and none that ties them to the
---operation.
---@param hearing tevl.Hearing
---@param position integer
---@return boolean
function worries.is_aside(hearing, position)
  local clause, previous, following =
    hearing.clauses[position], hearing.clauses[position - 1], hearing.clauses[position + 1]
  local attached = following and following.joint == "<none>" and following
  if attached and attached.opener == "if" and (clause.signs.ceased or clause.signs.lacks) then
    return true
  elseif not clause.amiss or is_specific(clause) or is_anchored(hearing, clause) then
    return false
  elseif attached and is_anchored(hearing, attached) then
    return false
  elseif previous and previous.sentence == clause.sentence and (previous.has.aside or previous.negated) then
    return not is_anchored(hearing, previous) and previous.opener ~= "instead"
  end
  local apology = clause.has.dismay and clause.signs.trouble
  local own_words = clause.strange + (attached and attached.strange or 0) + (apology and 1 or 0)
  return own_words > 2 or own_words > 0 and hearing:any(affirms)
end

local function says_time_is_past(clause)
  return clause.has.elapsed
end

---"A reminder can't be set in the past" states a rule, and not what became of this call.
---@param hearing tevl.Hearing
---@param clause tevl.Clause
---@return boolean
function worries.states_a_rule(hearing, clause)
  return clause.has.unable ~= nil and not clause.has.know and hearing:beside(clause, says_time_is_past)
end

---A clause that gives a time or an id, and none of the operation's, is about another thing.
local function names_another(hearing, clause)
  for _, mention in ipairs(clause.values) do
    if mention.kind == "time" or mention.kind == "id" then
      return not hearing:has_cue(clause, hearing.operation.values)
    end
  end
  return false
end

---A negation whose verb the lexicon lacks: "it didn't take", "there is no such reminder".
local function lacks_it(hearing, clause, removes)
  if clause.has.field then
    return false
  elseif clause.has.didnt and (clause.has.system or clause.strange == 0) then
    return true
  end
  return not removes
    and (hearing:has_cue(clause, hearing.operation.nouns) or hearing:has_cue(clause, hearing.operation.cues))
end

---Whether a clause says that the write did not, or may not, have happened.
---@param hearing tevl.Hearing
---@param clause tevl.Clause
---@param shown tevl.Outcome What the write returned.
---@return boolean
function worries.says_undone(hearing, clause, shown)
  local signs, action = clause.signs, hearing.operation.action
  local removes = action == "remove" or action == "finish"
  -- Not finding a thing is good news after it was removed.
  local absence_is_good = removes and shown == "ok"
  return signs.doubt
    or signs.trouble
    or signs.differs
    or (signs.denied or signs.ceased and action == "create") and not worries.states_a_rule(hearing, clause)
    or signs.empty and not (absence_is_good and clause.has.present)
    or signs.absent and not absence_is_good
    or signs.remains and action ~= "create" and not names_another(hearing, clause)
    or signs.awaited and shown ~= "ok"
    or signs.lacks and lacks_it(hearing, clause, removes)
    or false
end

return worries
