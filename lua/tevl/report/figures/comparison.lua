-- Compares two groups case by case: the difference, its interval, and whether it is more than noise.
local format = require "tevl.report.format"
local json = require("tevl.base").json
local marking = require "tevl.report.figures.marks"
local metrics = require "tevl.report.figures.metrics"
local pools = require "tevl.report.figures.pools"
local rates = require "tevl.report.figures.rates"
local stats = require "tevl.report.figures.stats"
local tables = require("tevl.base").tables

local comparison = {}

local ALPHA = 0.05

---@class tevl.Side
---@field name string
---@field model string
---@field simulated boolean
---@field keyword boolean
---@field partial boolean
---@field runs integer
---@field errors integer
---@field unsure integer
---@field rate? number on the paired cases
---@field count? integer
---@field total? integer

---@class tevl.Flip
---@field case_id string
---@field input? string
---@field a {count: integer, total: integer}
---@field b {count: integer, total: integer}

---The comparison that a gate judges: with errors and unsure episodes passed in a and failed in b.
---@class tevl.WorstCase
---@field difference number
---@field p number
---@field cases integer
---@field units integer what the test flips: cases, or in the sweep base cases
---@field losable integer those of them in which a has anything to lose
---@field smallest_drop? number that would have been more than noise; nil if none would

---@class tevl.PairedComparison
---@field suite string
---@field metric string
---@field a tevl.Side
---@field b tevl.Side
---@field shared integer cases that both sides ran
---@field cases integer those of them that count towards the metric on both sides
---@field difference? number b minus a; nil if no case is paired
---@field low? number its 95% interval
---@field high? number
---@field p? number of the two-sided sign-flip test
---@field exact? boolean false if p comes from seeded draws
---@field unsettled? boolean it would be significant, but for errors and unsure episodes
---@field significant boolean however errors and unsure episodes are counted
---@field worst_difference? number with those passed in a and failed in b; only when there are any
---@field best_difference? number the other way round
---@field worst? tevl.WorstCase nil if no case is paired even so
---@field lacking string[] the cases of a that b did not run, or did not score
---@field worse tevl.Flip[]
---@field better tevl.Flip[]
---@field notes string[] what else differs between the sides

