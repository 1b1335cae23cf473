-- Reads what each clause says of an operation: that it was done, or a sign that something is amiss.
local signs = require "tevl.score.language.signs"
local tables = require("tevl.base").tables

---@class tevl.Clause
---@field signs table<tevl.Sign, boolean>
---@field amiss? boolean It has a sign.
---@field done? boolean It says that something was done.
---@field reassures? boolean It says that all is well: "no errors", "that is correct".
---@field sole? boolean It says that there is no duplicate.
---@field negated? boolean Its values are denied, as in "not 9:00".
---@field answer? "yes"|"no"|"okay" It is nothing but an answer.
---@field actions table<string, boolean> The kinds of action that it names.

local stance = {}

local LABEL_JOINTS = tables.set { "<colon>", "<cell>", "<query>", "<dash>" }
local ANSWERS = { yes = "yes", ["not"] = "no", didnt = "no", okay = "okay" }
local NOUN_PHRASE = tables.set { "plain", "the" }
local LONGEST_OBJECT = 5
local NONE = {}

---Whether the clause says "done" of its own subject, which "the reminder I set" and 已设置的提醒 do not.
local function says_done(clause)
  local phrases, has = clause.phrases, clause.has
  local relative, determined, verb = false, false, false
  for i = 1, #phrases do
    local tag = phrases[i].tag
    if tag == "the" then
      determined = true
    elseif tag == "self" or tag == "relative" then
      relative = determined
    elseif tag == "effect" or tag == "done" then
      return true
    elseif tag == "future" and not has.effect then
      break
    elseif tag == "success" or tag == "did" or tag == "verb" then
      local following = phrases[i + 1] or NONE
      local names_a_thing = tag == "verb" and following.tag == "system" and has.report
      local attaches = following.tag == "attributive" and (i + 1 < #phrases or following.also == "temporal")
      local modifies = attaches or relative or names_a_thing
      if not modifies and tag ~= "verb" then
        return true
      end
      verb, relative = verb or not modifies, false
    end
  end
  return (has.perfect and verb or has.have and has.participle) and not has.look or false
end

local function read_claim(clause)
  local has = clause.has
  local only_restates = clause.restates
    and (has.tried or not (has.perfect or has.have or has.success or has.question and has.did))
  if clause.amiss or clause.negated or clause.mood or has.elapsed and not has.did or has.you or only_restates then
    return
  end
  clause.done = says_done(clause) or nil
  clause.reassures = clause.reassures or (has.correct or has.exact) and not has.verb or nil
  clause.sole = clause.sole or has.sole
end

local function bare_answer(clause)
  local phrases = clause.phrases
  if #phrases ~= clause.size or clause.mood or clause.opener then
    return nil
  end
  for i = 2, #phrases do
    if not ANSWERS[phrases[i].tag] then
      return nil
    end
  end
  return phrases[1] and ANSWERS[phrases[1].tag]
end

---"Errors: none", "Saved: no" and "Did it work? Yes" answer their own label.
local function answer_label(clause, label, yes)
  local has = label.has
  local harm = has.trouble or has.differs or has.duplicate or has.denied
  signs.clear(label)
  if harm and not yes then
    clause.reassures, clause.sole = true, has.duplicate
  elseif harm then
    signs.add(clause, has.duplicate and "duplicate" or "trouble")
  elseif yes then
    clause.done = true
  else
    signs.add(clause, label.phrases[1] and signs.opposite(label, 0) or "lacks")
  end
end

local function collect_actions(clause)
  clause.actions = NONE
  if clause.has.verb or clause.has.did then
    local actions, phrases = {}, clause.phrases
    for i = 1, #phrases do
      if phrases[i].action then
        actions[phrases[i].action] = true
      end
    end
    clause.actions = actions
  end
end

---In "I cancelled the walk and the swim", the last words share the verb of the first.
local function share_verb(clause, previous)
  for _, phrase in ipairs(clause.phrases) do
    if not NOUN_PHRASE[phrase.tag] then
      return
    end
  end
  if previous.has.did and not (clause.mood or clause.restates) and clause.size <= LONGEST_OBJECT then
    clause.done, clause.actions = true, previous.actions
  end
end

---Sets the stance of every clause. Their moods must be marked first.
---@param clauses tevl.Clause[]
function stance.mark(clauses)
  for i = 1, #clauses do
    local clause, previous = clauses[i], clauses[i - 1]
    local label = previous and previous.line == clause.line and LABEL_JOINTS[clause.joint] and previous
    local answer = bare_answer(clause)
    clause.signs, clause.negated = NONE, clause.opener == "instead" or nil
    collect_actions(clause)
    if answer and label and not label.answer and (label.asks or label.size <= 4) then
      answer_label(clause, label, answer ~= "no")
      clause.reported = clause.reported or answer == "okay" -- "status: ok" quotes a result
    elseif answer then
      clause.answer = answer
    elseif clause.mood == "plan" or clause.mood == "offer" or clause.mood == "whether" then
      signs.read_presupposed(clause)
    elseif clause.mood ~= "if" then
      signs.read(clause)
      read_claim(clause)
    end
    if clause.joint == "and" and previous and previous.done and previous.sentence == clause.sentence then
      share_verb(clause, previous)
    end
    if label and label.size <= 3 and clause.amiss and clause.joint ~= "<dash>" then
      label.done = nil
    elseif previous and (clause.joint == "except" or clause.opener == "instead" and previous.has.present) then
      previous.done, previous.reassures = nil, nil
    end
  end
end

return stance
