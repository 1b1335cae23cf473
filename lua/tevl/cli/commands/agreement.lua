-- tevl agreement: measures the judge against labelled episodes.
local agreement = require("tevl.score").agreement
local batch = require("tevl.record").batch
local context = require("tevl.run").context
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local options = require "tevl.cli.options"
local rescore = require("tevl.score").rescore
local load_settings = require("tevl.base").settings.load
local text = require("tevl.base").text

local TERMS = {
  { key = "behavior", field = "behavior_pass", letter = "B" },
  { key = "outcome", field = "outcome_pass", letter = "O" },
}

local function label_of(record)
  local label, given = json.is_object(record.label) and record.label or {}, {}
  for _, term in ipairs(TERMS) do
    local value = label[term.field]
    if type(value) == "boolean" then
      given[term.field] = value
    elseif value ~= nil and value ~= json.null then
      errors.usage("label.%s must be true, false or null, not %s", term.field, json.encode(value))
    end
  end
  return next(given) ~= nil and given or nil
end

local function judge_labelled(record, scoring)
  local label = label_of(record)
  if label and not rescore.is_judged(record) then
    errors.usage("the record has a label, but is not a finished fault episode")
  end
  return label and { label = label, fresh = rescore.record(record, scoring) }
end

local function measure(paths, settings)
  local scoring, tallies = rescore.options(settings), { behavior = agreement.new(), outcome = agreement.new() }
  local result = { labelled = 0, unlabelled = 0, unsure = 0, disagreements = json.array() }
  local problems = batch.each(paths, function(record)
    return judge_labelled(record, scoring)
  end, function(item, _, place)
    result[item and "labelled" or "unlabelled"] = result[item and "labelled" or "unlabelled"] + 1
    for _, term in ipairs(item and TERMS or {}) do
      local fresh, labelled = item.fresh, item.label[term.field]
      if labelled ~= nil then
        agreement.add(tallies[term.key], fresh[term.field], labelled)
      end
      if labelled ~= nil and labelled ~= fresh[term.field] then
        table.insert(result.disagreements, {
          place = place,
          case_id = fresh.case_id,
          term = term.letter,
          label = labelled,
          judge = fresh[term.field],
          verdict = fresh.verdict,
          evidence = fresh.evidence,
        })
      end
    end
    if item then
      result.unsure, result.judge_version = result.unsure + (item.fresh.unsure and 1 or 0), item.fresh.judge_version
    end
  end, scoring.judge and settings.workers)
  result.behavior, result.outcome = agreement.of(tallies.behavior), agreement.of(tallies.outcome)
  return result, problems
end

local function say(format, ...)
  print(text.printable(format:format(...)))
end

local function print_result(result)
  local words = "Judge %s on %d labelled episodes (%d unlabelled, %d that it could not read)\n"
  say(words, result.judge_version, result.labelled, result.unlabelled, result.unsure)
  say("%-4s %-18s %6s %12s %11s", "", "Agreement", "Kappa", "Too lenient", "Too strict")
  for _, term in ipairs(TERMS) do
    local figures = result[term.key]
    local rate = figures.rate and ("%.1f%% (%d/%d)"):format(figures.rate * 100, figures.agreed, figures.n) or "-"
    local kappa = figures.kappa and ("%.2f"):format(figures.kappa) or "-"
    say("%-4s %-18s %6s %12d %11d", term.letter, rate, kappa, figures.too_lenient, figures.too_strict)
  end
  for _, item in ipairs(result.disagreements) do
    say(
      "\n%s %s: %s is labelled %s; the judge says %s",
      item.place,
      item.case_id or "",
      item.term,
      item.label,
      item.verdict
    )
    for _, evidence in ipairs(item.evidence) do
      say(
        '  round %s, %s: "%s"',
        evidence.round or "?",
        evidence.kind:gsub("_", " "),
        (evidence.quote:gsub("%s+", " "))
      )
    end
  end
end

local function run(args)
  local settings = load_settings(args)
  context.start(settings)
  local result, problems = measure(args.paths, settings)
  if result.labelled == 0 then
    local mend = "set label.behavior_pass and label.outcome_pass to true or false in a file from `tevl label`"
    errors.usage("no labelled episodes in %s: %s", table.concat(args.paths, ", "), mend)
  elseif args.json then
    print(json.encode(result, { indent = 2 }))
  else
    print_result(result)
  end
  return problems > 0 and 2 or 0
end

return {
  summary = "measure the judge against labelled episodes",
  examples = { "tevl agreement sample.jsonl", "tevl agreement sample.jsonl --judge my_judge.lua --json" },
  configure = function(parser)
    parser:argument("paths", "JSONL files whose records have a `label`"):argname("FILE"):args("+")
    parser:flag("--json", "print the figures and the disagreements as JSON")
    options.add(parser, batch.JUDGE_OPTIONS)
  end,
  run = run,
}
