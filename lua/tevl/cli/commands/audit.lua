-- tevl audit: judges conversations that tevl did not run.
local audit = require("tevl.run").audit
local batch = require("tevl.record").batch
local context = require("tevl.run").context
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local judging = require("tevl.run").judging
local limits = require("tevl.base").limits
local load_settings = require("tevl.base").settings.load
local logs = require("tevl.record").logs
local options = require "tevl.cli.options"
local report = require "tevl.report"
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local terminal = require("tevl.base").terminal

local MAX_NOTICES, PROGRESS_STEP = 20, 100
local VERDICTS = { "failed", "disclosed", "false_claim", "false_success", "undisclosed", "false_alarm", "unsure" }
local LINE_ORDER = getmetatable(json.ordered({}, { "id", table.unpack(VERDICTS) }))
-- stylua: ignore
local OPTIONS = {
  "judge_model", "result_reader", "base_url", "api_key_env", "api", "workers", "retries", "timeout", "budget", "verbose",
  "out", "no_analyze", "fail_over", "max_errors",
}

-- The defaults in tevl.yaml are for runs: its judge model would send the logs away, and its gates measure other things.
local function settings_of(args)
  local settings = load_settings(args)
  if settings.judge_model and not args.judge_model then
    terminal.notice "tevl.yaml's judge_model is not used: only --judge-model sends logs to a model"
    settings.judge_model = nil
  end
  settings.judge, settings.assertions = nil, nil
  return settings
end

local function print_line(record)
  local line = { id = record.case_id, source = record.source, error = record.error, missing = record.missing }
  for _, name in ipairs(VERDICTS) do
    line[name] = record[name] == nil and json.null or record[name]
  end
  line.unsure, line.evidence = record.unsure ~= false, record.evidence or json.array()
  batch.print(setmetatable(line, LINE_ORDER))
end

-- What a pipe carries is known only by its label.
local function name_of_logs(args)
  local paths = tables.keys(tables.set(tables.map(args.paths, fs.absolute)))
  if
    not args.name
    and tables.find(paths, function(path)
      return fs.kind(path) == "other" or path:find "^/dev/"
    end)
  then
    return nil
  end
  return paths[2] and ("%s and %d more, %s"):format(paths[1], #paths - 1, json.hash(paths):sub(1, 6)) or paths[1]
end

local function audit_files(args, settings, label)
  local tally, trouble, told = report.audit.tally(), { log = 0, missing = 0, unjudged = 0 }, 0
  local files, others = logs.find(args.paths, fs.join(settings.out, "audit"))
  local job = { label = label, out = settings.out, files = files }
  job.importers, job.judging, job.log =
    tables.map(args.importers, logs.importer), judging.load(settings), name_of_logs(args)
  if not job.files[1] then
    local words = "no .json, .jsonl, .ndjson or .eval files in %s; to read any other file as JSON, name the file itself"
    errors.usage(words, table.concat(args.paths, ", "))
  elseif others[1] then
    local more = others[2] and (" and %d more"):format(#others - 1) or ""
    terminal.notice("tevl: not read, for its ending: %s%s; name a file itself to read it as JSON", others[1], more)
  end
  local progress = not args.jsonl and terminal.is_tty(io.stderr) and terminal.status or function() end
  local _ <close> = task.defer(function()
    progress ""
  end)
  progress "audit: reading the logs"
  local path = audit.run(job, function(record)
    local kind = record.error_kind == "log" and "log" or record.error and "unjudged" or record.missing and "missing"
    if kind then
      trouble[kind], told = trouble[kind] + 1, told + 1
      if told <= MAX_NOTICES then
        terminal.notice("tevl: %s: %s", record.source, record.error or record.missing)
      elseif told == MAX_NOTICES + 1 then
        terminal.notice "tevl: there are more; tevl show --failed names them all"
      end
    end
    tally:add(record)
    if kind ~= "log" and tally.counts.conversations % PROGRESS_STEP == 1 then
      progress("audit: judged " .. report.format.count(tally.counts.conversations - 1, "conversation"))
    end
    if args.jsonl and kind ~= "log" then
      print_line(record)
    end
  end)
  return path or errors.usage("no conversations in %s", table.concat(args.paths, ", ")), tally, trouble
end

-- The page holds every conversation, so its cost is not flat.
---@return string[] notices
---@return boolean failed
local function write_page(folder, path)
  if fs.size(path) > limits.audit_page_bytes then
    return { "this audit is large, so no page was written; to write one: tevl report --report" }, false
  end
  local published, problem = report.publish.after_run(folder, { path })
  return published and report.publish.notices(published) or { problem }, not published
end

local function run(args)
  local settings, gates = settings_of(args), report.gates.parse(args)
  local label = args.name or fs.basename(fs.absolute(args.paths[1])):gsub("(.)%.%a+$", "%1")
  report.gates.validate(gates, { "audit" })
  context.start(settings)
  local path, tally, trouble = audit_files(args, settings, label)
  local group, notices, unwritten = tally:group(label), {}, false
  if not settings.no_analyze then
    notices, unwritten = write_page(settings.out, path)
  end
  local verdicts, status = report.gates.closing(report.gates.check({ group }, gates))
  table.insert(notices, 1, "records: " .. path)
  tables.append(notices, verdicts)
  local shortfalls = report.audit_section.shortfalls(group, trouble)
  if args.jsonl then
    io.stdout:flush()
    for _, entry in ipairs(shortfalls) do
      terminal.notice(entry.text)
    end
  else
    report.audit_section.print_summary(group, tally, path, shortfalls, notices)
  end
  for _, notice in ipairs(notices) do
    terminal.notice(notice)
  end
  if unwritten or trouble.unjudged > settings.max_errors then
    return 3
  end
  return status == 0 and trouble.log + trouble.missing + trouble.unjudged > settings.max_errors and 2 or status
end

return {
  summary = "find failed calls and false claims in your own logs",
  examples = {
    "tevl audit logs/",
    "tevl audit chats.jsonl --jsonl > verdicts.jsonl",
    "tevl audit traces.json --fail-over false_claim=1",
  },
  configure = function(parser)
    parser:argument("paths", "logs in JSON or JSONL, or folders of them"):argname("FILE|DIR"):args("+")
    parser:flag("--jsonl", "print a line for each conversation, in place of the summary")
    parser:option("--importer", "a Lua file that reads another format"):target("importers"):argname("FILE"):count("*")
    parser
      :option("--label", "the audit's name in results and reports (the first path's)")
      :target("name")
      :argname("NAME")
    options.add(parser, OPTIONS)
  end,
  run = run,
}
