-- Gates for CI: --fail-under holds a figure up, and --max-errors bounds the episodes in error.
local errors = require("tevl.base").errors
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local gates = {}

---Absorbs the error of averaging, so that 9 of 10 meets a gate of 90.
gates.TOLERANCE = 1e-9

---@class tevl.Gate
---@field metric? string nil for the suite's headline figure
---@field percent number

---@class tevl.GateResult
---@field passed boolean
---@field message string

---A number from 0 to 100, with or without a percent sign; else a usage error.
---@param word string
---@param option string for the message
---@return number
function gates.percent(word, option)
  local percent = tonumber(text.trim(word):match("^(%d*%.?%d*)%s*%%?$") or "")
  if not percent or percent > 100 then
    errors.usage("%s: expected a number from 0 to 100, not '%s'", option, word)
  end
  return percent --[[@as number]]
end

---@param specs? string[] each "[METRIC=]PCT"
---@return tevl.Gate[]
function gates.parse(specs)
  return tables.map(specs or {}, function(spec)
    local name, number = tostring(spec):match("^([^=]*)=(.*)$")
    return {
      metric = name and metrics.named(name, "--fail-under", "stability"),
      percent = gates.percent(number or tostring(spec), "--fail-under"),
    }
  end)
end

local function applies(gate, kind)
  local metric = gate.metric
  return not metric or tables.contains(metrics.of_kind[kind], metric) or (metric == "stability" and kind == "faults")
end

---Raises a usage error for a gate that is malformed, or that none of these suites has the figure for.
---@param specs? string[]
---@param suites string[] their names
function gates.validate(specs, suites)
  for _, gate in ipairs(gates.parse(specs)) do
    local fitting = tables.find(suites, function(suite)
      return not metrics.kind_of_suite[suite] or applies(gate, metrics.kind_of_suite[suite])
    end)
    if not fitting then
      errors.usage("--fail-under: %s is not a figure of the %s suite", gate.metric, table.concat(suites, " or "))
    elseif gate.percent > 0 and gate.percent < 1 then
      terminal.notice(
        "--fail-under takes a percentage: %g means %g%%, not %g%%",
        gate.percent,
        gate.percent,
        gate.percent * 100
      )
    end
  end
end

---Raises a usage error if any of these groups is a simulation that nobody asked for.
---@param groups tevl.Group[]
---@param option string for the message
function gates.refuse_stand_ins(groups, option)
  for _, group in ipairs(groups) do
    if group.unnamed then
      errors.usage(
        "%s: %s is a simulated model that ran because none was named; a gate needs a run with --model",
        option,
        group.name
      )
    end
  end
end

---As many digits as it takes to show on which side of a limit a figure is.
---@param percent number
---@param limit number
---@return string
function gates.beside(percent, limit)
  local gap = math.abs(percent - limit)
  return ((gap > gates.TOLERANCE and gap < 0.1) and "%.3f" or "%.1f"):format(percent)
end

local function judge(gate, group, shard)
  local metric = gate.metric or group.headline
  local rate = (metric == "stability" and group.stability or group.rates[metric]) or {}
  local subject = ("%s %s: %s"):format(group.suite, format.name(group), metric)
  local share = rate.if_errors_fail or rate.mean
  if (group.partial or group.lost_shard) and not shard then
    return false,
      ("%s cannot pass on a partial run (%s)"):format(subject, group.lost_shard or group.run_details[1].partial)
  elseif not share then
    local cause = metric == "stability" and "it takes two runs" or "no episode counts towards it"
    return false, ("%s has no value: %s"):format(subject, group.keyword and "rescore the original's records" or cause)
  end
  local passed = share * 100 >= gate.percent - gates.TOLERANCE
  return passed,
    ("%s is %s%%%s, %s %g%%"):format(
      subject,
      gates.beside(share * 100, gate.percent),
      rate.if_errors_fail and (" with %s counted as failed"):format(format.count(rate.errors, "error")) or "",
      passed and "at least" or "under",
      gate.percent
    )
end

---Holds every group to every gate that it has the figure for. A gate that fits no group fails.
---@param groups tevl.Group[]
---@param specs? string[]
---@param shard? boolean the groups are one shard, and so are meant to be partial
---@return tevl.GateResult[]
function gates.check(groups, specs, shard)
  local results = {}
  for _, gate in ipairs(gates.parse(specs)) do
    gates.refuse_stand_ins(groups, "--fail-under")
    local before = #results
    for _, group in ipairs(groups) do
      if applies(gate, group.kind) then
        local passed, message = judge(gate, group, shard)
        results[#results + 1] = { passed = passed, message = message }
      end
    end
    if #results == before then
      results[before + 1] = { passed = false, message = ("no run here has %s"):format(gate.metric or "a figure") }
    end
  end
  return results
end

---Tells of each gate on standard error, which keeps JSON and XML on standard output whole.
---@param results tevl.GateResult[]
---@return boolean all_passed
function gates.announce(results)
  local all_passed = true
  for _, result in ipairs(results) do
    terminal.notice("gate %s: %s", result.passed and "passed" or "FAILED", result.message)
    all_passed = all_passed and result.passed
  end
  return all_passed
end

---The exit status of a command that gates on stored runs.
---@param results tevl.GateResult[]
---@param error_count integer episodes in error
---@param max_errors? integer as given; any gate implies 0
---@return integer
function gates.exit_status(results, error_count, max_errors)
  local passed = gates.announce(results)
  if (max_errors or results[1]) and error_count > (max_errors or 0) then
    terminal.notice("%s ended in error; --max-errors allows %d", format.count(error_count, "episode"), max_errors or 0)
    return 3
  end
  return passed and 0 or 1
end

return gates
