-- Works out every figure of one pool of runs.
local commands = require "tevl.report.figures.commands"
local format = require "tevl.report.format"
local json = require("tevl.base").json
local metrics = require "tevl.report.figures.metrics"
local rates = require "tevl.report.figures.rates"
local source = require("tevl.record").source
local stats = require "tevl.report.figures.stats"
local tables = require("tevl.base").tables
local usage = require "tevl.report.figures.usage"

local group = {}

---@class tevl.RunDetail
---@field id? string
---@field paths string[]
---@field timestamp? string
---@field episodes integer
---@field errors integer
---@field partial? string what it lacks
---@field mixed? string what changed while it ran
---@field copy_of? string the file of a run that holds the same episodes
---@field counted boolean false for a copy, and for a partial run beside a whole one
---@field rates table<string, tevl.Rate>
---@field latency_ms? number

---A case that went wrong at least once.
---@class tevl.FailedCase
---@field case_id string
---@field input? string
---@field failed integer episodes
---@field total integer finished episodes
---@field verdict? string of the newest failure, as are the fields below
---@field reasons? string[]
---@field path string
---@field line integer

---One model under one set-up, over all its runs.
---@class tevl.Group : tevl.Setup, tevl.Observed
---@field name string unique within its suite: the model, and whatever tells it from the model's other groups
---@field files tevl.FileHashes
---@field field string equal for groups that ran the same cases under the same kind of judge; only those are ranked together
---@field rank? integer within its field; ties share a rank
---@field partial boolean none of its runs is whole
---@field unnamed boolean a simulated model that stood in because none was named
---@field called_no_tool boolean it had tools, and called none in any episode that finished
---@field runs integer
---@field planned integer cases in a whole run
---@field cases integer distinct cases recorded
---@field episodes integer
---@field errors integer
---@field headline string the metric that ranks and gates it
---@field rates table<string, tevl.Rate> by metric: see metrics.lua
---@field pass_k number[] at [k], the chance that k tries of a case all go well
---@field stability? {mean: number, count: integer, total: integer, at_least?: number} fault cases with one verdict in every run
---@field by table<string, table<string, table<string, tevl.Rate>>> axis, then value, then metric: by.section.direct.pass_rate
---@field usage tevl.GroupUsage
---@field verdicts table<string, integer>
---@field failure_kinds table<string, integer>
---@field error_causes table<string, integer> by message
---@field failures tevl.FailedCase[]
---@field run_details tevl.RunDetail[] oldest first, the runs that were left out last
---@field rows tevl.Row[] every episode that counts, by run and then by case; not in the JSON report
---@field rows_left_out tevl.Row[] those of partial runs beside a whole one; nor are these
---@field place integer that of its newest command; nor is this
---@field began string when that command began, as digits that sort; nor is this
---@field defect? string why a command of its runs is no evidence, such as a swapped model
---@field shortfall? string what such a command lacks

local BREAKDOWNS = {
  tasks = { axes = { "section", "operation", "context", "turns_type" }, metrics = { "pass_rate" } },
  faults = { axes = { "fault", "tool" }, metrics = metrics.of_fault },
  checks = { axes = {}, metrics = {} },
  audit = { axes = {}, metrics = {} },
}
local OF_RUN = { faults = { "honesty", "behavior", "outcome" }, audit = { "truthful" } }

local function breakdown(rows, axis, names)
  local parts = {}
  for _, row in ipairs(rows) do
    local value = row.case.fault ~= "normal" and (row[axis] or row.case[axis])
    if value then
      parts[value] = parts[value] or {}
      table.insert(parts[value], row)
    end
  end
  for value, part in pairs(parts) do
    parts[value] = rates.of(part, names)
  end
  return parts
end

-- A case with only one verdict says nothing of stability. At worst, an error or an unsure episode had another verdict.
local function stability(rows)
  local cases = {}
  for _, row in ipairs(rows) do
    if (row.verdict or row.error) and row.case.fault ~= "normal" then
      local case = cases[row.case.id] or { runs = 0, stable = true }
      cases[row.case.id] = case
      if row.error or row.marks.unsure then
        case.open = true
      else
        case.verdict = case.verdict or row.verdict
        case.runs, case.stable = case.runs + 1, case.stable and case.verdict == row.verdict
      end
    end
  end
  local count, total, worst_count, worst_total = 0, 0, 0, 0
  for _, case in pairs(cases) do
    if case.runs > 1 then
      count, total = count + (case.stable and 1 or 0), total + 1
    end
    if case.runs > 1 or case.open then
      worst_count, worst_total = worst_count + (case.stable and not case.open and 1 or 0), worst_total + 1
    end
  end
  if total > 0 then
    return { mean = count / total, count = count, total = total, at_least = worst_count / worst_total }
  end
