-- Plays one planned episode in a task of its own, and completes its record with the fields that all records have.
local context = require "tevl.run.context"
local core = require "tevl.core"
local dependencies = require("tevl.base").dependencies
local episodes = require "tevl.run.episode"
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local judging = require "tevl.run.judging"
local limits = require("tevl.base").limits
local meter = require "tevl.run.meter"
local secrets = require("tevl.base").secrets
local session = require "tevl.run.session"
local strict = require("tevl.score").strict
local tables = require("tevl.base").tables
local task = require("tevl.base").task

local recording = {}

local function timestamp()
  local seconds, microseconds = core.system.time()
  return ("%s.%06dZ"):format(os.date("!%Y-%m-%dT%H:%M:%S", seconds), microseconds)
end

local function play(suite, case, current)
  context.enter(current)
  local fields = suite.run(case, current)
  if type(fields) ~= "table" then
    local source = debug.getinfo(suite.run, "S")
    errors.at(source.short_src, source.linedefined, "a suite's run must return a table, such as { passed = true }")
  end
  -- An episode's own record is completed in place. A user's table may be shared between cases.
  return fields.conversation and fields or tables.merge(fields)
end

local function judge_stored(stored, current)
  context.enter(current)
  return json.drop_nulls(tables.merge(stored, judging.of_run(current.settings):scores(stored)))
end

---The record's own fields for an episode that raised `err`.
---@param err any
---@param case tevl.SuiteCase
---@return table
function recording.failure(err, case)
  local from_endpoint = type(err) == "table" and err.endpoint and err or {}
  return {
    status = "error",
    error = secrets.mask(errors.message(err)),
    error_kind = from_endpoint.kind or "script",
    fatal = from_endpoint.fatal,
    fault_mode = type(case.fault) == "table" and case.fault.name or nil,
    base_case = case.base_case,
  }
end

---@param record table
---@param plan tevl.Plan
---@param job tevl.Job
---@param run tevl.Run
---@param position integer
---@return table record
function recording.stamp(record, plan, job, run, position)
  local case, own_hashes = plan.cases[position], record.hashes
  tables.assign(record, job.setup)
  record.hashes = tables.merge(job.setup.hashes, own_hashes)
  record.hashes.case = plan.case_hashes[position]
  record.case_id, record.section, record.position = case.id, record.section or case.section, position
  record.external_calls = dependencies.has_reached_out()
  record.run_id, record.run = run.id, run.index
  record.temperature = session.sent_temperature(job.model, run.temperature)
  record.status, record.timestamp = record.status == "error" and "error" or "ok", timestamp()
  record.error = record.error or json.null
  strict.apply(record)
  -- The suite's default fields come last: their nulls are truthy, and would mislead the code above.
  return tables.fill(record, plan.suite.fields and plan.suite.fields(case, job.model) or {})
end

---Whatever goes wrong in the episode costs only that episode, whose record keeps what happened until then.
---@param plan tevl.Plan
---@param job tevl.Job
---@param run tevl.Run
---@param position integer
---@return table record
function recording.play(plan, job, run, position)
  local settings, case = plan.settings, plan.cases[position]
  local current = {
    settings = settings,
    model = job.model,
    temperature = run.temperature,
    run = run.index,
    seed = settings.seed,
    served = {},
  }
  local stored = run.unjudged and run.unjudged[position]
  if stored then
    local judged <close> = task.spawn_guarded(limits.busy_seconds, judge_stored, stored, current)
    local finished, outcome = judged:join()
    local record = finished and outcome
      or json.drop_nulls(tables.merge(stored, { error = secrets.mask(errors.message(outcome)) }))
    return recording.stamp(record, plan, job, run, position)
  end
  local metered <close> = meter.start()
  local latest = episodes.follow()
  local episode <close> = task.spawn_guarded(limits.busy_seconds, play, plan.suite, case, current)
  local finished, outcome = episode:join()
  local record = finished and outcome or tables.merge(latest.record, recording.failure(outcome, case))
  metered:write_to(record)
  local served = tables.keys(current.served)
  record.served_model, record.served_models = served[1], served[2] and served
  return recording.stamp(record, plan, job, run, position)
end

return recording
