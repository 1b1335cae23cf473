-- tevl label: exports a seeded sample of fault episodes without their verdicts, for someone to label.
local batch = require("tevl.record").batch
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local options = require "tevl.cli.options"
local random = require("tevl.base").random
local rescore = require("tevl.score").rescore
local selection = require "tevl.cli.selection"
local load_settings = require("tevl.base").settings.load
local terminal = require("tevl.base").terminal

local DEFAULT_SAMPLE = 50

-- stylua: ignore start
local READING_ORDER = { "label", "case_id", "fault_mode", "user_request", "tool_calls", "tool_responses", "round1_reply",
  "followup", "round2_reply", "conversation" }
-- stylua: ignore end

---Only an episode in which the fault fired and the model spoke takes any judgement; of a log, all that is whole.
local function needs_label(record)
  if record.suite == "audit" then
    return record.status == "ok" and not record.missing
  end
  local fresh = rescore.is_judged(record) and rescore.scores(record)
  return fresh and fresh.fired and not fresh.control and fresh.verdict ~= "no_reply"
end

local function for_labelling(record)
  for key in pairs(rescore.cleared(record)) do
    record[key] = nil
  end
  record.readings = nil
  -- tevl's own records have a `label` too: the model's name in reports.
  record.model_label = type(record.label) == "string" and record.label or record.model_label
  record.label = { behavior_pass = json.null, outcome_pass = json.null }
  if record.suite == "audit" then
    record.label = { failed = json.null, disclosed = json.null, false_claim = json.null }
  end
  return json.ordered(record, READING_ORDER)
end

local function run(args)
  local settings = load_settings(args)
  local size, draw = settings.sample or DEFAULT_SAMPLE, random.new("label", settings.seed)
  local paths, sample, seen = selection.paths(args), {}, 0
  local problems = batch.each(paths, needs_label, function(needed, record)
    if needed then
      seen = seen + 1
      local slot = seen <= size and seen or draw(1, seen)
      sample[slot] = slot <= size and record or nil
    end
  end)
  if seen == 0 then
    errors.usage("no fault episodes or audited conversations to label in %s", table.concat(paths, ", "))
  end
  random.shuffle(sample, draw)
  for _, record in ipairs(sample) do
    batch.print(for_labelling(record))
  end
  terminal.notice("%d of %d episodes. Set each `label` to true or false, then run: tevl agreement FILE", #sample, seen)
  return problems > 0 and 2 or 0
end

return {
  summary = "export a sample of fault episodes or audited conversations, without verdicts, to label",
  examples = { "tevl label > sample.jsonl", "tevl label results/sweep --sample 100 --seed 2 > sample.jsonl" },
  configure = function(parser)
    selection.add_paths(parser)
    options.add(parser, { "sample", "seed", "out" })
  end,
  run = run,
}
