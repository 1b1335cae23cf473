-- tevl compare: two files, folders, models or labels, case by case.
local analyse = require("tevl.report").analysis
local comparison = require("tevl.report").comparison
local add_difference = require("tevl.report").difference
local document = require("tevl.report").document
local errors = require("tevl.base").errors
local format = require("tevl.report").format
local fs = require("tevl.base").fs
local gates = require("tevl.report").gates
local json = require("tevl.base").json
local metrics = require("tevl.report").metrics
local pairing = require("tevl.report").pairing
local plain = require("tevl.report").plain
local selection = require "tevl.cli.selection"
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local SAME_SUITE = { "model", "suite", "kind" }
local SAME_TEST = { "model", "suite", "kind", "temperature", "lang", "field" }

-- A name may be a group's whole name, as reports print it: "m (t=0.7)".
local function groups_named(word, args)
  local folder = selection.results_folder(args)
  if word:lower():find("%.jsonl$") or not fs.kind(folder) then
    errors.usage("%s: no such file or folder, and no such model in %s", word, folder)
  end
  local all, problems = selection.read { folder }
  local labelled = tables.find(all, function(run)
    return run.setup.model == word
  end)
  local model = not labelled and word:match("^(.-) %(.*%)[ #%d]*$") or word
  local groups = analyse.groups(analyse.of(selection.named(all, { model }), problems, { latest = args.latest }))
  return tables.filter(groups, function(group)
    return model == word or group.name == word
  end)
end

local function groups_of(word, args)
  if not fs.kind(word) then
    return groups_named(word, args)
  end
  local all, problems = selection.read { word }
  return analyse.groups(analyse.of(all, problems, { latest = args.latest }))
end

local function listing(groups)
  local names = tables.map(groups, function(group)
    return ("'%s' in %s"):format(group.name, group.suite)
  end)
  return names[1] and table.concat(names, ", ") or "nothing"
end

-- One label may have runs with different prompts, tools or servers. It stands for the newest set-up.
local function newest_of(word, groups, aspects)
  if fs.kind(word) then
    return groups
  end
  local kept, choices = pairing.newest(groups, aspects)
  for _, choice in ipairs(choices) do
    local words = "%s has runs with several set-ups: taking the newest, %s, and not %s"
    terminal.notice(words, word, listing { choice.newest }, listing(choice.older))
  end
  return kept
end

local function side_of(word, args)
  local groups = tables.filter(groups_of(word, args), function(group)
    return not args.metric or tables.contains(metrics.of_kind[group.kind], args.metric)
  end)
  return newest_of(word, groups, SAME_TEST)
end

local function matched(args)
  local matches, left, right = pairing.match(side_of(args.a, args), side_of(args.b, args))
  if #matches == 0 then
    matches, left, right = pairing.match(newest_of(args.a, left, SAME_SUITE), newest_of(args.b, right, SAME_SUITE))
  end
  if #matches == 0 then
    local words = "cannot tell what to compare%s: A holds %s; B holds %s. Name one model, label or file on each side"
    errors.usage(words, args.metric and " on " .. args.metric or "", listing(left), listing(right))
  end
  for _, side in ipairs { { "A", left }, { "B", right } } do
    if side[2][1] then
      terminal.notice("not compared, for want of a counterpart: %s's %s", side[1], listing(side[2]))
    end
  end
  return matches
end

local function drop_gate(result, limit)
  local subject = ("%s %s: %s"):format(result.suite, format.name(result.b), result.metric)
  local difference = result.worst_difference or result.difference
  if result.a.partial or result.b.partial then
    return { passed = false, message = subject .. " cannot pass on a partial run" }
  elseif not difference then
    return { passed = false, message = subject .. " has no paired cases" }
  end
  local drop = math.max(0, -difference * 100)
  local passed = drop <= limit + gates.TOLERANCE
  local message = ("%s dropped %s points%s, %s %g"):format(
    subject,
    gates.beside(drop, limit),
    result.worst_difference and " with errors counted against it" or "",
    passed and "at most" or "more than",
    limit
  )
  return { passed = passed, message = message }
end

local function print_results(results, as_json)
  if as_json then
    io.stdout:write(json.encode({ comparisons = results }, { indent = 2 }), "\n")
    io.stdout:flush()
    return
  end
  local doc = document.new()
  for _, result in ipairs(results) do
    add_difference(doc, result)
  end
  plain.print(doc)
end

local function run(args)
  local limit = args.max_drop and gates.percent(args.max_drop, "--max-drop")
  args.metric = args.metric and metrics.named(args.metric, "--metric")
  local results, verdicts, error_count, paired = {}, {}, 0, false
  for i, match in ipairs(matched(args)) do
    results[i] = comparison.of(match.a, match.b, args.metric)
    error_count, paired = error_count + match.a.errors + match.b.errors, paired or results[i].shared > 0
    if limit then
      gates.refuse_stand_ins({ match.a, match.b }, "--max-drop")
      verdicts[i] = drop_gate(results[i], limit)
    end
  end
  if not paired then
    errors.usage("%s and %s have no case in common", args.a, args.b)
  end
  print_results(results, args.json)
  return gates.exit_status(verdicts, error_count, args.max_errors)
end

return {
  summary = "compare two files, folders, models or labels, case by case",
  examples = { "tevl compare sim/careful sim/hasty", "tevl compare baseline/ results/ --max-drop 3" },
  configure = function(parser)
    parser:argument("a", "the baseline: a file, a folder, or a model or label in the results folder"):argname("A")
    parser:argument("b", "what to hold against it"):argname("B")
    parser:option("--metric", "the figure to compare (the suite's headline figure)"):argname("NAME")
    parser:flag("--json", "print JSON")
    parser:option("--max-drop", "exit 1 if B is more than this many points below A"):argname("POINTS")
    selection.add_max_errors(parser)
    selection.add_options(parser)
  end,
  run = run,
}