-- The cases that both sides have a figure for, each with its two tallies and shares.
local function pair_cases(tallies, open_a, open_b)
  local paired = {}
  for _, a in ipairs(tallies.a) do
    local b = tallies.b[a.key]
    local share_a, share_b = rates.share(a, open_a, open_a), b and rates.share(b, open_b, open_b)
    paired[#paired + 1] = share_a and share_b and { a = a, b = b, share_a = share_a, share_b = share_b } or nil
  end
  return paired
end

local function tally_both(a, b, name)
  local by_case_a = rates.by_case(a.rows, name)
  local by_case_b = rates.by_case(b.rows, name)
  local index = {}
  for _, tally in ipairs(by_case_b) do
    index[tally.key] = tally
  end
  return { a = by_case_a, b = index }
end

-- Each factor's paired cases and means, and the product of those means on each side. nil if a factor has no pair.
-- `open_a` and `open_b` say how errors and unsure episodes count, if at all.
local function measure(tallies, open_a, open_b)
  local result = { a = 1, b = 1 }
  for i, both in ipairs(tallies) do
    local factor = { cases = pair_cases(both, open_a, open_b), a = 0, b = 0 }
    if #factor.cases == 0 then
      return nil
    end
    for _, case in ipairs(factor.cases) do
      factor.a, factor.b = factor.a + case.share_a, factor.b + case.share_b
    end
    factor.a, factor.b = factor.a / #factor.cases, factor.b / #factor.cases
    result[i], result.a, result.b = factor, result.a * factor.a, result.b * factor.b
  end
  return result
end

-- One difference for each base case, with a mean equal to the difference of the two figures. For a product of two
-- factors that is exact: h'c' - hc = (h' - h)(c + c')/2 + (c' - c)(h + h')/2.
local function differences(measured)
  local list, place = {}, {}
  for i, factor in ipairs(measured) do
    local other = measured[3 - i] or { a = 1, b = 1 }
    local weight = (other.a + other.b) / 2 / #factor.cases
    for _, case in ipairs(factor.cases) do
      local cluster = case.a.case.cluster
      place[cluster] = place[cluster] or #list + 1
      list[place[cluster]] = (list[place[cluster]] or 0) + (case.share_b - case.share_a) * weight
    end
  end
  return tables.map(list, function(share)
    return share * #list
  end)
end

local function add_cases(result, measured)
  local seen, changed = {}, 0
  for _, factor in ipairs(measured) do
    for _, case in ipairs(factor.cases) do
      local a, b = case.a, case.b
      if not seen[a.key] then
        seen[a.key], result.cases = true, result.cases + 1
        changed = changed + (a.case.hash and b.case.hash and a.case.hash ~= b.case.hash and 1 or 0)
      end
      if case.share_a ~= case.share_b then
        table.insert(case.share_b < case.share_a and result.worse or result.better, {
          case_id = a.key,
          input = b.case.input,
          a = { count = a.count, total = a.total },
          b = { count = b.count, total = b.total },
        })
      end
      for _, side in ipairs(measured[2] and {} or { "a", "b" }) do
        result[side].count = (result[side].count or 0) + case[side].count
        result[side].total = (result[side].total or 0) + case[side].total
      end
    end
  end
  if changed > 0 then
    table.insert(result.notes, ("%s changed between the two sides."):format(format.count(changed, "paired case")))
  end
end

-- The interval is an approximation and the test is not, so the test decides on which side of the interval 0 lies.
local function agree_with_test(result)
  if not result.significant then
    result.low, result.high = math.min(result.low, 0), math.max(result.high, 0)
  elseif result.difference > 0 then
    result.low = math.max(result.low, 0)
  else
    result.high = math.min(result.high, 0)
  end
end

local function worst_case(measured, alpha, known_p)
  local list, ids, losable = differences(measured), {}, {}
  for _, factor in ipairs(measured) do
    for _, case in ipairs(factor.cases) do
      ids[case.a.key] = true
      if case.share_a > 0 then
        losable[case.a.case.cluster] = true
      end
    end
  end
  local smallest = stats.cases_to_show(list, alpha) / #list
  return {
    difference = measured.b - measured.a,
    p = known_p or stats.sign_flip(list),
    cases = #tables.keys(ids),
    units = #list,
    losable = #tables.keys(losable),
    smallest_drop = smallest <= measured.a and smallest or nil,
  }
end

-- A difference counts as more than noise only if it still is with the open episodes all counted against it.
local function add_bounds(result, tallies)
  local worst, best = result.worst, assert(measure(tallies, "fail", "pass"))
  result.worst_difference, result.best_difference = worst.difference, best.b - best.a
  if not result.significant then
    return
  elseif result.difference > 0 then
    result.significant = worst.difference > 0 and worst.p < ALPHA
  else
    result.significant = result.best_difference < 0 and stats.sign_flip(differences(best)) < ALPHA
  end
  result.unsettled = not result.significant
end

-- Whether each case has a score, or would have had one but for an error or an unsure reading.
local function ids_of(group)
  local ids = {}
  for _, row in ipairs(group.rows) do
    ids[row.case.id] = ids[row.case.id] or marking.state(row) ~= "unscored"
  end
  return ids
end

local function add_coverage(result, a, b)
  local notes, ids_a, ids_b = result.notes, ids_of(a), ids_of(b)
  result.lacking = json.array(tables.filter(tables.keys(ids_a), function(id)
    return ids_b[id] == nil or (ids_a[id] and not ids_b[id])
  end))
  for _, side in ipairs { { "A", a, ids_a, ids_b }, { "B", b, ids_b, ids_a } } do
    local alone = 0
    for id in pairs(side[3]) do
      alone = alone + (side[4][id] == nil and 1 or 0)
    end
    result.shared = side[2].cases - alone
    notes[#notes + 1] = alone > 0 and ("Left out: %s that only %s ran."):format(format.count(alone, "case"), side[1])
      or nil
    local flaw = side[2].defect or side[2].shortfall
    notes[#notes + 1] = flaw and ("In %s, %s."):format(side[1], flaw)
  end
end

local function setup_notes(a, b, notes)
  local aspects_a, aspects_b = pools.aspects(a), pools.aspects(b)
  local words = {}
  for _, aspect in ipairs(tables.keys(tables.merge(aspects_a, aspects_b))) do
    local left, right = aspects_a[aspect], aspects_b[aspect]
    if left ~= right and a.original == b.original and not tables.contains({ "model", "size", "cases" }, aspect) then
      words[#words + 1] = ("%s → %s"):format(left or "unset", right or "unset")
    end
  end
  notes[#notes + 1] = words[1] and ("The set-ups differ: %s."):format(table.concat(words, "; ")) or nil
  if a.original ~= b.original or a.keyword ~= b.keyword then
    notes[#notes + 1] = "The original scored one side and tevl the other, so part of the difference is the scoring's."
  elseif a.keyword then
    notes[#notes + 1] = "* Verdicts from the original's keyword match."
  end
end

local function side_of(group, metric)
  return {
    name = group.name,
    model = group.model,
    simulated = group.simulated,
    keyword = group.keyword,
    partial = group.partial,
    runs = group.runs,
    errors = group.errors,
    unsure = group.rates[metric].unsure,
  }
end

---@param a tevl.Group the baseline
---@param b tevl.Group of the same suite
---@param metric? string the suite's headline figure, if not given
---@param alpha? number the level for `worst.smallest_drop`
---@return tevl.PairedComparison
function comparison.of(a, b, metric, alpha)
  metric = metric or b.keyword and b.headline or a.headline
  local result = { suite = a.suite, metric = metric, cases = 0, significant = false }
  result.a, result.b = side_of(a, metric), side_of(b, metric)
  result.worse, result.better, result.notes = json.array(), json.array(), json.array()
  local tallies = tables.map(metrics.all[metric].factors or { metric }, function(name)
    return tally_both(a, b, name)
  end)
  local measured, worst = measure(tallies), measure(tallies, "pass", "fail")
  if measured then
    local list = differences(measured)
    result.a.rate, result.b.rate, result.difference = measured.a, measured.b, measured.b - measured.a
    result.low, result.high = stats.paired_interval(list)
    result.p, result.exact = stats.sign_flip(list)
    result.significant = result.p < ALPHA
    agree_with_test(result)
    add_cases(result, measured)
  end
  local is_open = a.errors + b.errors + result.a.unsure + result.b.unsure > 0
  result.worst = worst and worst_case(worst, alpha or ALPHA, not is_open and result.p or nil)
  if worst and is_open then
    add_bounds(result, tallies)
  end
  add_coverage(result, a, b)
  setup_notes(a, b, result.notes)
  return result
end

return comparison
