-- All that the page shows but transcripts. Figures are worked out and worded here, so they match the other reports.
local analyse = require "tevl.report.figures.analysis"
local caveats = require "tevl.report.sections.caveats"
local common = require "tevl.report.sections.common"
local costs = require "tevl.report.sections.costs"
local document = require "tevl.report.formats.document"
local format = require "tevl.report.format"
local json = require("tevl.base").json
local matrix = require "tevl.report.formats.html.matrix"
local metrics = require "tevl.report.figures.metrics"
local pools = require "tevl.report.figures.pools"
local source = require("tevl.record").source
local tables = require("tevl.base").tables

local summary = {}

local MAX_PROBLEMS = 20

local function figure(rate, digits)
  local cell = format.cell(rate, { interval = true, digits = digits })
  return cell
    and {
      mean = rate.mean,
      low = rate.low,
      high = rate.high,
      errors = rate.errors,
      unsure = rate.unsure,
      text = cell.text,
      count = rate.mean and rate.total and ("%d/%d"):format(rate.count, rate.total),
      interval = cell.below,
      sd = rate.sd and format.percent(rate.sd, 1):sub(1, -2),
    }
end

local function map_values(map, convert)
  local result = {}
  for key, value in pairs(map) do
    result[key] = convert(value)
  end
  return result
end

local function figures(rates)
  return map_values(rates, figure)
end

local function view_of_group(group)
  return {
    name = group.name,
    model = group.model,
    rank = group.rank,
    field = group.field,
    simulated = group.simulated,
    partial = group.partial,
    keyword = group.keyword,
    runs = group.runs,
    cases = group.cases,
    episodes = group.episodes,
    errors = group.errors,
    headline = group.headline,
    score = figure(group.rates[group.headline], 1),
    rates = figures(group.rates),
    by = map_values(group.by, function(values)
      return map_values(values, figures)
    end),
    pass_k = json.array(tables.map(group.pass_k, function(share)
      return format.cell({ mean = share, errors = 0, cases = 0 }).text
    end)),
    latency = format.duration(group.usage.latency_p50_ms),
  }
end

local function setups(doc, groups)
  local aspects = common.keys(groups, pools.aspects)
  common.matrix(doc, groups, "Set-up", aspects, function(group, aspect)
    return pools.aspects(group)[aspect]
  end)
end

local function stability(group)
  return group.stability and format.cell(tables.merge(group.stability, { errors = 0 }))
end

local function details(groups)
  local doc = document.new()
  common.measures(doc, groups, "Measure, with 95% interval", metrics.of_kind[groups[1].kind], { interval = true })
  common.matrix(doc, groups, "Stability", { "One verdict in every run" }, stability)
  common.counts(doc, groups, "Verdict", "verdicts")
  common.counts(doc, groups, "Kind of failure", "failure_kinds")
  costs.usage(doc, groups)
  setups(doc, groups)
  costs.runs(doc, groups)
  return json.array(doc.blocks)
end

local function view_of_suite(groups, analysis, episodes)
  local name, suspects = groups[1].suite, json.array()
  for _, case in ipairs(analysis.suspects) do
    suspects[#suspects + 1] = case.suite == name and case.case_id or nil
  end
  return tables.merge(matrix.of(groups, episodes), {
    name = name,
    kind = groups[1].kind,
    groups = tables.map(groups, view_of_group),
    suspects = suspects,
    caveats = json.array(caveats(groups)),
    details = details(groups),
  })
end

local function period(groups)
  local days = {}
  for _, group in ipairs(groups) do
    for _, run in ipairs(group.run_details) do
      days[#days + 1] = run.counted and run.timestamp and run.timestamp:match "^%d%d%d%d%-%d%d%-%d%d" or nil
    end
  end
  table.sort(days)
  return days[1] == days[#days] and days[1] or days[1] and days[1] .. " to " .. days[#days]
end

---@param analysis tevl.Analysis
---@return table data for the page's scripts
---@return tevl.Row[] episodes in the order of the numbers that the data gives them
function summary.of(analysis)
  local groups, episodes, problems = analyse.groups(analysis), {}, analysis.problems
  local data = {
    period = period(groups),
    metrics = metrics.all,
    method = common.METHOD,
    suites = json.array(tables.map(analyse.by_suite(groups), function(suite)
      return view_of_suite(suite, analysis, episodes)
    end)),
    pairs = json.array(tables.map(analysis.rankings, function(ranking)
      return { positive = ranking.positive.name, faults = ranking.faults.name, suite = ranking.faults.suite }
    end)),
    simulated_left_out = analysis.simulated_left_out,
    newest_only = common.newest_only(analysis),
    problem_count = #problems,
    problems = json.array(tables.map(table.move(problems, 1, MAX_PROBLEMS, 1, {}), source.describe)),
  }
  return data, episodes
end

return summary
