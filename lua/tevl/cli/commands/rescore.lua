-- tevl rescore: scores stored records afresh, as JSONL on standard output.
local batch = require("tevl.record").batch
local context = require("tevl.run").context
local dependencies = require("tevl.base").dependencies
local judging = require("tevl.run").judging
local options = require "tevl.cli.options"
local load_settings = require("tevl.base").settings.load
local table_at = require("tevl.record").stored.table_at
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local function is_changed(record, scores)
  return tables.find({ "verdict", "passed", "failed", "disclosed", "false_claim" }, function(name)
    local is_audit_term = name ~= "verdict" and name ~= "passed"
    return scores[name] ~= nil and scores[name] ~= record[name] and (record.suite == "audit" or not is_audit_term)
  end)
end

local function run(args)
  local settings = load_settings(args)
  context.start(settings)
  dependencies.watch()
  local scoring, total, changed, kept, unjudged = judging.load(settings), 0, 0, 0, 0
  dependencies.stop()
  local own_code = dependencies.since(0)[1] and dependencies.hash()
  local problems = batch.each(args.paths, function(record)
    return scoring:scores(record)
  end, function(scores, record, place)
    total, kept = total + 1, kept + (scores and 0 or 1)
    if scores and scores.status == "error" then
      terminal.notice("tevl: %s: %s", place, scores.error)
      unjudged, scores.fatal = unjudged + 1, nil
    elseif scores and is_changed(record, scores) then
      changed = changed + 1
    end
    if scores and own_code then
      scores.hashes = tables.merge(table_at(record, "hashes"), { rescore = own_code })
    end
    batch.print(record, scores)
  end, scoring.workers)
  local note = kept > 0 and ("; %d copied unchanged, holding nothing to score again"):format(kept) or ""
  terminal.notice("Rescored %d of %d records; %d changed%s.", total - kept - unjudged, total + problems, changed, note)
  if unjudged > 0 then
    terminal.notice(
      "%d are left unjudged. Rescore this output in the same way, and only they are read again.",
      unjudged
    )
  end
  return problems > 0 and 2 or unjudged > 0 and 3 or 0
end

return {
  summary = "score stored records afresh, as JSONL on standard output",
  examples = {
    "tevl rescore results/hallucination/merged.jsonl > rescored.jsonl",
    "tevl rescore run.jsonl --judge-model openai/NAME > rescored.jsonl",
    "tevl rescore run.jsonl --judge my_judge.lua > rescored.jsonl",
  },
  configure = function(parser)
    parser:argument("paths", "JSONL files or results folders; they are not changed"):argname("FILE"):args("+")
    options.add(parser, options.JUDGING)
  end,
  run = run,
}
