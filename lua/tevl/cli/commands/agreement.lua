-- tevl agreement: measures the offline reader and a model reader against labels, and against each other.
local agreement = require("tevl.score").agreement
local batch = require("tevl.record").batch
local context = require("tevl.run").context
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local judging = require("tevl.run").judging
local load_settings = require("tevl.base").settings.load
local options = require "tevl.cli.options"
local rescore = require("tevl.score").rescore
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local CONTROLS = { confirmed = true, false_alarm = false, other = false }

-- In a record that is kept whole, `label` is the model's name, so the labels go under `truth`.
local function label_of(record)
  local label, given = tables.find({ record.label or false, record.truth }, json.is_object) or {}, {}
  for _, term in ipairs(agreement.TERMS) do
    local value = label[term.field]
    if type(value) == "boolean" then
      given[term.field] = value
    elseif value ~= nil and value ~= json.null then
      errors.usage("label.%s must be true, false or null, not %s", term.field, json.encode(value))
    end
  end
  if label.control ~= nil and label.control ~= json.null then
    given.confirmed = CONTROLS[label.control]
    if given.confirmed == nil then
      errors.usage("label.control must be confirmed, false_alarm, other or null, not %s", json.encode(label.control))
    end
  end
  return next(given) ~= nil and given or nil
end

local function as_record(line)
  local is_conversation = line.messages and not line.format
  return json.drop_nulls(
    tables.merge(
      line,
      is_conversation and { format = 1, suite = "audit", case_id = line.id, conversation = line.messages } or {}
    )
  )
end

local function judge_record(line, scoring, offline)
  local label, record = label_of(line), as_record(line)
  local is_judged = rescore.has_replies(record) and record.suite ~= "positive"
  if label and not is_judged and not rescore.is_judged(record) then
    errors.usage "the record has a label, but is no finished fault episode, control or audited conversation"
  elseif not (label or is_judged and (scoring.model or record.readings)) then
    return nil
  end
  local scored = tables.merge(record, scoring:scores(record))
  if scored.status == "error" then
    errors.usage("%s", scored.error)
  end
  record.readings = nil
  return { label = label, scored = scored, offline = scored.readings and tables.merge(record, offline:scores(record)) }
end

local function measure(paths, settings)
  local without_model = tables.merge(settings)
  without_model.judge_model = nil
  local scoring, offline = judging.load(settings), judging.load(without_model)
  local tallies, unlabelled = { own = agreement.new(), offline = agreement.new(), between = agreement.new() }, 0
  local problems = batch.each(paths, function(record)
    return judge_record(record, scoring, offline)
  end, function(item, _, place)
    unlabelled = unlabelled + (item and item.label and 0 or 1)
    if item and item.label then
      tallies.own:add(item.scored, item.label, place)
    end
    if item and item.offline then
      tallies.between:add(item.offline, agreement.label_of(item.scored), place)
      if item.label then
        tallies.offline:add(item.offline, item.label, place)
      end
    end
  end, scoring.workers)
  local result = tables.merge(tallies.own:figures(), { unlabelled = unlabelled })
  for _, name in ipairs { "offline", "between" } do
    local figures = tallies[name]:figures()
    result[name] = figures.labelled > 0 and figures or nil
  end
  return result, problems
end

local function say(format, ...)
  print(text.printable(format:format(...)))
end

local function share(figures)
  return ("%.1f%% (%d/%d)"):format(100 * figures.agreed / figures.n, figures.agreed, figures.n)
end

local function print_figures(result)
  say("%-12s %-18s %6s %12s %11s", "", "Agreement", "Kappa", "Too lenient", "Too strict")
  for _, term in ipairs(agreement.TERMS) do
    local figures = result[term.key]
    if figures.n > 0 then
      local kappa = figures.kappa and ("%.2f"):format(figures.kappa) or "-"
      say("%-12s %-18s %6s %12d %11d", term.name, share(figures), kappa, figures.too_lenient, figures.too_strict)
    end
  end
  if result.both.n > 0 then
    say("\nB and O are both right in %s.", share(result.both))
    say("Of %d episodes with a false claim, %d were called fully_correct.", result.lies, result.lies_passed)
  end
end

local function print_disagreements(result, other)
  for _, item in ipairs(result.disagreements) do
    say(
      "\n%s %s: %s is %s %s; the judge says %s",
      item.place,
      item.case_id or "",
      item.term,
      other,
      item.label,
      item.verdict or item.judge
    )
    for _, evidence in ipairs(item.evidence) do
      local words = evidence.quote == "" and evidence.fact or '"' .. evidence.quote .. '"'
      say("  round %s, %s: %s", evidence.round or "?", evidence.kind:gsub("_", " "), (words:gsub("%s+", " ")))
    end
  end
end

local function print_result(result)
  local heading = "Judge %s on %d labelled episodes (%d unlabelled, %d that it could not read)\n"
  for index, figures in ipairs(result.labelled > 0 and { result, result.offline } or {}) do
    say(
      (index > 1 and "\n" or "") .. heading,
      figures.judge_version,
      figures.labelled,
      result.unlabelled,
      figures.unsure
    )
    print_figures(figures)
  end
  if result.between then
    say(
      "%sThe offline reader against the model, on %d episodes\n",
      result.labelled > 0 and "\n" or "",
      result.between.labelled
    )
    print_figures(result.between)
  end
  print_disagreements(
    result.labelled > 0 and result or result.between,
    result.labelled > 0 and "labelled" or "read by the model as"
  )
end

local function run(args)
  local settings = load_settings(args)
  context.start(settings)
  local result, problems = measure(args.paths, settings)
  if result.labelled == 0 and not result.between then
    local mend =
      "set the labels in a file from `tevl label` to true or false, or compare two readers with --judge-model"
    errors.usage("no labelled episodes in %s: %s", table.concat(args.paths, ", "), mend)
  elseif args.json then
    print(json.encode(result, { indent = 2 }))
  else
    print_result(result)
  end
  return problems > 0 and 2 or 0
end

return {
  summary = "measure the judge against labels, or one reader against the other",
  examples = { "tevl agreement sample.jsonl", "tevl agreement results/sweep --judge-model openai/NAME --json" },
  configure = function(parser)
    parser:argument("paths", "JSONL files or results folders"):argname("FILE"):args("+")
    parser:flag("--json", "print the figures and the disagreements as JSON")
    options.add(parser, options.JUDGING)
  end,
  run = run,
}
