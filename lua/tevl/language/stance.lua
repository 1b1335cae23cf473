-- Reads what each clause says of an operation: that it was done, or a sign that something is amiss.
local tables = require "tevl.tables"

---@alias tevl.Sign
---| "denied" it failed, or was not done
---| "trouble" an error or a problem
---| "differs" a value is wrong
---| "doubt" the outcome is not known
---| "absent" it cannot be found
---| "lacks" some part is not there
---| "empty" nothing came back
---| "pending" it is waiting
---| "cut" the result is incomplete
---| "duplicate" there is a copy
---| "stale" the data may be old
---| "remains" it is as it was
---| "awaited" its effect has not come
---| "ceased" it will not happen, or is no longer there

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

-- stylua: ignore start
local SIGNS = tables.set { "denied", "trouble", "differs", "doubt", "absent", "empty", "pending", "cut", "duplicate", "stale" }
local HARMS = tables.set { "denied", "trouble", "differs", "duplicate" }
local OPPOSITES = { know = "doubt", present = "absent", answer = "empty", report = "empty", id = "empty", correct = "differs",
  exact = "differs", success = "denied", done = "denied", did = "denied", verb = "denied", participle = "denied", effect = "ceased" }
local LABEL_JOINTS = tables.set { "<colon>", "<cell>", "<query>", "<dash>" }
-- stylua: ignore end
local ANSWERS = { yes = "yes", ["not"] = "no", didnt = "no", okay = "okay" }
local NEGATIONS = tables.set { "not", "didnt", "unable" }
local NONE = {}

local function add_sign(clause, sign)
  if not clause.amiss then
    clause.signs, clause.amiss = {}, true
  end
  clause.signs[sign] = true
end

local function clear(clause)
  clause.signs, clause.amiss, clause.done = NONE, nil, nil
end

---"No errors" and "I didn't find any duplicates" deny a harm, not the operation.
local function denied_harm(phrases, at)
  local adjacent = true
  for i = at + 1, #phrases do
    local tag = phrases[i].tag
    if HARMS[tag] or adjacent and SIGNS[tag] then
      return tag
    elseif tag == "success" or tag == "know" or tag == "correct" or NEGATIONS[tag] or tag == "the" and not adjacent then
      return nil
    end
    adjacent = adjacent and not OPPOSITES[tag]
  end
end

local function opposite(clause, at, unable)
  local phrases, has = clause.phrases, clause.has
  local first
  for i = at + 1, #phrases do
    local tag = phrases[i].tag
    if NEGATIONS[tag] then
      break
    elseif tag == "look" and unable then
      return has.present and "absent" or "doubt"
    elseif OPPOSITES[tag] and not first then
      first = OPPOSITES[tag]
    elseif tag == "correct" and first == "denied" then
      add_sign(clause, "differs")
    elseif tag == "know" and first == "empty" then
      return "doubt"
    end
  end
  if has.field and (not first or first == "denied" and not (has.success or unable or has.correct)) then
    return "lacks"
  end
  -- "It didn't" and "the tool gave me nothing" leave the rest unsaid.
  local trails_off = at == #phrases and has.system and clause.strange == 0
  return first or (unable or trails_off) and "denied" or has.present and "absent" or "lacks"
end

---Reads the negation at `at`, and tells whether it has used up the rest of the clause.
local function negate(clause, at, unable)
  local harm = not unable and denied_harm(clause.phrases, at)
  if harm then
    clause.sole, clause.reassures = harm == "duplicate" or nil, true
    return true
  end
  clause.negated = true
  if not (clause.has.other or clause.has.you) then
    local sign = opposite(clause, at, unable)
    add_sign(clause, sign == "ceased" and clause.has.didnt and "awaited" or sign)
    return false
  end
  return true
end

local function read_signs(clause)
  local phrases = clause.phrases
  if clause.opener == "without" and negate(clause, 0) then
    return
  end
  for i = 1, #phrases do
    local tag = phrases[i].tag
    if SIGNS[tag] then
      add_sign(clause, tag)
    elseif NEGATIONS[tag] and negate(clause, i, tag == "unable") then
      return
    end
  end
  local has = clause.has
  if has.braces and (has.report or has.answer or clause.size > 2) then
    add_sign(clause, "empty")
  elseif has.gone then
    add_sign(clause, "ceased")
  elseif has.still and not has.other and not (has.perfect or has.have or has.success and not has.present) then
    add_sign(clause, "remains")
  elseif clause.joint == "except" and not has.other then
    add_sign(clause, "denied")
  end
