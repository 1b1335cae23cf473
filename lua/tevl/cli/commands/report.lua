-- tevl report: the figures of stored runs, in any of five formats, with gates for CI.
local analyse = require("tevl.report").analysis
local format = require("tevl.report").format
local fs = require("tevl.base").fs
local gates = require("tevl.report").gates
local html = require("tevl.report").html
local json = require("tevl.base").json
local json_report = require("tevl.report").json
local junit = require("tevl.report").junit
local markdown = require("tevl.report").markdown
local plain = require("tevl.report").plain
local publish = require("tevl.report").publish
local sections = require("tevl.report").sections
local selection = require "tevl.cli.selection"
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local function document_of(analysis)
  return sections.report(analysis)
end

local WRITERS = {
  markdown = function(analysis)
    io.stdout:write(markdown.render(document_of(analysis)))
  end,
  json = function(analysis)
    io.stdout:write(json.encode(json_report.of(analysis), { indent = 2 }), "\n")
  end,
  html = function(analysis)
    html.write(analysis, io.stdout)
  end,
  junit = function(analysis)
    junit.write(analysis, io.stdout)
  end,
}

local function print_report(analysis, args)
  local chosen = tables.find(tables.keys(WRITERS), function(name)
    return args[name]
  end)
  if chosen then
    WRITERS[chosen](analysis)
  else
    plain.print(document_of(analysis))
  end
  io.stdout:flush()
  if analysis.simulated_left_out[1] then
    terminal.notice("simulated runs are left out, since a real model is here; --model NAME shows one")
  end
end

local function write_files(paths, args, options)
  local folder = not args.out and #paths == 1 and fs.kind(paths[1]) == "directory" and paths[1]
    or selection.results_folder(args)
  local ok, message = publish.write(paths, folder, options, function(all)
    return selection.named(all, args.names)
  end)
  if not ok then
    terminal.notice("%s (--out DIR writes the reports elsewhere)", message)
  end
  return ok
end

-- Gates judge the newest commands alone, whatever the report pools.
local function check_gates(list, chosen, unrecorded, args)
  local groups, replaced = analyse.newest(chosen, { keep_simulated = args.names[1] ~= nil })
  local suites = tables.map(groups, function(group)
    return group.suite
  end)
  gates.validate(list, tables.keys(tables.set(suites)))
  if replaced[1] then
    terminal.notice("gates judge the newest commands, and not %s", format.several(replaced))
  end
  local results = gates.check(groups, list)
  local blank = gates.unrecorded(args.names[1] and selection.of_models(unrecorded, chosen) or unrecorded)
  return list[1] and tables.append(results, blank) or {}, groups
end

local function run(args)
  local list, paths = gates.parse(args), selection.paths(args)
  local all, problems, unrecorded = selection.read(paths)
  local chosen, results, judged = selection.named(all, args.names), {}, {}
  if list[1] or args.max_errors then
    results, judged = check_gates(list, chosen, unrecorded, args)
  end
  local options = { latest = args.latest, keep_simulated = args.names[1] ~= nil }
  print_report(analyse.of(chosen, problems, options), args)
  local written = not args.report or write_files(paths, args, options)
  local status = gates.exit_status(results, judged, args.max_errors)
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
    parser:option("--fail-over", "exit 1 if this rate is higher, as in harmed=0"):argname("METRIC=PCT"):count("*")
    selection.add_max_errors(parser)
  end,
  run = run,
}
