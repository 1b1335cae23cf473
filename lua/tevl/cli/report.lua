-- tevl report: the figures of stored runs, in any of five formats, with gates for CI.
local analyse = require "tevl.report.analysis"
local fs = require "tevl.fs"
local gates = require "tevl.report.gates"
local selection = require "tevl.cli.selection"
local tables = require "tevl.tables"
local terminal = require "tevl.terminal"

local function document_of(analysis)
  return require("tevl.report.compose").report(analysis)
end

local WRITERS = {
  markdown = function(analysis)
    io.stdout:write(require("tevl.report.markdown").render(document_of(analysis)))
  end,
  json = function(analysis)
    io.stdout:write(require("tevl.json").encode(require("tevl.report.data").of(analysis), { indent = 2 }), "\n")
  end,
  html = function(analysis)
    require("tevl.report.html").write(analysis, io.stdout)
  end,
  junit = function(analysis)
    require("tevl.report.junit").write(analysis, io.stdout)
  end,
}

local function print_report(analysis, args)
  local chosen = tables.find(tables.keys(WRITERS), function(name)
    return args[name]
  end)
  if chosen then
    WRITERS[chosen](analysis)
  else
    require("tevl.report.plain").print(document_of(analysis))
  end
  io.stdout:flush()
  if analysis.simulated_left_out[1] then
    terminal.notice("simulated runs are left out, since a real model is here; --model NAME shows one")
  end
end

local function write_files(paths, args, options)
  local folder = not args.out and #paths == 1 and fs.kind(paths[1]) == "directory" and paths[1]
    or selection.results_folder(args)
  local ok, message = require("tevl.report.publish").write(paths, folder, options, function(all)
    return selection.named(all, args.names)
  end)
  if not ok then
    terminal.notice("%s (--out DIR writes the reports elsewhere)", message)
  end
  return ok
end

local function run(args)
  gates.parse(args.fail_under)
  local paths = selection.paths(args)
  local all, problems = selection.read(paths)
  local options = { latest = args.latest, keep_simulated = args.names[1] ~= nil }
  local analysis = analyse.of(selection.named(all, args.names), problems, options)
  local groups, suites, error_count = analyse.groups(analysis), {}, 0
  for _, group in ipairs(groups) do
    suites[group.suite], error_count = true, error_count + group.errors
  end
  gates.validate(args.fail_under, tables.keys(suites))
  local results = gates.check(groups, args.fail_under)
  print_report(analysis, args)
  local written = not args.report or write_files(paths, args, options)
  local status = gates.exit_status(results, error_count, args.max_errors)
  return written and status or 3
end

return {
  summary = "report on stored runs",
  examples = {
    "tevl report",
    "tevl report results --latest 3 --markdown",
    "tevl report --junit --fail-under 90 > junit.xml",
  },
  configure = function(parser)
    selection.add(parser)
    parser:mutex(
      parser:flag("--markdown", "print Markdown"),
      parser:flag("--json", "print JSON"),
      parser:flag("--html", "print the self-contained page"),
      parser:flag("--junit", "print JUnit XML")
    )
    parser:flag("--report", "also write the report files into the folder")
    parser
      :option("--fail-under", "exit 1 if the headline figure, or METRIC, is lower")
      :argname("[METRIC=]PCT")
      :count("*")
    selection.add_max_errors(parser)
  end,
  run = run,
}
