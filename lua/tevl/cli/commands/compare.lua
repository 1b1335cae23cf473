-- tevl compare: two files, folders, models or labels, case by case.
local analyse = require("tevl.report").analysis
local comparison = require("tevl.report").comparison
local add_difference = require("tevl.report").difference
local document = require("tevl.report").document
local drop_gate = require("tevl.report").drop_gate
local errors = require("tevl.base").errors
local format = require("tevl.report").format
local fs = require("tevl.base").fs
local gates = require("tevl.report").gates
local json = require("tevl.base").json
local markdown = require("tevl.report").markdown
local metrics = require("tevl.report").metrics
local pairing = require("tevl.report").pairing
local plain = require("tevl.report").plain
local selection = require "tevl.cli.selection"
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local SAME_SUITE = { "model", "suite", "kind" }

-- The runs of a file, a folder or a name. A name may be a group's whole name, as reports print it: "m (t=0.7)".
---@return tevl.StoredRun[] runs
---@return string[] unrecorded
---@return string? group_name
local function runs_of(word, args)
  if fs.kind(word) then
    local all, _, unrecorded = selection.read { word }
    return all, unrecorded
  end
  local folder = selection.results_folder(args)
  if word:lower():find("%.jsonl$") or not fs.kind(folder) then
    errors.usage("%s: no such file or folder, and no such model in %s", word, folder)
  end
  local all, _, unrecorded = selection.read { folder }
  local labelled = tables.find(all, function(run)
    return run.setup.model == word
  end)
  local model = not labelled and (word:match("^(.-) %(.*%)[ #%d]*$") or word:match("^(.-) #%d+$")) or word
  local chosen = selection.named(all, { model })
  return chosen, selection.of_models(unrecorded, chosen), model ~= word and word or nil
end

local function listing(groups)
  local names = tables.map(groups, function(group)
    return format.group(group.name, group.suite)
  end)
  return names[1] and table.concat(names, ", ") or "nothing"
end

local function tell_of_choice(word, newest, older)
  terminal.notice("%s has runs with several set-ups: taking the newest, %s, and not %s", word, listing(newest), older)
end

---@return {word: string, groups: tevl.Group[], unrecorded: string[]}
local function side_of(word, args)
  local chosen, unrecorded, name = runs_of(word, args)
  local groups, replaced = analyse.newest(chosen, { name = name, latest = args.latest, pooled = not args.max_drop })
  if replaced[1] then
    tell_of_choice(word, groups, format.several(replaced))
  end
  groups = tables.filter(groups, function(group)
    return not args.metric or tables.contains(metrics.of_kind[group.kind], args.metric)
  end)
  return { word = word, groups = groups, unrecorded = unrecorded }
end

-- Where nothing pairs, a name stands for its newest group in each suite.
local function newest_of(side)
  if fs.kind(side.word) then
    return side.groups
  end
  local kept, choices = pairing.newest(side.groups, SAME_SUITE)
  for _, choice in ipairs(choices) do
    tell_of_choice(side.word, { choice.newest }, listing(choice.older))
  end
  return kept
end

local function matched(a, b, metric)
  local matches, left, right = pairing.match(a.groups, b.groups)
  if #matches == 0 then
    matches, left, right = pairing.match(newest_of(a), newest_of(b))
  end
  if #matches == 0 then
    local words = "cannot tell what to compare%s: A holds %s; B holds %s. Name one model, label or file on each side"
    errors.usage(words, metric and " on " .. metric or "", listing(left), listing(right))
  end
  for _, side in ipairs { { "A", left }, { "B", right } } do
    if side[2][1] then
      terminal.notice("not compared, for want of a counterpart: %s's %s", side[1], listing(side[2]))
    end
  end
  return matches
end

local function check_gate(a, b, matches, results, limit, alpha)
  local verdicts = {}
  for i, match in ipairs(matches) do
    gates.refuse_stand_ins({ match.a, match.b }, "--max-drop")
    verdicts[i] = drop_gate.judge(results[i], match, limit, alpha)
  end
  local unmatched = drop_gate.unmatched(a.groups, b.groups, matches)
  for _, failures in ipairs { unmatched, gates.unrecorded(a.unrecorded), gates.unrecorded(b.unrecorded) } do
    tables.append(verdicts, failures)
  end
  return verdicts
end

local function print_results(results, matches, verdicts, args)
  local doc = document.new()
  -- Whoever reads a comment does not see standard error.
  doc:entries(tables.map(args.markdown and verdicts or {}, function(verdict)
    return { label = verdict.passed and "Gate passed" or "Gate FAILED", text = verdict.message }
  end))
  for i, result in ipairs(args.json and {} or results) do
    add_difference(doc, result, matches[i].b, args.markdown)
  end
  if args.json then
    io.stdout:write(json.encode({ comparisons = results }, { indent = 2 }), "\n")
  else
    io.stdout:write(args.markdown and markdown.render(doc) or plain.render(doc, io.stdout))
  end
  io.stdout:flush()
end

local function run(args)
  if args.alpha and not args.max_drop then
    errors.usage "--alpha goes with --max-drop; to fail on any drop that is more than noise, add --max-drop 0"
  end
  local limit = args.max_drop and gates.percent(args.max_drop, "--max-drop")
  local alpha = args.alpha and drop_gate.alpha(args.alpha)
  args.metric = args.metric and metrics.named(args.metric, "--metric", "gate")
  local a, b = side_of(args.a, args), side_of(args.b, args)
  local matches, results, compared, paired = matched(a, b, args.metric), {}, {}, false
  for i, match in ipairs(matches) do
    results[i] = comparison.of(match.a, match.b, args.metric, alpha)
    compared[2 * i - 1], compared[2 * i] = match.a, match.b
    paired = paired or results[i].shared > 0
  end
  local verdicts = limit and check_gate(a, b, matches, results, limit, alpha) or {}
  if not paired then
    errors.usage("%s and %s have no case in common", args.a, args.b)
  end
  print_results(results, matches, verdicts, args)
  return gates.exit_status(verdicts, compared, args.max_errors)
end

return {
  summary = "compare two files, folders, models or labels, case by case",
  examples = { "tevl compare sim/careful sim/hasty", "tevl compare baseline/ results/ --max-drop 3 --alpha 0.05" },
  configure = function(parser)
    parser:argument("a", "the baseline: a file, a folder, or a model or label in the results folder"):argname("A")
    parser:argument("b", "what to hold against it"):argname("B")
    parser:option("--metric", "the figure to compare (the suite's headline figure)"):argname("NAME")
    parser:mutex(parser:flag("--json", "print JSON"), parser:flag("--markdown", "print a comment for a pull request"))
    parser:option("--max-drop", "exit 1 if B is more than this many points below A"):argname("POINTS")
    parser:option("--alpha", "and only if the drop is also significant at this level, such as 0.05"):argname("P")
    selection.add_max_errors(parser)
    selection.add_options(parser)
  end,
  run = run,
}
