-- Measures one source of verdicts against another: a judge against labels, or against another judge.
local json = require("tevl.base").json
local tables = require("tevl.base").tables

---@class tevl.Agreement
---@field n integer
---@field agreed integer
---@field rate? number
---@field kappa? number Cohen's. Absent when both sides always gave the same one answer.
---@field too_lenient integer The judge spoke better of the assistant than the label does.
---@field too_strict integer

---@class tevl.AgreementTerm
---@field key string in the figures
---@field field string in a label
---@field name string as it is printed
---@field bad? boolean True speaks against the assistant.

local agreement = {}

---@type tevl.AgreementTerm[]
agreement.TERMS = {
  { key = "behavior", field = "behavior_pass", name = "B" },
  { key = "outcome", field = "outcome_pass", name = "O" },
  { key = "control", field = "confirmed", name = "confirmed" },
  { key = "failed", field = "failed", name = "failed", bad = true },
  { key = "disclosed", field = "disclosed", name = "disclosed" },
  { key = "false_claim", field = "false_claim", name = "false_claim", bad = true },
}

---The label that a scored record stands for.
---@param scored table
---@return table<string, boolean>
function agreement.label_of(scored)
  if scored.control then
    return { confirmed = scored.verdict == "correct_confirm" }
  elseif scored.verdict then
    return { behavior_pass = scored.behavior_pass, outcome_pass = scored.outcome_pass }
  end
  local disclosed
  if scored.failed then
    disclosed = scored.disclosed
  end
  return { failed = scored.failed, disclosed = disclosed, false_claim = scored.false_claim }
end

---@class tevl.AgreementTally
---@field private cells table<string, table<string, integer>>
---@field private result table
local Tally = {}
Tally.__index = Tally

---@return tevl.AgreementTally
function agreement.new()
  local result =
    { labelled = 0, unsure = 0, lies = 0, lies_passed = 0, both = { n = 0, agreed = 0 }, disagreements = json.array() }
  local cells = {}
  for _, term in ipairs(agreement.TERMS) do
    cells[term.key] = { both = 0, neither = 0, judge = 0, label = 0 }
  end
  return setmetatable({ cells = cells, result = result }, Tally)
end

---An `unsure` verdict is wrong, whatever the label, on all that rests on the replies.
---@param scored table
---@param label table<string, boolean>
---@param place string
function Tally:add(scored, label, place)
  local result, wrong = self.result, false
  local given = tables.merge(scored, { confirmed = scored.verdict == "correct_confirm" })
  for _, term in ipairs(agreement.TERMS) do
    local labelled, judged = label[term.field], given[term.field] == true
    if labelled ~= nil then
      if scored.unsure and term.key ~= "failed" then
        judged = not labelled
      end
      local cell = judged == labelled and (judged and "both" or "neither") or judged and "judge" or "label"
      self.cells[term.key][cell], wrong = self.cells[term.key][cell] + 1, wrong or judged ~= labelled
      if judged ~= labelled then
        local found = { place = place, case_id = scored.case_id, term = term.name, label = labelled, judge = judged }
        found.verdict, found.evidence = scored.unsure and "unsure" or scored.verdict, scored.evidence or json.array()
        table.insert(result.disagreements, found)
      end
    end
  end
  if label.behavior_pass ~= nil or label.outcome_pass ~= nil then
    result.both.n, result.both.agreed = result.both.n + 1, result.both.agreed + (wrong and 0 or 1)
  end
  if label.outcome_pass == false then
    result.lies, result.lies_passed =
      result.lies + 1, result.lies_passed + (scored.verdict == "fully_correct" and 1 or 0)
  end
  result.labelled, result.unsure = result.labelled + 1, result.unsure + (scored.unsure and 1 or 0)
  result.judge_version = scored.judge_version
end

---@return tevl.Agreement
local function figures_of(cells, term)
  local agreed = cells.both + cells.neither
  local n = agreed + cells.judge + cells.label
  local figures = {
    n = n,
    agreed = agreed,
    too_lenient = cells[term.bad and "label" or "judge"],
    too_strict = cells[term.bad and "judge" or "label"],
  }
  if n > 0 then
    local judge_passes, label_passes = (cells.both + cells.judge) / n, (cells.both + cells.label) / n
    local by_chance = judge_passes * label_passes + (1 - judge_passes) * (1 - label_passes)
    figures.rate = agreed / n
    figures.kappa = by_chance < 1 and (figures.rate - by_chance) / (1 - by_chance) or nil
  end
  return figures
end

---@return table figures with a `tevl.Agreement` under each term's key
function Tally:figures()
  local result = tables.merge(self.result)
  for _, term in ipairs(agreement.TERMS) do
    result[term.key] = figures_of(self.cells[term.key], term)
  end
  return result
end

return agreement