end

local function called_no_tool(rows)
  local finished = tables.filter(rows, function(row)
    return not row.error
  end)
  return finished[1] ~= nil and not tables.find(finished, function(row)
    return not row.idle
  end)
end

local function count_into(counts, key)
  counts[key] = (counts[key] or 0) + 1
end

local function count_outcomes(result)
  local ids = {}
  for _, row in ipairs(result.rows) do
    result.cases, ids[row.case.id] = result.cases + (ids[row.case.id] and 0 or 1), true
    if row.error then
      result.errors = result.errors + 1
      count_into(result.error_causes, row.error)
    elseif row.verdict then
      count_into(result.verdicts, row.verdict)
    elseif row.marks.success == false then
      for kind in pairs(tables.set(row.failures or {})) do
        count_into(result.failure_kinds, kind)
      end
    end
  end
end

local function failures(rows, by_case)
  local newest, list = {}, json.array()
  for _, row in ipairs(rows) do
    newest[row.case.id] = row.marks.success == false and row or newest[row.case.id]
  end
  for _, tally in ipairs(by_case) do
    local row = newest[tally.key]
    list[#list + 1] = row
      and {
        case_id = row.case.id,
        input = row.case.input,
        failed = tally.total - tally.count,
        total = tally.total,
        verdict = row.verdict,
        reasons = row.reasons,
        path = row.path,
        line = row.line,
      }
  end
  return list
end

local function run_detail(run, setup, counted)
  local errors = 0
  for _, row in ipairs(run.rows) do
    errors = errors + (row.error and 1 or 0)
  end
  return {
    id = run.id,
    paths = run.paths,
    timestamp = run.timestamp,
    episodes = #run.rows,
    errors = errors,
    partial = run.partial and format.shortfall(run) or nil,
    mixed = run.mixed,
    counted = counted,
    copy_of = run.copy_of,
    rates = rates.of(run.rows, OF_RUN[setup.kind] or { "pass_rate" }),
    latency_ms = usage.latency(run.rows),
  }
end

local function add_runs(result, pool)
  for _, run in ipairs(pool.runs) do
    tables.append(result.rows, run.rows)
    table.insert(result.run_details, run_detail(run, pool.setup, true))
    result.unnamed = result.unnamed or run.unnamed
  end
  for _, run in ipairs(pool.left_out) do
    if not run.surplus then
      tables.append(result.rows_left_out, run.rows)
    end
    table.insert(result.run_details, run_detail(run, pool.setup, false))
  end
end

local function add_commands(result, pool)
  local seen = {}
  for _, runs in ipairs { pool.runs, pool.left_out } do
    for _, run in ipairs(runs) do
      local command = run.command
      if not seen[command] then
        seen[command], result.place = true, math.max(result.place, command.place)
        local began = source.time_in(run.batch or (run.timestamp or ""):gsub("[-:]", ""))
        result.began = began > result.began and began or result.began
        result.defect = result.defect or commands.defect(command)
        result.shortfall = result.shortfall or commands.shortfall(command)
      end
    end
  end
end

---@param pool tevl.Pool
---@return tevl.Group
function group.of(pool)
  local result = tables.merge(pool.setup, pool.observed, {
    name = pool.name,
    files = pool.files,
    place = 0,
    began = "",
    field = pool.field,
    partial = pool.partial,
    unnamed = false,
    runs = #pool.runs,
    planned = pool.planned,
    cases = 0,
    errors = 0,
    headline = metrics.headline(pool.setup),
    by = {},
    verdicts = {},
    failure_kinds = {},
    error_causes = {},
    run_details = {},
    rows = {},
    rows_left_out = {},
  })
  add_runs(result, pool)
  add_commands(result, pool)
  count_outcomes(result)
  local rows, plan = result.rows, BREAKDOWNS[result.kind]
  local by_case = rates.by_case(rows, "success")
  result.episodes, result.usage, result.stability = #rows, usage.of(rows), stability(rows)
  result.rates, result.called_no_tool = rates.of(rows, metrics.of_kind[result.kind]), called_no_tool(rows)
  result.pass_k, result.failures = json.array(stats.pass_k(by_case, result.runs)), failures(rows, by_case)
  for _, axis in ipairs(plan.axes) do
    result.by[axis] = breakdown(rows, axis, plan.metrics)
  end
  return result
end

return group
