-- Tallies how often the judge agrees with a label, and Cohen's kappa.

---@class tevl.Agreement
---@field n integer
---@field agreed integer
---@field rate? number
---@field kappa? number Absent when both sides always gave the same one answer.
---@field too_lenient integer The judge passed what the label fails.
---@field too_strict integer The judge failed what the label passes.

local agreement = {}

---@return { both: integer, neither: integer, judge: integer, label: integer } # Counts by who gave a pass.
function agreement.new()
  return { both = 0, neither = 0, judge = 0, label = 0 }
end

---@param tally table
---@param judged boolean
---@param labelled boolean
function agreement.add(tally, judged, labelled)
  local cell = judged == labelled and (judged and "both" or "neither") or judged and "judge" or "label"
  tally[cell] = tally[cell] + 1
end

---@param tally table
---@return tevl.Agreement
function agreement.of(tally)
  local agreed = tally.both + tally.neither
  local n = agreed + tally.judge + tally.label
  local figures = { n = n, agreed = agreed, too_lenient = tally.judge, too_strict = tally.label }
  if n > 0 then
    local judge_passes, label_passes = (tally.both + tally.judge) / n, (tally.both + tally.label) / n
    local by_chance = judge_passes * label_passes + (1 - judge_passes) * (1 - label_passes)
    figures.rate = agreed / n
    figures.kappa = by_chance < 1 and (figures.rate - by_chance) / (1 - by_chance) or nil
  end
  return figures
end

return agreement
