-- Where a run's file goes. None is ever overwritten, and no model's name leads out of the results folder.
local core = require "tevl.core"
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local jsonl = require("tevl.base").jsonl
local script = require("tevl.base").script
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local files = {}

local LONGEST_NAME = 80

-- A suite's models may share the top of the results folder with the other suites' folders.
local TAKEN = tables.set { "audit", table.unpack(script.built_in_names()) }

---@param label string
---@return string
function files.folder_name(label)
  local name = text.truncate(text.printable(label), LONGEST_NAME):gsub('[%s/\\:*?"<>|]', "_"):gsub("^[.-]", "_")
  name = name:gsub("%.%.", "__")
  return (TAKEN[name] or name:find "^report.*%.") and name .. "_" or name
end

---@param plan tevl.Plan
---@param job tevl.Job
---@return string
function files.folder(plan, job)
  return fs.join(
    plan.suite.at_top and plan.settings.out or fs.join(plan.settings.out, plan.suite.name),
    files.folder_name(job.model.label)
  )
end

---Keeps shards apart even when their folders are copied into one.
---@param job tevl.Job
---@return string
function files.shard_mark(job)
  return job.setup.shard and "_shard" .. job.setup.shard:gsub("/", "of") or ""
end

---Gives the run a new file, unless it has one.
---@param plan tevl.Plan
---@param job tevl.Job
---@param run tevl.Run
---@return true?
---@return string? problem
function files.open(plan, job, run)
  if run.writer then
    return true
  end
  local folder = files.folder(plan, job)
  local made, problem = fs.mkdir(folder)
  if not made then
    return nil, problem
  end
  local stem = plan.suite.by_temperature and ("t%s_%s"):format(json.encode(run.temperature), os.date "!%Y%m%dT%H%M%SZ")
    or os.date "!run_%Y%m%d_%H%M%S"
  -- Thousands of runs may start within one second.
  job.copies = job.copies or {}
  for copy = (job.copies[stem] or 0) + 1, math.maxinteger do
    job.copies[stem] = copy
    local name = stem .. files.shard_mark(job) .. (copy > 1 and ("_%02d"):format(copy) or "") .. ".jsonl"
    local writer, cause, kind = jsonl.create(fs.join(folder, name))
    if not kind then
      run.writer, run.path = writer, writer and fs.join(folder, name)
      return writer and true, cause
    end
  end
end

local function problem_of(run, _, cause)
  return cause and ("%s: %s"):format(run.path, cause)
end

---Lets go of a finished run's file. Waiting for the disk now would add to the latency of the requests in flight.
---@param run tevl.Run
---@return string? problem
function files.release(run)
  local writer = run.writer
  run.writer = nil
  return writer and problem_of(run, writer:release())
end

---Waits until all that the run wrote is on the disk.
---@param run tevl.Run
---@return string? problem
function files.close(run)
  return files.release(run) or run.path and problem_of(run, core.jsonl.sync(run.path))
end

return files
