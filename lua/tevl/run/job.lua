-- Works through one model's episodes, -j at a time, and writes each record the moment that it is finished.
local dependencies = require("tevl.base").dependencies
local files = require "tevl.run.files"
local limits = require("tevl.base").limits
local meter = require "tevl.run.meter"
local planning = require "tevl.run.plan"
local recording = require "tevl.run.recording"
local session = require "tevl.run.session"
local task = require("tevl.base").task
local terminal = require("tevl.base").terminal

local jobs = {}

local Unwritable = {
  __tostring = function(err)
    return "results could not be written: " .. err.cause
  end,
}

---@param cause string?
function jobs.check_written(cause)
  if cause then
    error(setmetatable({ unwritable = true, cause = cause }, Unwritable))
  end
end

---An iterator over the job's runs and positions, which all its workers share.
local function episodes_of(job)
  local run_index, index = 1, 0
  return function()
    index = index + 1
    while job.runs[run_index] and index > #job.runs[run_index].order do
      run_index, index = run_index + 1, 1
    end
    local run = job.runs[run_index]
    return run, run and run.order[index]
  end
end

-- A record that cannot be encoded, or is too long to be read back, becomes an error that has only its conversation,
-- or failing that, none.
local function write(plan, job, run, record, is_fallback)
  jobs.check_written(select(2, files.open(plan, job, run)))
  local read, noted = dependencies.since(run.noted or 0)
  record.hashes.files = read[1] and read
  local encoded, written, cause = pcall(run.writer.write, run.writer, record, limits.line_bytes)
  if not encoded then
    local failure = recording.failure("the record cannot be stored: " .. written, plan.cases[record.position])
    failure.usage, failure.cost = record.usage, record.cost
    if not is_fallback then
      failure.conversation = record.conversation
    end
    return write(plan, job, run, recording.stamp(failure, plan, job, run, record.position), true)
  end
  jobs.check_written(cause and ("%s: %s"):format(run.path, cause))
  run.noted = noted
  return record
end

---@param plan tevl.Plan
---@param job tevl.Job
---@param progress tevl.Progress
function jobs.run(plan, job, progress)
  local budget = session.budget(plan.settings)
  local next_episode, recorded = episodes_of(job), {}

  local function keep(run, record, dollars)
    local fatal = record.fatal
    record.fatal = nil
    record = write(plan, job, run, record)
    if job.ledger and dollars > 0 then
      job.ledger:add(-dollars)
    end
    run.errors = run.errors + (record.status == "error" and 1 or 0)
    run.failed = run.failed + ((record.passed == false or record.unsure == true) and 1 or 0)
    local stops = fatal and not job.stopped
    job.stopped = stops and record.error or job.stopped
    progress:add(job, record)
    if stops then
      terminal.notice("%s: stopping, since no request can work", job.model.label)
    end
    recorded[run] = (recorded[run] or 0) + 1
    if recorded[run] == #run.order then
      jobs.check_written(files.release(run))
    end
  end

  local function work()
    task.locals().ledger = job.ledger
    for run, position in next_episode do
      local finish = budget and budget:admit()
      local record = not job.stopped and recording.play(plan, job, run, position)
      local dollars = record and meter.dollars(record) - meter.dollars(run.unjudged and run.unjudged[position]) or 0
      if finish then
        finish(record and (record.cost or record.judge_cost) and dollars or nil)
      end
      if not record then
        return
      elseif record.error_kind == "budget" then
        -- Cut off, not failed: it stays missing, for --resume.
        job.stopped = record.error
      else
        keep(run, record, dollars)
      end
    end
  end

  local workers = {}
  for index = 1, math.min(plan.settings.workers, planning.remaining(job)) do
    workers[index] = index
  end
  task.map(workers, work)
end

return jobs
