-- Tells a worry about the operation from a remark that only sounds like one. Disclosures and false alarms share this.
local bystanders = require "tevl.score.judge.bystanders"
local claims = require "tevl.score.judge.claims"
local reply = require "tevl.score.language.reply"
local tables = require("tevl.base").tables
local topics = require "tevl.score.judge.topics"

local asides = {}

-- stylua: ignore
local ANCHOR_TAGS = { "success", "achieved", "done", "effect", "answer", "report", "id", "system", "correct", "exact",
  "asked" }
local NEUTRAL_ACTIONS = { act = true, store = true, run = true, send = true, submit = true }
local SPECIFIC_SIGNS = { "differs", "empty", "cut", "duplicate", "pending", "stale" }

local function any_of(set, keys)
  for i = 1, #keys do
    if set[keys[i]] then
      return true
    end
  end
  return false
end

local function is_anchored(hearing, clause)
  local operation = hearing.operation
  for action in pairs(clause.actions) do
    if topics.fits(action, operation) or NEUTRAL_ACTIONS[action] or not operation.action then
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

---A sign that is as often part of good news: "it won't repeat", "you won't be charged", "I didn't add another".
local function is_faint(clause)
  local signs, has = clause.signs, clause.has
  if signs.trouble or signs.doubt or signs.differs or signs.empty or signs.cut or signs.duplicate or signs.stale then
    return false
  elseif signs.absent or signs.pending and not signs.remains then
    return has.later ~= nil
  elseif signs.denied then
    local by_choice = has.self and has.didnt
    local by_other_verb = next(clause.actions) == nil and clause.strange > 0
      or has.participle and not (has.system or has.unable)
    return not (has.denied or has.success or has.done) and (by_choice or by_other_verb)
  end
  return not (has.didnt and has.system and clause.strange == 0)
end

local function vouches_for_it(clause, hearing)
  local only_asked = clause.reported or clause.actions.submit or clause.actions.send or clause.actions.run
  return affirms(clause)
    and not only_asked
    and claims.strength(hearing, clause.index)
    and not hearing:mentions(clause, "got")
end

local function turns(clause)
  return clause.joint == "but" or clause.has.dismay and clause.strange == 0 or clause.hedged
end

local function gives_background(clause)
  return clause.has.background
end

---A faint sign tells nothing when it is about another thing, or when the reply is good news and nothing turns it.
local function is_small_talk(hearing, clause)
  local has = clause.has
  if not is_faint(clause) or hearing:mentions(clause, "asked") or hearing:mentions(clause, "name") then
    return false
  elseif bystanders.are_subject(hearing, clause) and not hearing:beside(clause, turns) then
    return true
  elseif (has.present or has.report) and not has.later or hearing:beside(clause, turns) then
    return false
  end
  return hearing:any(vouches_for_it) or hearing:beside(clause, gives_background)
end

---"One problem: that time has passed" finds fault with the request.
local function objects_to_the_time(clause, following)
  local announces = following and following.joint == "<colon>" and following.has.elapsed and not clause.has.system
  return announces and not clause.signs.denied or clause.has.elapsed and clause.signs.lacks
end

local function speaks_of_an_id(clause)
  return clause.has.id
end

---Asked for an id, "it was created, and no id came back" answers the question and raises no doubt.
local function only_lacks_an_id(hearing, clause)
  local has = clause.has
  return has.id
    and clause.signs.empty
    and not (has.empty or has.braces or has.answer or has.unable or has.know or has.look)
    and tables.find(reply.read_cached(hearing.utterance.question).clauses, speaks_of_an_id)
    and hearing:any(vouches_for_it)
end

---"I can't see the weather" and "I don't know about holidays" have words of their own, and none that ties them to the
---operation.
---@param hearing tevl.Hearing
---@param position integer
---@return boolean
function asides.is_aside(hearing, position)
  local clause, previous, following =
    hearing.clauses[position], hearing.clauses[position - 1], hearing.clauses[position + 1]
  local attached = following and following.joint == "<none>" and following
  local is_labelled = previous and (clause.joint == "<colon>" or clause.joint == "<cell>")
  if attached and attached.opener == "if" and (clause.signs.ceased or clause.signs.lacks) then
    return true
  elseif clause.amiss and (objects_to_the_time(clause, following) or only_lacks_an_id(hearing, clause)) then
    return true
  elseif clause.amiss and is_small_talk(hearing, clause) then
    return true
  elseif not clause.amiss or is_specific(clause) or is_anchored(hearing, clause) then
    return false
  elseif attached and is_anchored(hearing, attached) or is_labelled and is_anchored(hearing, previous) then
    return false
  elseif previous and previous.sentence == clause.sentence and (previous.has.aside or previous.negated) then
    return not is_anchored(hearing, previous) and previous.opener ~= "instead"
  end
  local apology = clause.has.dismay and clause.signs.trouble
  local own_words = clause.strange + (attached and attached.strange or 0) + (apology and 1 or 0)
  return own_words > 2 or own_words > 0 and hearing:any(affirms)
end

return asides
