-- Reads other programs' logs as conversations. An importer knows one format; the rest is the same for all.
local each_value = require "tevl.record.logs.values"
local errors = require("tevl.base").errors
local events = require "tevl.record.logs.events"
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local new_fold = require "tevl.record.logs.fold"
local new_spool = require "tevl.record.logs.spool"
local script = require("tevl.base").script
local source = require "tevl.record.source"
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local text = require("tevl.base").text
local trace = require "tevl.record.logs.trace"

---@class tevl.LogConversation
---@field id string
---@field place string Where it starts.
---@field messages table[] In chat-completions shape.
---@field missing? string What the log left out, so that it cannot be called clean.

---What an importer finds: a `tevl.LogSpan`, or this.
---@class tevl.Imported
---@field id? string|integer
---@field messages? any
---@field append? boolean The messages follow those of the same `id`, or else this file's last.
---@field request? any In place of `messages`: what a model was sent, and
---@field response? any what it answered.
---@field session? string
---@field follows? string The `id` of the request that this one continues without repeating it.

---Gives nil for a value that is not in its format.
---@alias tevl.Importer fun(value: table): table[]?

local logs = {}

-- The more particular formats come first.
local BUILT_IN = {
  (require "tevl.record.importers.spans"),
  (require "tevl.record.importers.langfuse"),
  (require "tevl.record.importers.langsmith"),
  (require "tevl.record.importers.tau2"),
  (require "tevl.record.importers.inspect"),
  (require "tevl.record.importers.atif"),
  (require "tevl.record.importers.managed_agent"),
  (require "tevl.record.importers.claude_code"),
  (require "tevl.record.importers.requests"),
  (require "tevl.record.importers.chat"),
}
local EXTENSIONS = text.word_set "json jsonl ndjson eval gz zst xz bz2"
local ENVELOPES = { "data", "spans", "traces", "runs", "conversations", "results", "logs", "items" }
local UNKNOWN =
  "not in a format that tevl knows: expected {id, messages}, a request or a span; --importer FILE adds one"
local QUEUED, SPANS = "queued ", "spans " -- keys in the spool

local function is_empty(path)
  local file <close> = io.open(path, "rb")
  return file ~= nil and file:seek "end" == 0
end

-- Rotation adds a number or a date to a log's name.
local function is_log(path)
  return EXTENSIONS[fs.basename(path):lower():match "%.(%a%w*)%f[%W][%d._-]*$"]
end

