-- Runs the declared suites, then writes the reports, prints their summary, and works out the exit status.
local analysis = require("tevl.report").analysis
local context = require("tevl.run").context
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local gates = require("tevl.report").gates
local merged = require("tevl.report").merged
local plain = require("tevl.report").plain
local publish = require("tevl.report").publish
local runner = require("tevl.run").runner
local secrets = require("tevl.base").secrets
local sections = require("tevl.report").sections
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local suites = {}

local FINISHED, FAILED, INCOMPLETE, INTERRUPTED = 0, 1, 3, 130

local function gates_of(declared, settings)
  local list = gates.parse(settings)
  if list[1] and context.models()[1].default then
    errors.usage("%s needs a model: with none named, the gate would pass or fail on a simulation", list[1].option)
  end
  local names = tables.map(declared, function(suite)
    return suite.name
  end)
  gates.validate(list, names)
  return list
end

local function how_to_go_on(argv, first)
  local words = { table.unpack(argv) }
  if not tables.contains(argv, "--resume") then
    local _, dashes = tables.find(argv, function(word)
      return word == "--"
    end)
    table.insert(words, dashes or #words + 1, "--resume")
  end
  local command = secrets.mask(text.shell_words(words))
  return ("All that finished is kept. To go on%s: tevl %s"):format(first or "", command)
end

local function gate_results(totals, analysed, list, settings)
  local unplayed = totals.stopped and "the command stopped early" or totals.unplayed
  if list[1] and unplayed then
    return { { passed = false, message = unplayed } }
  end
  return gates.check(analysis.groups(analysed), list, settings.shard ~= nil)
end

---@return tevl.Published? published
---@return string? problem
local function write_reports(declared, settings, paths)
  for _, suite in ipairs(declared) do
    local problem = suite.merged and select(2, merged.write(fs.join(settings.out, suite.name)))
    if problem then
      return nil, problem
    end
  end
  if not settings.no_analyze then
    return publish.after_run(settings.out, paths)
  end
end

---@param declared tevl.Suite[]
---@param settings tevl.Settings
---@param argv string[] the command line, to say how to resume it
---@return integer status
function suites.run(declared, settings, argv)
  local list = gates_of(declared, settings)
  local totals = runner.run(declared, settings)
  if totals.aborted then
    terminal.notice("tevl: %s", tostring(totals.aborted))
    terminal.notice(how_to_go_on(argv))
    return totals.aborted == task.INTERRUPTED and INTERRUPTED or INCOMPLETE
  end
  local published, problem
  if totals.paths[1] then
    published, problem = write_reports(declared, settings, totals.paths)
  end
  local analysed = analysis.load(totals.paths, { keep_simulated = true })
  local notices, status = gates.closing(gate_results(totals, analysed, list, settings))
  for _, notice in ipairs(published and publish.notices(published) or {}) do
    table.insert(notices, notice)
  end
  problem = totals.problem or problem
  if problem then
    table.insert(notices, "tevl: results could not be written: " .. problem)
    status = INCOMPLETE
  end
  if totals.stopped or totals.errors > settings.max_errors then
    local first = totals.exhausted and ", raise --budget in" or totals.stopped and " once that is mended" or nil
    table.insert(notices, "tevl: " .. (totals.exhausted or ("%d episode(s) ended in error"):format(totals.errors)))
    table.insert(notices, how_to_go_on(argv, first))
    status = INCOMPLETE
  end
  local closing =
    { folder = settings.out, notices = notices, against_earlier = published and published.against_earlier }
  plain.print(sections.summary(analysed, closing))
  for _, notice in ipairs(notices) do
    terminal.notice(notice)
  end
  return math.max(status, totals.failed and FAILED or FINISHED)
end

return suites
