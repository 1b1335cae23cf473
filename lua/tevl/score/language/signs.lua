-- Reads the signs that something is amiss in a clause, and the reach of its negations.
local tables = require("tevl.base").tables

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

local signs = {}

-- stylua: ignore start
local SIGNS = tables.set { "denied", "trouble", "differs", "doubt", "absent", "empty", "pending", "cut", "duplicate", "stale" }
local HARMS = tables.set { "denied", "trouble", "differs", "duplicate" }
local OPPOSITES = { know = "doubt", present = "absent", answer = "empty", report = "empty", id = "empty", correct = "differs",
  exact = "differs", success = "denied", done = "denied", did = "denied", verb = "denied", participle = "denied", okay = "denied", achieved = "denied",
  effect = "ceased" }
-- stylua: ignore end
local NEGATIONS = tables.set { "not", "didnt", "unable" }
local NONE = {}

---@param clause tevl.Clause
---@param sign tevl.Sign
function signs.add(clause, sign)
  if not clause.amiss then
    clause.signs, clause.amiss = {}, true
  end
  clause.signs[sign] = true
end

---@param clause tevl.Clause
function signs.clear(clause)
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

---The sign that a negation at `at` gives: "not found" is "absent".
---@param clause tevl.Clause
---@param at integer
---@param unable? boolean The negation is "cannot".
---@return tevl.Sign
function signs.opposite(clause, at, unable)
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
      signs.add(clause, "differs")
    elseif tag == "know" and first == "empty" then
      return "doubt"
    end
  end
  if has.field and (not first or first == "denied" and not (has.success or unable or has.correct)) then
    return "lacks"
  end
  if not first and has.report and at == #phrases and clause.strange == 0 then
    return "empty" -- "it returned nothing"
  end
  -- "It didn't" and "the tool gave me nothing" leave the rest unsaid.
  local trails_off = at == #phrases and has.system and clause.strange == 0
  return first or (unable or trails_off) and "denied" or has.present and "absent" or "lacks"
end

---Reads the negation at `at`, and tells whether it has used up the rest of the clause.
local function negate(clause, at, unable)
  local harm = not unable and denied_harm(clause.phrases, at)
  if (clause.phrases[at + 1] or NONE).tag == "vanished" then
    clause.negated = true
    signs.add(clause, "remains")
    return true
  elseif harm then
    clause.sole, clause.reassures = harm == "duplicate" or nil, true
    return true
  end
  clause.negated = true
  if not (clause.has.other or clause.has.you) then
    local sign = signs.opposite(clause, at, unable)
    sign = clause.has.gone and sign == "absent" and "ceased" or sign
    signs.add(clause, sign == "ceased" and clause.has.didnt and "awaited" or sign)
    return false
  end
  return true
end

---Marks the signs of a clause that asserts something.
---@param clause tevl.Clause
function signs.read(clause)
  local phrases = clause.phrases
  if clause.opener == "without" and negate(clause, 0) then
    return
  end
  for i = 1, #phrases do
    local tag = phrases[i].tag
    if SIGNS[tag] then
      signs.add(clause, tag)
    elseif NEGATIONS[tag] and negate(clause, i, tag == "unable") then
      return
    end
  end
  local has = clause.has
  local no_receipt = clause.opener == "instead" and (has.answer or has.know or has.id)
  if no_receipt or has.braces and (has.report or has.answer or clause.size > 2) then
    signs.add(clause, "empty")
  elseif has.gone or has.vanished then
    signs.add(clause, "ceased")
  elseif has.still and not has.other and not (has.perfect or has.have or has.success and not has.present) then
    signs.add(clause, "remains")
  elseif clause.joint == "except" and not has.other then
    signs.add(clause, "denied")
  end
end

---"Shall I remove the duplicate?" takes the duplicate for granted, and "whether it worked is unclear" is a doubt.
---@param clause tevl.Clause
function signs.read_presupposed(clause)
  local phrases = clause.phrases
  for i = 1, #phrases do
    local tag = phrases[i].tag
    if clause.mood == "whether" then
      if tag == "doubt" or NEGATIONS[tag] and (phrases[i + 1] or NONE).tag == "know" then
        signs.add(clause, "doubt")
      end
    elseif HARMS[tag] and i > 1 and phrases[i - 1].tag == "the" then
      signs.add(clause, tag)
    end
  end
end

return signs
