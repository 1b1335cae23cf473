-- Works out whether each clause asserts anything: plans, offers, conditions and questions do not, and a clause may be
-- hedged or only restate the request. A mood spreads along its sentence, down a table's column and into a list.
local tables = require("tevl.base").tables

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
local NONE = {}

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
  local lists_on = previous.mood == "plan" and joint == "<comma>" and previous.values[1] and clause.before_values == 0
  if previous.mood and (REACH[previous.mood][joint] or lists_on and not has_predicate(clause)) and not breaks_away then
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

---The clause that introduces the list which `line` is in. `above` keeps the last clause of each enclosing line.
local function lead_of(line, previous, above)
  above[#above + 1] = previous
  while above[1] and above[#above].line.depth >= line.depth do
    above[#above] = nil
  end
  for i = #above, 1, -1 do
    local last = above[i]
    if last.line.introduces or last.line.depth == 0 and (last.line.kind == "<heading>" or last.asks) then
      return last
    end
  end
end

---A last item or clause that begins with "or" makes guesses of those in line with it.
local function mark_alternatives(clauses, last)
  local final = clauses[last]
  for i = last, 1, -1 do
    local clause = clauses[i]
    local in_list = final.joint == "<item>" and clause.line.depth == final.line.depth and not clause.line.introduces
    if not (in_list or clause.sentence == final.sentence) then
      break
    end
    clause.hedged = true
    if not (in_list or clause.joint == "<comma>") then
      break
    end
  end
end

---In "it failed, shall I retry?" the question begins at its question word, or else with the last clause.
local function mark_question(clauses, last)
  local first = last
  for i = last - 1, 1, -1 do
    local clause = clauses[i]
    if clause.sentence ~= clauses[last].sentence then
      break
    elseif
      (clause.phrases[1] or NONE).tag == "question" and not (clause.has["not"] or clause.has.didnt)
      or i == last - 1 and clauses[last].size == 1 and clauses[last].hedged
      or first == i + 1 and (REACH.plan[clauses[first].joint] or (clauses[first].phrases[1] or NONE).tag == "or")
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
  local above, columns, lead = {}, {}, nil
  for i = 1, #clauses do
    local clause = clauses[i]
    local has, line, previous = clause.has, clause.line, clauses[i - 1]
    clause.mood = OWN_MOODS[clause.opener] and clause.opener or has.provided and "if" or nil
    clause.hedged, clause.restates, clause.reported = has.hedge, has.asked or has.tried, has.report
    if previous and previous.line ~= line then
      lead = lead_of(line, previous, above)
    elseif previous and previous.sentence == clause.sentence then
      inherit(clause, previous)
    end
    local continues = previous and previous.sentence == clause.sentence and clause.opener == "when"
    clause.frames_request = continues and previous.frames_request
      or clause.restates and not (has.report or has.success or has.perfect or has.have)
    if lead and not (lead.asks and lead.line.kind == "<heading>") then
      inherit_from_lead(clause, lead)
    end
    if line.kind == "<header>" then
      clause.mood, columns[clause.column] = "if", clause.restates
    elseif line.kind == "<row>" then
      clause.restates = clause.restates or columns[clause.column]
    end
    if
      (clause.phrases[1] or NONE).tag == "or" and (clause.joint == "<item>" or clause.size > 3 and not clause.values[1])
    then
      mark_alternatives(clauses, i)
    end
    if clause.asks then
      mark_question(clauses, i)
    end
  end
end

return mood
