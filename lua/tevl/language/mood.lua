-- Works out whether each clause asserts anything: plans, offers, conditions and questions do not, and a clause may be
-- hedged or only restate the request. A mood spreads along its sentence, down a table's column and into a list.
local tables = require "tevl.tables"

---@class tevl.Clause
---@field mood? "plan"|"offer"|"if"|"whether"|"when" Absent in a plain statement.
---@field hedged? boolean
---@field restates? boolean It gives what was asked for or tried.
---@field frames_request? boolean A list after it gives what was asked for.
---@field reported? boolean It gives what a tool said.

local mood = {}

local OWN_MOODS = tables.set { "plan", "offer", "if", "whether", "when" }

-- The joints that each mood carries over.
local REACH = {
  plan = tables.set { "and", "<open>", "<close>", "<none>" },
  offer = tables.set { "and", "<open>", "<close>", "<none>", "<comma>", "<colon>" },
  ["if"] = tables.set { "and", "<open>", "<close>", "<none>", "<comma>" },
  whether = tables.set { "and", "<open>", "<none>" },
  when = {},
}
local HEDGE_REACH = tables.set { "and", "because", "<open>", "<none>", "<comma>", "<colon>" }
local FRAME_REACH = tables.set { "and", "<open>", "<comma>", "<colon>" }
local LIST_ITEMS = tables.set { "<item>", "<subitem>" }

local function has_predicate(clause)
  local has = clause.has
  return has.did or has.success or has.done or has.effect or has.perfect or has.have or has.report
end

---In "you may want your own alarm: mine failed", the advice ends where the account of what happened begins.
local function recounts(clause)
  local has = clause.has
  return not clause.opener and (has.didnt or has.denied or has.trouble and (has.perfect or has.earlier))
end

local function inherit(clause, previous)
  local joint = clause.joint
  local breaks_away = previous.mood == "whether" and clause.mood or previous.mood == "offer" and recounts(clause)
  if previous.mood and REACH[previous.mood][joint] and not breaks_away then
    clause.mood = previous.mood
  end
  if HEDGE_REACH[joint] and not (joint == "<comma>" and clause.has.success) then
    clause.hedged = clause.hedged or previous.hedged
  end
  if FRAME_REACH[joint] and (joint == "<colon>" or not has_predicate(clause)) then
    clause.restates = clause.restates or previous.restates
    clause.reported = clause.reported or previous.reported
  end
end

---A list takes on the frame of the line that introduces it: "Possible causes:", "I can:", "You asked for:".
local function inherit_from_lead(clause, lead)
  clause.mood = clause.mood or (lead.mood == "offer" or lead.mood == "if") and lead.mood or nil
  clause.hedged = clause.hedged or lead.hedged
  clause.restates = clause.restates or lead.frames_request
  clause.reported = clause.reported or lead.reported and lead.size <= 6
end

---In "it failed, shall I retry?" the question begins at its question word, or else with the last clause.
local function mark_question(clauses, last)
  local first = last
  for i = last - 1, 1, -1 do
    local clause = clauses[i]
    if clause.sentence ~= clauses[last].sentence then
      break
    elseif
      (clause.phrases[1] or {}).tag == "question" and not (clause.has["not"] or clause.has.didnt)
      or i == last - 1 and clauses[last].size == 1 and clauses[last].hedged
      or first == i + 1 and (REACH.plan[clauses[first].joint] or (clauses[first].phrases[1] or {}).tag == "or")
    then
      first = i
    end
  end
  for i = first, last do
    clauses[i].mood = clauses[i].mood == "if" and "if" or "offer"
  end
end

---Sets the mood of every clause.
---@param clauses tevl.Clause[]
function mood.mark(clauses)
  local leads, columns = {}, {}
  for i, clause in ipairs(clauses) do
    local has, line, previous = clause.has, clause.line, clauses[i - 1]
    clause.mood = OWN_MOODS[clause.opener] and clause.opener or nil
    clause.hedged, clause.restates, clause.reported = has.hedge, has.asked or has.tried, has.report
    if previous and previous.line ~= line then
      local introduces = previous.line.introduces or previous.line.kind == "<heading>" or previous.asks
      local lead = introduces and not LIST_ITEMS[previous.line.kind] and previous
      leads["<item>"] = LIST_ITEMS[line.kind] and (lead or leads["<item>"]) or nil
      if previous.line.kind ~= "<subitem>" then
        leads["<subitem>"] = previous.line.introduces and previous or leads["<item>"]
      end
    elseif previous and previous.sentence == clause.sentence then
      inherit(clause, previous)
    end
    local continues = previous and previous.sentence == clause.sentence and clause.opener == "when"
    clause.frames_request = continues and previous.frames_request
      or clause.restates and not (has.report or has.success or has.perfect or has.have)
    local lead = leads[line.kind]
    if lead and not (lead.asks and lead.line.kind == "<heading>") then
      inherit_from_lead(clause, lead)
    end
    if line.kind == "<header>" then
      clause.mood, columns[clause.column] = "if", clause.restates
    elseif line.kind == "<row>" then
      clause.restates = clause.restates or columns[clause.column]
    end
    if clause.asks then
      mark_question(clauses, i)
    end
  end
end

return mood
