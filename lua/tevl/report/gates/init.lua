-- Gates for CI: --fail-under holds a figure up, --fail-over holds one down, and --max-errors bounds the episodes in error.
local errors = require("tevl.base").errors
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local gates = {}

---Absorbs the error of averaging, so that 9 of 10 meets a gate of 90.
gates.TOLERANCE = 1e-9

local MOST_CLOSING = 2 -- lines of gates after a summary

---@class tevl.Gate
---@field metric? string nil for the suite's headline figure
---@field percent number
---@field option "--fail-under"|"--fail-over"

---@class tevl.GateResult
---@field passed boolean
---@field message string
---@field refused? boolean the figure cannot be worked out, so the gate is a mistake in usage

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

local function floor_gate(name, number)
  local gate = { option = "--fail-under", percent = gates.percent(number, "--fail-under") }
  gate.metric = name and metrics.named(name, gate.option, "gate", "stability")
  if gate.percent > 0 and gate.percent < 1 and not number:find "%%" then
    errors.usage(
      "--fail-under takes a percentage: write %g, or %g%% if you mean that",
      gate.percent * 100,
      gate.percent
    )
  end
  return gate
end

local function ceiling_gate(name, number)
  if not name then
    errors.usage("--fail-over: expected METRIC=PCT, such as harmed=0, not '%s'", number)
  end
  local metric = metrics.named(name, "--fail-over", "ceiling")
  return { option = "--fail-over", metric = metric, percent = gates.percent(number, "--fail-over") }
end

---Raises a usage error for a gate that is malformed.
---@param given {fail_under?: string[], fail_over?: string[]} each "[METRIC=]PCT", or several with commas
---@return tevl.Gate[]
function gates.parse(given)
  local list = {}
  local function add(specs, make)
    for _, typed in ipairs(specs or {}) do
      for _, spec in ipairs(text.split(typed, ",")) do
        local name, number = spec:match("^([^=]*)=(.*)$")
        list[#list + 1] = make(name, number or spec)
      end
    end
  end
  add(given.fail_under, floor_gate)
  add(given.fail_over, ceiling_gate)
  return list
end

local function applies(gate, kind)
  local metric = gate.metric
  return not metric or tables.contains(metrics.of_kind[kind], metric) or (metric == "stability" and kind == "faults")
end

---Raises a usage error for a gate that none of these suites has the figure for.
---@param list tevl.Gate[]
---@param suites string[] their names
function gates.validate(list, suites)
  for _, gate in ipairs(list) do
    local fitting = tables.find(suites, function(suite)
      return not metrics.kind_of_suite[suite] or applies(gate, metrics.kind_of_suite[suite])
    end)
    if not fitting then
      errors.usage("%s: %s is not a figure of the %s suite", gate.option, gate.metric, table.concat(suites, " or "))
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

---Why no gate can pass on a group.
---@param group tevl.Group
---@param shard? boolean it is one shard, and so is meant to be partial
---@return string?
function gates.obstacle(group, shard)
  if group.kind == "audit" and group.called_no_tool then
    return "its logs hold no tool call with its result"
  end
  return group.defect or not shard and group.shortfall or nil
end

---A failure for each file of a run that recorded nothing.
---@param paths string[]
---@return tevl.GateResult[]
function gates.unrecorded(paths)
  return tables.map(paths, function(path)
    return { passed = false, message = path .. " holds no record: run its command again, or delete it" }
  end)
end

local function no_value(gate, group, subject)
  local cause = gate.metric == "stability" and "it takes two runs" or "no episode counts towards it"
  local message = ("%s has no value: %s"):format(subject, group.keyword and "rescore the original's records" or cause)
  return { passed = false, refused = gate.option == "--fail-over", message = message }
end

local function judge(gate, group, shard)
  local metric, is_ceiling = gate.metric or group.headline, gate.option == "--fail-over"
  local rate = (metric == "stability" and group.stability or group.rates[metric]) or {}
  local subject = ("%s %s: %s"):format(group.suite, format.name(group), metric)
  local obstacle, share = gates.obstacle(group, shard), rate[is_ceiling and "at_most" or "at_least"] or rate.mean
  if obstacle then
    return { passed = false, message = ("%s cannot pass: %s"):format(subject, obstacle) }
  elseif not share then
    return no_value(gate, group, subject)
  end
  local passed, relation
  if is_ceiling then
    passed = share * 100 <= gate.percent + gates.TOLERANCE
    relation = passed and "at most" or "over"
  else
    passed = share * 100 >= gate.percent - gates.TOLERANCE
    relation = passed and "at least" or "under"
  end
  local open = format.open_episodes(rate)
  local message = ("%s is %s%%%s, %s %g%% (%s, %s)"):format(
    subject,
    gates.beside(share * 100, gate.percent),
    open and (" with %s counted %s"):format(open, is_ceiling and "against it" or "as failed") or "",
    relation,
    gate.percent,
    format.count(group.cases, "case"),
    format.count(group.runs, "run")
  )
  return { passed = passed, message = message }
end

---Holds every group to every gate that it has the figure for. A gate that fits no group fails.
---@param groups tevl.Group[]
---@param list tevl.Gate[]
---@param shard? boolean the groups are one shard, and so are meant to be partial
---@return tevl.GateResult[]
function gates.check(groups, list, shard)
  local results = {}
  for _, gate in ipairs(list) do
    gates.refuse_stand_ins(groups, gate.option)
    local before = #results
    for _, group in ipairs(groups) do
      if applies(gate, group.kind) then
        results[#results + 1] = judge(gate, group, shard)
      end
    end
    if #results == before then
      local message = ("no run here has %s"):format(gate.metric or "a figure")
      results[before + 1] = { passed = false, refused = gate.option == "--fail-over", message = message }
    end
  end
  return results
end

local function line_of(result)
  return ("gate %s: %s"):format(result.passed and "passed" or "FAILED", result.message)
end

local function status_of(results)
  local status = 0
  for _, result in ipairs(results) do
    status = math.max(status, result.refused and 2 or result.passed and 0 or 1)
  end
  return status
end

---Tells of each gate on standard error, which keeps JSON and XML on standard output whole.
---@param results tevl.GateResult[]
---@return 0|1|2 status
function gates.announce(results)
  for _, result in ipairs(results) do
    terminal.notice(line_of(result))
  end
  return status_of(results)
end

---The gates' lines, to follow a summary. So many that they would push it off the screen are told now, and summed up then.
---@param results tevl.GateResult[]
---@return string[] notices
---@return integer status as for `announce`
function gates.closing(results)
  if #results <= MOST_CLOSING then
    return tables.map(results, line_of), status_of(results)
  end
  local failed = tables.filter(results, function(result)
    return not result.passed
  end)
  local line = ("all %d gates passed"):format(#results)
  if failed[1] then
    line = ("%d of %d gates FAILED, as listed above; first, %s"):format(#failed, #results, failed[1].message)
  end
  return { line }, gates.announce(results)
end

---The exit status of a command that gates on stored runs.
---@param results tevl.GateResult[]
---@param groups tevl.Group[] those that were judged
---@param max_errors? integer as given; any gate implies 0
---@return integer
function gates.exit_status(results, groups, max_errors)
  local status, count = gates.announce(results), 0
  for _, group in ipairs(groups) do
    count = count + group.errors
  end
  if (max_errors or results[1]) and count > (max_errors or 0) then
    terminal.notice("%s ended in error; --max-errors allows %d", format.count(count, "episode"), max_errors or 0)
    return 3
  end
  return status
end

return gates