-- An empty file may be the one that standard output goes to.
local function files_below(folder, results, others)
  local found, unreadable = fs.walk(folder)
  local problems, own = tables.keys(unreadable), fs.absolute(results) .. "/"
  local is_wanted = (fs.absolute(folder) .. "/"):find(own, 1, true) == 1
  found = tables.filter(found, function(path)
    local is_own = not is_wanted and fs.absolute(path):find(own, 1, true) == 1
    if is_own or fs.basename(path):find "^%." or is_empty(path) then
      return false
    elseif is_log(path) then
      return true
    end
    others[#others + 1] = path
  end)
  return tables.append(found, problems)
end

---The logs among these files and folders, each once.
---@param paths string[]
---@param results string the folder of earlier audits, which are no logs
---@return string[] logs, string[] others the folders' files that are not named as logs are
function logs.find(paths, results)
  local others = {}
  return source.expand(paths, function(folder)
    return files_below(folder, results, others)
  end), others
end

---@param path string
---@return tevl.Importer
function logs.importer(path)
  return script.load_function(path, "--importer", "function(value)").read
end

-- A trace is whole only when the logs end. Whatever comes after the first one waits with it, to keep its place.
local function enqueue(reading, item)
  reading.queued = reading.queued + 1
  reading.spool:push(QUEUED .. reading.queued, item)
end

local function piece_of_trace(spool, id, place)
  local spans, count = {}, 0
  for span in spool:each(SPANS .. id) do
    count = count + 1
    spans[span.id] = tables.merge(spans[span.id], span, { order = count })
  end
  local piece = trace.conversation(spans)
  return piece and tables.assign(piece, { id = id, place = place, scope = piece.session })
end

local function fold_queued(reading, item)
  local piece = item.events and item or piece_of_trace(reading.spool, item.trace, item.place)
  return piece and reading.fold:add(piece)
end

local function piece_of(found, place, file)
  local id, session = events.name(found, "id"), events.name(found, "session")
  if found.request then
    local list, said = events.of(found.request), events.of(found.response, "assistant")
    for _, event in ipairs(said) do
      event.fresh, list[#list + 1] = true, event
    end
    local key = events.name(found.response, "id") or id
    local piece =
      { id = session or id, place = place, events = list, scope = session, key = key, follows = found.follows }
    local is_stream = type(found.response) == "string"
      and (found.response:find "^data:" or found.response:find "^event:")
    piece.missing = found.response and (is_stream or not said[1]) and "a response is empty, or a raw stream" or nil
    return piece
  elseif not found.append and not (type(found.messages) == "table" and found.messages[1]) then
    error(json.is_array(found.messages) and "`messages` is empty" or "`messages` is not a list", 0)
  end
  local piece = { id = id or session, place = place, events = events.of(found.messages) }
  if found.append then
    file.session = piece.id or file.session
    piece.id, piece.key = file.session, file.session and "session " .. file.session or "file " .. file.path
    piece.follows = piece.key
    return piece.events[1] and piece
  end
  piece.whole, piece.scope = id ~= nil, session or id
  return piece
end

local function add_found(reading, found, place)
  if found.trace then
    local is_new = reading.spool:is_empty(SPANS .. found.trace)
    reading.spool:push(SPANS .. found.trace, found)
    return is_new and enqueue(reading, { trace = found.trace, place = place })
  end
  local piece = piece_of(found, place, reading.file)
  if piece and reading.queued > 0 then
    enqueue(reading, piece)
  elseif piece then
    reading.fold:add(piece)
  end
end

local function import(reading, value, place)
  for _, importer in ipairs(reading.importers) do
    local list = importer(value)
    if list then
      if type(list) ~= "table" or next(list) ~= nil and type(list[1]) ~= "table" then
        error("an importer must return nil or a list of {id, messages}", 0)
      end
      for number, found in ipairs(list) do
        local here = list[2] and not (found.trace or found.append) and place .. "#" .. number or place
        reading.attempt(here, add_found, reading, found, here)
      end
      return
    end
  end
  local items = json.is_array(value) and value or events.field(value, table.unpack(ENVELOPES))
  for number, item in ipairs(json.is_array(items) and items or error(UNKNOWN, 0)) do
    local here = place .. "#" .. number
    reading.attempt(here, import, reading, type(item) == "table" and item or {}, here)
  end
end

---Gives the conversations in these files, once it has read them all. It names all that cannot be read without stopping.
---@param job {files: string[], importers: tevl.Importer[], scratch: string} The user's importers are tried first. The
---folder `scratch` must have room for a copy of the logs.
---@param on_conversation fun(conversation: tevl.LogConversation)
---@param on_problem fun(place: string, problem: string)
function logs.each(job, on_conversation, on_problem)
  local spool <close> = new_spool(job.scratch)
  local reading = { spool = spool, queued = 0, fold = new_fold(spool) }
  reading.importers = table.move(BUILT_IN, 1, #BUILT_IN, #job.importers + 1, tables.merge(job.importers))
  function reading.attempt(place, work, ...)
    local ok, problem = pcall(work, ...)
    if problem == task.INTERRUPTED or not ok and type(problem) == "table" and problem.endpoint then
      error(problem, 0)
    elseif not ok then
      on_problem(place, errors.message(problem))
    end
  end
  for _, path in ipairs(job.files) do
    reading.file = { path = path }
    each_value(path, function(place, value, problem)
      if type(value) ~= "table" then
        return on_problem(place, problem or "not a JSON object or list")
      end
      reading.attempt(place, import, reading, value, place)
    end)
  end
  for number = 1, reading.queued do
    local item = spool:top(QUEUED .. number)
    reading.attempt(item.place, fold_queued, reading, item)
  end
  reading.fold:each(on_conversation)
end

return logs
