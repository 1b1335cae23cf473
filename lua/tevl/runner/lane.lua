-- Works through one model's episodes, -j at a time, and writes each record the moment that it is finished.
local files = require "tevl.runner.files"
local planning = require "tevl.runner.plan"
local recording = require "tevl.runner.record"
local session = require "tevl.session"
local task = require "tevl.task"
local terminal = require "tevl.terminal"

local lanes = {}

local Unwritable = {
  __tostring = function(err)
    return "results could not be written: " .. err.cause
  end,
}

---@param cause string?
function lanes.check_written(cause)
  if cause then
    error(setmetatable({ unwritable = true, cause = cause }, Unwritable))
  end
end

---An iterator over the lane's runs and positions, which all its workers share.
local function episodes_of(lane)
  local run_index, index = 1, 0
  return function()
    index = index + 1
    while lane.runs[run_index] and index > #lane.runs[run_index].order do
      run_index, index = run_index + 1, 1
    end
    local run = lane.runs[run_index]
    return run, run and run.order[index]
  end
end

local function write(plan, lane, run, record)
  lanes.check_written(select(2, files.open(plan, lane, run)))
  local encoded, written, cause = pcall(run.writer.write, run.writer, record)
  if not encoded then
    local failure = recording.failure("the record cannot be stored: " .. written, plan.cases[record.position])
    return write(plan, lane, run, recording.stamp(failure, plan, lane, run, record.position))
  end
  lanes.check_written(cause and ("%s: %s"):format(run.path, cause))
  return record
end

---@param plan tevl.Plan
---@param lane tevl.Lane
---@param progress tevl.Progress
function lanes.run(plan, lane, progress)
  local budget = not lane.model.simulated and session.budget(plan.settings) or nil
  local next_episode, recorded = episodes_of(lane), {}

  local function keep(run, record)
    local fatal = record.fatal
    record.fatal = nil
    record = write(plan, lane, run, record)
    run.errors = run.errors + (record.status == "error" and 1 or 0)
    run.failed = run.failed + (record.passed == false and 1 or 0)
    progress:add(lane, record)
    if fatal and not lane.stopped then
      lane.stopped = record.error
      terminal.notice("%s: stopping, since no request can work", lane.model.label)
    end
    recorded[run] = (recorded[run] or 0) + 1
    if recorded[run] == #run.order then
      lanes.check_written(files.release(run))
    end
  end

  local function work()
    for run, position in next_episode do
      local finish = budget and budget:admit()
      local record = not lane.stopped and recording.play(plan, lane, run, position)
      if finish then
        finish(record and record.cost or nil)
      end
      if not record then
        return
      elseif record.error_kind == "budget" then
        -- Cut off, not failed: it stays missing, for --resume.
        lane.stopped = record.error
      else
        keep(run, record)
      end
    end
  end

  local workers = {}
  for index = 1, math.min(plan.settings.workers, planning.remaining(lane)) do
    workers[index] = index
  end
  task.map(workers, work)
end

return lanes
