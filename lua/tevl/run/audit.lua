-- Judges the conversations in some logs, and stores a record of each.
local batch = require("tevl.record").batch
local errors = require("tevl.base").errors
local files = require "tevl.run.files"
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local jsonl = require("tevl.base").jsonl
local logs = require("tevl.record").logs
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local text = require("tevl.base").text

local audit = {}

---@class tevl.AuditJob
---@field files string[]
---@field importers tevl.Importer[]
---@field label string
---@field log? string tells the logs from others, so that a newer audit of them replaces this one
---@field out string the results folder
---@field judging tevl.Judging

-- The file takes its name only once it is whole, so that no gate can pass on a part of the logs.
local UNFINISHED = ".part"
local INPUT_COLUMNS = 200

---@return any never
local function cannot_store(problem)
  return errors.incomplete("cannot store the audit: %s (--out DIR names another folder)", problem)
end

---@return tevl.Writer
---@return string path
---@return string name
local function create(job)
  local folder = fs.join(job.out, "audit", files.folder_name(job.label))
  local made, problem = fs.mkdir(folder)
  if not made then
    cannot_store(problem)
  end
  local stem, copy = os.date "!run_%Y%m%d_%H%M%S", 0
  while true do
    copy = copy + 1
    local name = stem .. (copy > 1 and ("_%02d"):format(copy) or "")
    local path = fs.join(folder, name .. ".jsonl")
    if not fs.kind(path) then
      local writer, cause, is_taken = jsonl.create(path .. UNFINISHED)
      if not is_taken then
        return writer or cannot_store(cause), path, name
      end
    end
  end
end

-- The evidence of a failure starts with the name of its tool.
local function failed_tool(scores)
  local failure = tables.find(scores.evidence or {}, function(item)
    return item.kind == "failure"
  end)
  return failure and failure.fact:match "^%S+"
end

---Nothing is stored if there is no conversation.
---@param job tevl.AuditJob
---@param on_record fun(record: table) in the order of the logs; what could not be read is an error of the kind "log"
---@return string? path of the records
function audit.run(job, on_record)
  local writer, path, name = create(job)
  local _ <close> = task.defer(function()
    os.remove(path .. UNFINISHED)
  end)
  local shared = { format = 1, suite = "audit", label = job.label, target_model = job.label, run_id = name }
  local conversations = 0
  shared.timestamp, shared.log = os.date "!%Y-%m-%dT%H:%M:%SZ", job.log
  local function store(record)
    local written, problem = writer:write(record)
    on_record(written and record or cannot_store(problem))
  end
  local function store_error(record, kind, problem)
    store(tables.assign(record, { status = "error", error_kind = kind, error = problem }))
  end
  local queue = batch.queue(function(record)
    return job.judging:scores(record)
  end, function(scores, record)
    scores.fatal, scores.failed_tool = nil, failed_tool(scores)
    store(json.drop_nulls(tables.assign(record, scores)))
  end, function(_, problem, record)
    store_error(record, "score", problem)
  end, job.judging.workers)
  local logged = { files = job.files, importers = job.importers, scratch = fs.dirname(path) }
  logs.each(logged, function(conversation)
    local record = tables.merge(shared, { status = "ok", case_id = conversation.id, source = conversation.place })
    local request = tables.find(conversation.messages, function(message)
      return message.role == "user"
    end)
    record.conversation, record.missing = conversation.messages, conversation.missing
    record.calls = #tables.filter(conversation.messages, function(message)
      return message.role == "tool"
    end)
    record.input, conversations = request and text.truncate(request.content, INPUT_COLUMNS), conversations + 1
    queue.add(record, conversation.place)
  end, function(place, problem)
    store_error(tables.merge(shared, { case_id = place, source = place }), "log", problem)
  end)
  queue.flush()
  local closed, problem = writer:close()
  if conversations == 0 then
    return nil
  elseif closed then
    closed, problem = os.rename(path .. UNFINISHED, path)
  end
  return closed and path or cannot_store(problem)
end

return audit
