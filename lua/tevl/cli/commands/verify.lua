-- tevl verify: finds torn lines, missing and repeated cases, missing fields, and verdicts that a record does not support.
local verify = require("tevl.report").verify
local document = require("tevl.report").document
local errors = require("tevl.base").errors
local format = require("tevl.report").format
local options = require "tevl.cli.options"
local plain = require("tevl.report").plain
local pools = require("tevl.report").pools
local rescore = require("tevl.score").rescore
local runs = require("tevl.report").runs
local selection = require "tevl.cli.selection"
local load_settings = require("tevl.base").settings.load
local source = require("tevl.record").source
local tables = require("tevl.base").tables

local MAX_NAMED = 8 -- missing cases

-- The cases that the other runs of the pool have, and this one lacks.
local function missing_cases(run, members)
  local seen, missing = {}, {}
  for _, other in ipairs(table.move(members, 1, #members, 2, { run })) do
    for _, row in ipairs(other.rows) do
      missing[#missing + 1], seen[row.case.id] = other ~= run and not seen[row.case.id] and row.case.id or nil, true
    end
  end
  return missing[1] and "; missing " .. format.several(missing, MAX_NAMED) or ""
end

local function check_runs(all, problems)
  for _, pool in ipairs(pools.of(all)) do
    local members = table.move(pool.runs, 1, #pool.runs, #pool.left_out + 1, tables.merge(pool.left_out))
    for _, run in ipairs(members) do
      local message = run.mixed and "part of a mixed run: " .. format.shortfall(run)
        or run.partial and "a partial run: " .. format.shortfall(run) .. missing_cases(run, members)
        or #run.rows > run.planned and ("%d cases, though %d were planned"):format(#run.rows, run.planned)
      problems[#problems + 1] = message and { path = run.paths[1], message = message } or nil
    end
  end
end

local function notes_on(all, unchecked)
  local notes = {}
  for _, run in ipairs(all) do
    local failed = #tables.filter(run.rows, function(row)
      return row.error
    end)
    if failed > 0 then
      local words = "%s: %s ended in error; the same command with --resume runs them again"
      notes[#notes + 1] = words:format(run.paths[1], format.count(failed, "episode"))
    end
    if run.copy_of then
      notes[#notes + 1] = ("%s is a copy of %s; reports count %s"):format(
        run.paths[1],
        run.copy_of,
        run.surplus and "it once" or "both"
      )
    end
  end
  if unchecked > 0 then
    local words = "%s came from another judge, such as the original's keyword match; tevl rescore judges afresh"
    notes[#notes + 1] = words:format(format.count(unchecked, "verdict"))
  end
  return notes
end

local function by_place(a, b)
  if a.path ~= b.path then
    return a.path < b.path
  elseif a.line ~= b.line then
    return (a.line or math.huge) < (b.line or math.huge)
  end
  return a.message < b.message
end

local function print_findings(problems, notes, extent)
  table.sort(problems, by_place)
  local doc, entries = document.new(), {}
  for i, problem in ipairs(problems) do
    entries[i] = { label = "FAIL", style = "bad", text = source.describe(problem) }
  end
  for _, note in ipairs(notes) do
    entries[#entries + 1] = { label = "NOTE", style = "warn", text = note }
  end
  doc:entries(entries)
  local found = problems[1] and format.count(#problems, "problem") or "no problems"
  doc:paragraph(("%s: %s."):format(extent, found), problems[1] and "bad" or "good")
  plain.print(doc)
end

local function run(args)
  local paths = selection.paths(args)
  local files = source.find(paths)
  if #files == 0 then
    errors.usage("no .jsonl files in %s", table.concat(paths, ", "))
  end
  local scoring = rescore.options(load_settings { judge = args.judge, assertions = args.assertions })
  local found, count, unchecked = {}, 0, 0
  local all, problems = runs.read(files, function(record, row)
    local messages, other_judge = verify.record(record, row.path, scoring)
    for _, message in ipairs(messages) do
      found[#found + 1] = { path = row.path, line = row.line, message = row.case.id .. ": " .. message }
    end
    count, unchecked = count + 1, unchecked + (other_judge and 1 or 0)
  end)
  tables.append(problems, found)
  check_runs(all, problems)
  if count == 0 and #problems == 0 then
    problems[1] = { path = files[1], message = "it holds no records" }
  end
  local extent = ("%s in %s"):format(format.count(count, "record"), format.count(#all, "run"))
  print_findings(problems, notes_on(all, unchecked), extent)
  return problems[1] and 1 or 0
end

return {
  summary = "check stored runs for damage and unsupported verdicts",
  examples = { "tevl verify", "tevl verify results/hallucination" },
  configure = function(parser)
    selection.add_paths(parser)
    options.add(parser, { "out", "judge", "assertions" })
  end,
  run = run,
}
