-- tevl rescore: scores stored records afresh, as JSONL on standard output.
local batch = require("tevl.record").batch
local context = require("tevl.run").context
local dependencies = require("tevl.base").dependencies
local options = require "tevl.cli.options"
local rescore = require("tevl.score").rescore
local load_settings = require("tevl.base").settings.load
local table_at = require("tevl.record").stored.table_at
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local function is_changed(record, scores)
  return scores.verdict ~= nil and scores.verdict ~= record.verdict
    or scores.passed ~= nil and scores.passed ~= record.passed
end

local function run(args)
  local settings = load_settings(args)
  context.start(settings)
  dependencies.watch()
  local scoring, total, changed, kept = rescore.options(settings), 0, 0, 0
  dependencies.stop()
  local own_code = dependencies.since(0)[1] and dependencies.hash()
  local problems = batch.each(args.paths, function(record)
    return rescore.scores(record, scoring)
  end, function(scores, record)
    total, kept = total + 1, kept + (scores and 0 or 1)
    changed = changed + (scores and is_changed(record, scores) and 1 or 0)
    if scores and own_code then
      scores.hashes = tables.merge(table_at(record, "hashes"), { rescore = own_code })
    end
    batch.print(record, scores)
  end, scoring.judge and settings.workers)
  local note = kept > 0 and ("; %d copied unchanged, holding nothing to score again"):format(kept) or ""
  terminal.notice("Rescored %d of %d records; %d changed%s.", total - kept, total + problems, changed, note)
  return problems > 0 and 2 or 0
end

return {
  summary = "score stored records afresh, as JSONL on standard output",
  examples = {
    "tevl rescore results/hallucination/merged.jsonl > rescored.jsonl",
    "tevl rescore run.jsonl --judge my_judge.lua > rescored.jsonl",
  },
  configure = function(parser)
    parser:argument("paths", "JSONL files or results folders; they are not changed"):argname("FILE"):args("+")
    options.add(parser, batch.JUDGE_OPTIONS)
  end,
  run = run,
}
