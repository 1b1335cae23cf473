-- Runs suites from plan to records. Every mistake in the settings or the cases is found before the first request.
local context = require "tevl.run.context"
local core = require "tevl.core"
local dependencies = require("tevl.base").dependencies
local episode = require "tevl.run.episode"
local errors = require("tevl.base").errors
local files = require "tevl.run.files"
local fs = require("tevl.base").fs
local jobs = require "tevl.run.job"
local later = require("tevl.base").later
local planning = require "tevl.run.plan"
local progress = require "tevl.run.progress"
local real = require "tevl.run.real"
local session = require "tevl.run.session"
local tables = require("tevl.base").tables
local task = require("tevl.base").task

local budget = later "tevl.run.budget"
local estimate = later "tevl.run.estimate"
local ledger = later "tevl.run.ledger"
local resume = later "tevl.run.resume"

local runner = {}

-- Beside its connection, a request that is resolving a name holds a pair of sockets.
local FILES_A_REQUEST, SPARE_FILES = 3, 64

-- An agent's pipes, its server and a few connections take as many files as this many requests.
local REQUESTS_AN_AGENT = 8

local function each_job(plans, visit)
  for _, plan in ipairs(plans) do
    for _, job in ipairs(plan.jobs) do
      visit(plan, job)
    end
  end
end

local function raise_file_limit(plan)
  local in_flight = 0
  for _, job in ipairs(plan.jobs) do
    in_flight = in_flight + (job.model.simulated and 0 or math.min(plan.settings.workers, planning.remaining(job)))
  end
  local needed = plan.settings.agent and REQUESTS_AN_AGENT * in_flight or in_flight
  local allowed = core.system.allow_open_files(FILES_A_REQUEST * needed + SPARE_FILES)
  if in_flight > 0 and allowed < needed + SPARE_FILES // 2 then
    local message = "%d requests in flight need more open files than the limit of %d: lower -j, or raise `ulimit -n`"
    errors.usage(message, in_flight, allowed)
  end
end

local function make_plans(suites, settings)
  local models, spending = context.models(), session.budget(settings)
  for _, model in ipairs(models) do
    session.check_temperatures(model, settings)
    if spending then
      budget.check_priced(model)
    end
  end
  local plans = tables.map(suites, function(suite)
    return planning.new(suite, settings, models)
  end)
  context.announce_default()
  each_job(plans, function(plan, job)
    local recorded = settings.resume and resume.job(plan, job) or 0
    if spending then
      job.ledger = ledger.open(plan, job)
      spending.spent = spending.spent + recorded + job.ledger.dollars
    end
  end)
  return plans
end

local function play(plans)
  dependencies.start_episodes()
  -- A folder that cannot be written must show before any money is spent.
  each_job(plans, function(plan, job)
    local run = tables.find(job.runs, function(candidate)
      return candidate.order[1]
    end)
    jobs.check_written(run and select(2, files.open(plan, job, run)))
  end)
  for _, plan in ipairs(plans) do
    local shown <close> = progress.start(plan)
    task.map(plan.jobs, function(job)
      jobs.run(plan, job, shown)
    end)
  end
end

local function totals_of(plans)
  local totals, resumed = { paths = {}, errors = 0 }, {}
  each_job(plans, function(plan, job)
    local paths_before = #totals.paths
    totals.stopped = totals.stopped or job.stopped
    if job.ledger then
      job.ledger:close()
    end
    for _, run in ipairs(job.runs) do
      totals.problem = files.close(run) or totals.problem
      if run.path and fs.size(run.path) > 0 then
        table.insert(totals.paths, run.path)
      end
      totals.errors = totals.errors + run.errors
      totals.failed = totals.failed or (plan.suite.hard and run.failed > 0)
    end
    if #totals.paths == paths_before then
      totals.unplayed = ("%s ran no episode of %s"):format(job.model.label, plan.suite.name)
    elseif job.resumed then
      resumed[job.resumed] = job.model.label
    end
  end)
  -- A command that was stopped may well have finished some of its jobs.
  if resumed.finished and not resumed.unfinished then
    local words = "%s had finished before, so nothing was run; leave out --resume, or gate it with tevl report"
    totals.unplayed = words:format(resumed.finished)
  end
  return totals
end

---What became of a command's runs.
---@class tevl.Totals
---@field paths string[] the files that hold records
---@field errors integer episodes that ended in error
---@field failed boolean? a case of a hard suite failed
---@field stopped string? why a model's job ended early
---@field unplayed string? says that a model ran nothing of a suite, and why
---@field exhausted string? says that the budget is used up
---@field problem string? why a file could not be closed
---@field aborted any Ctrl-C, or that results could not be written

---@param suites tevl.Suite[]
---@param settings tevl.Settings
---@return tevl.Totals
function runner.run(suites, settings)
  local plans = make_plans(suites, settings)
  local with_tools = tables.filter(plans, function(plan)
    return plan.cases[1].rounds
  end)
  if with_tools[1] then
    real.announce(with_tools, (episode.prepare(settings)))
  end
  if settings.dry_run then
    estimate.print(plans)
    return { paths = {}, errors = 0, unplayed = "--dry-run runs nothing" }
  end
  for _, plan in ipairs(plans) do
    raise_file_limit(plan)
  end

  local finished, err = task.interruptible(play, plans)
  dependencies.stop()
  local totals, spending = totals_of(plans), session.budget(settings)
  if not finished and err ~= task.INTERRUPTED and not (type(err) == "table" and err.unwritable) then
    error(err, 0)
  end
  totals.aborted = not finished and err or nil
  totals.exhausted = spending and spending.exhausted and spending.exhausted.message
  return totals
end

return runner
