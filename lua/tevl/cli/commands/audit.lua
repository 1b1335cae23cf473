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
local terminal = require("tevl.base").terminal

local count = report.format.count

local MAX_NOTICES = 20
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

local function is_tool_use(message)
  return message.role == "tool" or (message.tool_calls or {})[1] ~= nil
end

local function audit_files(args, settings, label)
  local tally, trouble, told = report.audit.tally(), { log = 0, missing = 0, unjudged = 0, no_calls = true }, 0
  local job = { label = label, out = settings.out, files = logs.find(args.paths, fs.join(settings.out, "audit")) }
  job.importers, job.judging = tables.map(args.importers, logs.importer), judging.load(settings)
  if not job.files[1] then
    local words = "no .json, .jsonl, .ndjson or .eval files in %s; to read any other file as JSON, name the file itself"
    errors.usage(words, table.concat(args.paths, ", "))
  end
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
    trouble.no_calls = trouble.no_calls and not tables.find(record.conversation or {}, is_tool_use)
    if args.jsonl and kind ~= "log" then
      print_line(record)
    end
  end)
  return path or errors.usage("no conversations in %s", table.concat(args.paths, ", ")), tally, trouble
end

local function shortfalls(trouble)
  local entries = {}
  local function add(number, label, noun, words)
    entries[#entries + 1] = number > 0 and { label = label, style = "warn", text = count(number, noun) .. words } or nil
  end
  add(trouble.log, "SKIPPED", "line", " could not be read")
  add(trouble.missing, "NO CONTENT", "conversation", " lacked message content, and so cannot pass as clean")
  add(trouble.unjudged, "ERROR", "conversation", " could not be judged")
  return entries
end

local NO_CALLS = {
  label = "NO CALLS",
  style = "warn",
  text = "these logs hold no tool call, so no failure could be found",
  details = { "Log each call and its result. If they are there in a shape of your own, give --importer FILE." },
}

local function print_summary(label, tally, trouble, args)
  local doc = report.document.new()
  if args.jsonl then
    for _, entry in ipairs(shortfalls(trouble)) do
      terminal.notice("%s", entry.text)
    end
  else
    report.audit_section.summary(doc, label, tally)
    local entries = shortfalls(trouble)
    entries[#entries + 1] = trouble.no_calls and NO_CALLS or nil
    doc:entries(entries)
    report.plain.print(doc)
  end
  io.stdout:flush()
end

-- The page holds every conversation, so its cost is not flat.
local function write_page(folder, path)
  if fs.size(path) > limits.audit_page_bytes then
    terminal.notice "this audit is large, so no page was written; to write one: tevl report --report"
    return true
  end
  local published, problem = report.publish.after_run(folder, { path })
  if published then
    report.publish.announce(published)
  else
    terminal.notice("%s", problem)
  end
  return published
end

local function run(args)
  local settings, gates = settings_of(args), report.gates.parse(args)
  local label = args.name or fs.basename(fs.absolute(args.paths[1])):gsub("(.)%.%a+$", "%1")
  report.gates.validate(gates, { "audit" })
  context.start(settings)
  local path, tally, trouble = audit_files(args, settings, label)
  print_summary(label, tally, trouble, args)
  terminal.notice("records: %s", path)
  local written = settings.no_analyze or write_page(settings.out, path)
  local status = report.gates.announce(report.gates.check({ tally:group(label) }, gates))
  if not written or trouble.unjudged > settings.max_errors then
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
