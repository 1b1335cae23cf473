-- Runs a function over the records of some files, in order, and reports each bad line without stopping.
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local jsonl = require("tevl.base").jsonl
local secrets = require("tevl.base").secrets
local source = require "tevl.record.source"
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local terminal = require("tevl.base").terminal

local batch = {}

-- Records held at once while a judge that calls a model works on several.
local WINDOW = 64

local function attempt(work, item)
  local ok, result = pcall(work, item.record)
  if not ok and result == task.INTERRUPTED then
    error(result, 0)
  end
  item.ok, item.result = ok, result
end

---Nil for a pipe.
local function size_of(path)
  local file <close> = fs.kind(path) == "file" and io.open(path, "rb") or nil
  return file and file:seek "end"
end

---Works on the records that are added, and delivers in their order. The last few wait for `flush`.
---@param work fun(record: table): any
---@param deliver fun(result: any, record: table, place: string)
---@param complain fun(place: string, problem: string, record: table) Hears of work that raised an error.
---@param workers? integer
---@return {add: fun(record: table, place: string), flush: fun()}
function batch.queue(work, deliver, complain, workers)
  local waiting = {}
  local function flush()
    if workers then
      task.map(waiting, function(item)
        return attempt(work, item)
      end, workers)
    elseif waiting[1] then
      attempt(work, waiting[1])
    end
    for _, item in ipairs(waiting) do
      if item.ok then
        deliver(item.result, item.record, item.place)
      else
        complain(item.place, secrets.mask(errors.message(item.result)), item.record)
      end
    end
    waiting = {}
  end
  local function add(record, place)
    waiting[#waiting + 1] = { record = record, place = place }
    if not workers or #waiting >= math.max(WINDOW, workers) then
      flush()
    end
  end
  return { add = add, flush = flush }
end

---@param paths string[] Files or folders.
---@param work fun(record: table): any
---@param deliver fun(result: any, record: table, place: string) Hears the results in the order of the records.
---@param workers? integer How many records to work on at once; only of use if `work` waits.
---@return integer problems How many lines could not be used.
function batch.each(paths, work, deliver, workers)
  local files, problems = source.find(paths), 0
  if #files == 0 then
    errors.usage("no .jsonl files in %s", table.concat(paths, ", "))
  end
  local function complain(place, message)
    problems = problems + 1
    terminal.notice("tevl: %s: %s", place, message)
  end
  local queue = batch.queue(work, deliver, complain, workers)
  -- Standard output may be going to one of these files, and what is written there must not be read back.
  local sizes = {}
  for _, path in ipairs(files) do
    sizes[path] = size_of(path)
  end
  local function is_new(path, offset)
    return sizes[path] and offset >= sizes[path] and size_of(path) ~= sizes[path]
  end
  for _, path in ipairs(files) do
    jsonl.each(path, function(record, line, offset)
      if not is_new(path, offset) then
        queue.add(record, path .. ":" .. line)
      end
    end, function(line, problem, _, offset)
      if not is_new(path, offset) then
        complain(path .. ":" .. line, problem)
      end
    end)
  end
  queue.flush()
  return problems
end

---Writes one record to standard output.
---@param record table
---@param changes? table Fields to write in place of its own.
function batch.print(record, changes)
  local ok, problem = io.stdout:write(json.encode(changes and tables.merge(record, changes) or record), "\n")
  if not ok then
    errors.usage("cannot write to standard output: %s", problem)
  end
end

return batch
