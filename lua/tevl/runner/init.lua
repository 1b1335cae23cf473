-- Runs suites from plan to exit status. Every mistake in the settings or the cases is found before the first request.
local context = require "tevl.context"
local core = require "tevl.core"
local errors = require "tevl.errors"
local files = require "tevl.runner.files"
local lanes = require "tevl.runner.lane"
local planning = require "tevl.runner.plan"
local progress = require "tevl.runner.progress"
local session = require "tevl.session"
local tables = require "tevl.tables"
local task = require "tevl.task"
local terminal = require "tevl.terminal"

local runner = {}

local FINISHED, FAILED, INCOMPLETE, INTERRUPTED = 0, 1, 3, 130

-- Beside its connection, a request that is resolving a name holds a pair of sockets.
local FILES_A_REQUEST, SPARE_FILES = 3, 64

local function each_lane(plans, visit)
  for _, plan in ipairs(plans) do
    for _, lane in ipairs(plan.lanes) do
      visit(plan, lane)
    end
  end
end

local function check_gates(suites, settings, models)
  if #settings.fail_under == 0 then
    return
  elseif models[1].default then
    errors.usage "--fail-under needs a model: with none named, the gate would pass or fail on a simulation"
  end
  local names = tables.map(suites, function(suite)
    return suite.name
  end)
  require("tevl.report").gates.validate(settings.fail_under, names)
end

local function make_room(plan)
  local in_flight = 0
  for _, lane in ipairs(plan.lanes) do
    in_flight = in_flight + (lane.model.simulated and 0 or math.min(plan.settings.workers, planning.remaining(lane)))
  end
  local allowed = core.system.allow_open_files(FILES_A_REQUEST * in_flight + SPARE_FILES)
  if in_flight > 0 and allowed < in_flight + SPARE_FILES // 2 then
    local message = "%d requests in flight need more open files than the limit of %d: lower -j, or raise `ulimit -n`"
    errors.usage(message, in_flight, allowed)
  end
end

local function make_plans(suites, settings)
  local models, budget = context.models(), session.budget(settings)
  check_gates(suites, settings, models)
  for _, model in ipairs(budget and models or {}) do
    require("tevl.session.budget").check_priced(model)
  end
  local plans = tables.map(suites, function(suite)
    return planning.new(suite, settings, models)
  end)
  each_lane(settings.resume and plans or {}, function(plan, lane)
    local spent = require("tevl.runner.resume").lane(plan, lane)
    if budget then
      budget.spent = budget.spent + spent
    end
  end)
  return plans
end

local function play(plans)
  -- A folder that cannot be written must show before any money is spent.
  each_lane(plans, function(plan, lane)
    local run = tables.find(lane.runs, function(candidate)
      return candidate.order[1]
    end)
    lanes.check_written(run and select(2, files.open(plan, lane, run)))
  end)
  for _, plan in ipairs(plans) do
    local shown <close> = progress.start(plan)
    task.map(plan.lanes, function(lane)
      lanes.run(plan, lane, shown)
    end)
  end
end

local function quoted(word)
  return word:find "^[%w_@%%+=:,./-]+$" and word or "'" .. word:gsub("'", "'\\''") .. "'"
end

local function say_how_to_go_on(argv, first)
  local words = tables.map(argv, quoted)
  if not tables.contains(argv, "--resume") then
    local _, dashes = tables.find(argv, function(word)
      return word == "--"
    end)
    table.insert(words, dashes or #words + 1, "--resume")
  end
  local command = require("tevl.secrets").mask(table.concat(words, " "))
  terminal.notice("All that finished is kept. To go on%s: tevl %s", first or "", command)
end

local function take_stock(plans)
  local stock = { paths = {}, errors = 0 }
  each_lane(plans, function(plan, lane)
    stock.stopped = stock.stopped or lane.stopped
    stock.merges = stock.merges or plan.suite.name == "hallucination"
    for _, run in ipairs(lane.runs) do
      stock.problem = files.close(run) or stock.problem
      stock.paths[#stock.paths + 1] = run.path and (select(2, core.system.stat(run.path)) or 0) ~= 0 and run.path or nil
      stock.errors = stock.errors + run.errors
      stock.failed = stock.failed or (plan.suite.hard and run.failed > 0)
    end
  end)
  return stock
end

---@return boolean gates_ok
---@return string? problem
local function report_on(stock, settings)
  if #stock.paths == 0 then
    return true
  end
  local report = require "tevl.report"
  local gates_ok = report.after_run(stock.paths, settings)
  io.stdout:flush()
  local problem = stock.merges and select(2, report.merge(settings))
  return gates_ok, problem or not settings.no_analyze and select(2, report.write_files(settings)) or nil
end

local function conclude(stock, settings, argv)
  local gates_ok, problem = report_on(stock, settings)
  problem = stock.problem or problem
  if problem then
    terminal.notice("tevl: results could not be written: %s", problem)
  end
  local budget, too_many = session.budget(settings), stock.errors > settings.max_errors
  if stock.stopped or too_many then
    local exhausted = budget and budget.exhausted
    terminal.notice(
      "tevl: %s",
      exhausted and exhausted.message or ("%d episode(s) ended in error"):format(stock.errors)
    )
    say_how_to_go_on(argv, exhausted and ", raise --budget in" or stock.stopped and " once that is mended" or nil)
  end
  if problem or stock.stopped or too_many then
    return INCOMPLETE
  end
  return gates_ok and not stock.failed and FINISHED or FAILED
end

---@param suites tevl.Suite[]
---@param settings tevl.Settings
---@param argv string[] the command line, to say how to resume it
---@return integer status
function runner.run(suites, settings, argv)
  local plans = make_plans(suites, settings)
  if settings.dry_run then
    require("tevl.runner.estimate").print(plans)
    return FINISHED
  end
  for _, plan in ipairs(plans) do
    make_room(plan)
  end
  local finished, err = task.interruptible(play, plans)
  local stock = take_stock(plans)
  if finished then
    return conclude(stock, settings, argv)
  elseif err ~= task.INTERRUPTED and not (type(err) == "table" and err.unwritable) then
    error(err, 0)
  end
  terminal.notice("tevl: %s", tostring(err))
  say_how_to_go_on(argv)
  return err == task.INTERRUPTED and INTERRUPTED or INCOMPLETE
end

return runner