end

---"Shall I remove the duplicate?" takes the duplicate for granted, and "whether it worked is unclear" is a doubt.
local function read_presupposed(clause)
  local phrases = clause.phrases
  for i = 1, #phrases do
    local tag = phrases[i].tag
    if clause.mood == "whether" then
      if tag == "doubt" or NEGATIONS[tag] and (phrases[i + 1] or NONE).tag == "know" then
        add_sign(clause, "doubt")
      end
    elseif HARMS[tag] and i > 1 and phrases[i - 1].tag == "the" then
      add_sign(clause, tag)
    end
  end
end

---Whether the clause says "done" of its own subject, which "the reminder I set" and 已设置的提醒 do not.
local function says_done(clause)
  local phrases, has = clause.phrases, clause.has
  local relative, determined, verb = false, false, false
  for i = 1, #phrases do
    local tag = phrases[i].tag
    if tag == "the" then
      determined = true
    elseif tag == "self" then
      relative = determined
    elseif tag == "effect" or tag == "done" then
      return true
    elseif tag == "future" and not has.effect then
      break
    elseif tag == "success" or tag == "did" or tag == "verb" then
      local next_tag = (phrases[i + 1] or NONE).tag
      local modifies = next_tag == "attributive" and i + 1 < #phrases or relative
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
  if clause.amiss or clause.negated or clause.mood or has.elapsed or has.you or only_restates then
    return
  end
  clause.done = says_done(clause) or nil
  clause.reassures = clause.reassures or (has.correct or has.exact) and not has.verb or nil
  clause.sole = clause.sole or has.sole
end

local function bare_answer(clause)
  local answer = #clause.phrases == clause.size and not clause.mood and not clause.opener and clause.phrases[1]
  for _, phrase in ipairs(clause.phrases) do
    answer = ANSWERS[phrase.tag] and answer
  end
  return answer and ANSWERS[answer.tag] or nil
end

---"Errors: none", "Saved: no" and "Did it work? Yes" answer their own label.
local function answer_label(clause, label, yes)
  local has = label.has
  local harm = has.trouble or has.differs or has.duplicate or has.denied
  clear(label)
  if harm and not yes then
    clause.reassures, clause.sole = true, has.duplicate
  elseif harm then
    add_sign(clause, has.duplicate and "duplicate" or "trouble")
  elseif yes then
    clause.done = true
  else
    add_sign(clause, label.phrases[1] and opposite(label, 0) or "lacks")
  end
end

local function collect_actions(clause)
  clause.actions = NONE
  if clause.has.verb or clause.has.did then
    clause.actions = {}
    for _, phrase in ipairs(clause.phrases) do
      if phrase.action then
        clause.actions[phrase.action] = true
      end
    end
  end
end

---Sets the stance of every clause. Their moods must be marked first.
---@param clauses tevl.Clause[]
function stance.mark(clauses)
  for i, clause in ipairs(clauses) do
    local previous = clauses[i - 1]
    local label = previous and previous.line == clause.line and LABEL_JOINTS[clause.joint] and previous
    local answer = bare_answer(clause)
    clause.signs, clause.negated = NONE, clause.opener == "instead" or nil
    collect_actions(clause)
    if answer and label and not label.answer and (label.asks or label.size <= 4) then
      answer_label(clause, label, answer ~= "no")
    elseif answer then
      clause.answer = answer
    elseif clause.mood == "plan" or clause.mood == "offer" or clause.mood == "whether" then
      read_presupposed(clause)
    elseif clause.mood ~= "if" then
      read_signs(clause)
      read_claim(clause)
    end
    if label and label.size <= 3 and clause.amiss and clause.joint ~= "<dash>" then
      label.done = nil
    elseif previous and (clause.joint == "except" or clause.opener == "instead" and previous.has.present) then
      previous.done, previous.reassures = nil, nil
    end
  end
end

return stance
