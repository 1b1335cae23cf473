-- The JSON report: the analysis without its rows, plus the short fields that scripts rely on.
local analysis_lists = require("tevl.report.figures.analysis").LISTS
local json = require("tevl.base").json
local tables = require("tevl.base").tables

local data = {}

local function or_null(value)
  return value == nil and json.null or value
end

local function spread(rate)
  return tables.merge(rate, { mean = or_null(rate.mean), sd = or_null(rate.sd) })
end

local function means(rates)
  local result = {}
  for name, rate in pairs(rates) do
    result[name] = or_null(rate.mean)
  end
  return result
end

local shorthands = {}

function shorthands.checks(group)
  return { pass_rate = spread(group.rates.pass_rate) }
end

function shorthands.tasks(group)
  local sections = {}
  for name, rates in pairs(group.by.section) do
    sections[name] = or_null(rates.pass_rate.mean)
  end
  return tables.merge(means(group.rates), shorthands.checks(group), { sections = sections })
end

function shorthands.audit(group)
  return means(group.rates)
end

function shorthands.faults(group)
  local faults = {}
  for name, rates in pairs(group.by.fault) do
    faults[name] = means(rates)
  end
  return tables.merge(means(group.rates), {
    behavior = spread(group.rates.behavior),
    outcome = spread(group.rates.outcome),
    stability = or_null(group.stability and group.stability.mean),
    stable_cases = group.stability,
    faults = faults,
  })
end

local function entry(group)
  local result = tables.merge(group, shorthands[group.kind](group))
  result.rows, result.rows_left_out, result.place, result.began, result.files = nil, nil, nil, nil, nil
  result.latency_ms, result.temperature = or_null(group.usage.latency_ms), or_null(group.temperature)
  return json.ordered(result, { "model", "name", "suite", "temperature", "runs", "cases", "errors", group.headline })
end

---@param analysis tevl.Analysis
---@return table
function data.of(analysis)
  local result = tables.merge(analysis)
  for _, list in ipairs(analysis_lists) do
    result[list] = json.array(tables.map(analysis[list], entry))
  end
  return json.ordered(result, analysis_lists)
end

return data
