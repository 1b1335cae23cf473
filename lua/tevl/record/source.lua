-- Finds results files, streams their records, and fetches one again when its transcript is wanted.
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local jsonl = require("tevl.base").jsonl
local make_room = require("tevl.base").make_room
local original = require "tevl.record.importers.original"
local tables = require("tevl.base").tables

local source = {}

local FORMAT = 1
local MAX_PASSES = 3
local PEEK_BYTES = 256
local ONE_ARRAY = "this is one JSON array, and tevl reads a record a line; to convert it: jq -c '.[]' FILE > runs.jsonl"

---A line that could not be used.
---@class tevl.Problem
---@field path string
---@field line? integer
---@field message string

---Whether this file is made from others.
---@param path string
---@return boolean
function source.is_merged(path)
  local name = fs.basename(path)
  return name == "merged.jsonl" or name == "merged.tevl.jsonl"
end

---@param name string of a run's file, or a command's id
---@return string time as digits that sort; empty if the name has none
function source.time_in(name)
  return table.concat { name:match "(%d%d%d%d%d%d%d%d)[T_](%d%d%d%d%d%d)" }
end

---What the name of a run's file tells.
---@param name string
---@return {order: string, shard: string?}? parts nil for any other name; `order` sorts as the files were made
function source.name_parts(name)
  local time = source.time_in(name)
  if time == "" or not name:find "%.jsonl$" then
    return nil
  end
  local index, count = name:match "_shard(%d+)of(%d+)"
  local copy = name:match "_(%d%d%d?%d?)%.jsonl$" or "1"
  return { order = ("%s %4s"):format(time, copy), shard = index and index .. "/" .. count }
end

-- A merged file repeats the runs in the folders beside it, so it is read only when they are not.
local function is_repeat(path, files)
  if not source.is_merged(path) then
    return false
  end
  local folder = fs.dirname(fs.absolute(path)) .. "/"
  return tables.find(files, function(other)
    local place = fs.absolute(other)
    return place:sub(1, #folder) == folder and place:find("/", #folder + 1, true)
  end) ~= nil
end

---The results files below a folder. What cannot be read is listed too, so that reading it tells of the problem.
---@param folder string
---@return string[]
function source.below(folder)
  local found, unreadable = fs.walk(folder)
  local problems = tables.keys(unreadable)
  return tables.filter(tables.append(found, problems), function(path)
    return ("/" .. path):lower():find "/[^/.][^/]*%.jsonl$" or fs.kind(path) == "directory"
  end)
end

---These files, and those below these folders, each once.
---@param paths string[]
---@param below fun(folder: string): string[]
---@return string[]
function source.expand(paths, below)
  local files, seen = {}, {}
  for _, path in ipairs(paths) do
    local kind = fs.kind(path) or errors.usage("%s: no such file or folder", path)
    for _, file in ipairs(kind == "directory" and below(path) or { path }) do
      if not seen[fs.absolute(file)] then
        seen[fs.absolute(file)] = true
        files[#files + 1] = file
      end
    end
  end
  return files
end

---The results files among these files and folders, each once.
---@param paths string[]
---@return string[]
function source.find(paths)
  local files = source.expand(paths, source.below)
  return tables.filter(files, function(file)
    return not is_repeat(file, files)
  end)
end

-- Makes a decoded line a record that reports can rely on; else says why it is none.
local function refusal(record)
  json.drop_nulls(record)
  if record.format ~= nil and record.format ~= FORMAT then
    return ("the record has format %s, and this tevl reads format %d"):format(json.encode(record.format), FORMAT)
  end
  original.adapt(record)
  if type(record.case_id) == "number" then
    record.case_id = tostring(record.case_id)
  elseif type(record.case_id) ~= "string" then
    return "not a record: it has no case_id"
  end
end

-- Whether the file opens with `[{` and closes with `]`, as one JSON array of records does.
local function is_one_array(file)
  local opens = (file:read(PEEK_BYTES) or ""):find "^[%s\239\187\191]*%[%s*{"
  return opens and file:seek("set", math.max(0, file:seek "end" - PEEK_BYTES)) and file:read("a"):find "}%s*%]%s*$"
end

---Streams a file's records. Their top-level nulls are dropped, and the original's are adapted.
---@param path string
---@param on_record fun(record: table, line: integer, offset: integer)
---@param on_problem fun(problem: tevl.Problem)
---@param omit? table<string, true> fields that will not be read
function source.each(path, on_record, on_problem, omit)
  -- One unreadable file must not cost the report on all the others. A pipe can be opened only once.
  if fs.kind(path) ~= "other" then
    local file <close>, cause = io.open(path, "rb")
    if not file then
      return on_problem { path = path, message = tostring(cause):match ".*: (.*)" }
    elseif is_one_array(file) then
      return on_problem { path = path, message = ONE_ARRAY }
    end
  end
  jsonl.each(path, function(record, line, offset)
    local message = refusal(record)
    if message then
      on_problem { path = path, line = line, message = message }
    else
      on_record(record, line, offset)
    end
  end, function(line, problem, is_last)
    local message = (is_last and "torn last line, " or "") .. problem
    on_problem { path = path, line = line, message = message }
  end, omit)
end

local function decode(line, row)
  make_room(#(line or ""))
  local record = line and json.decode(line)
  return json.is_object(record) and not refusal(record) and record.case_id == row.case.id and record or nil
end

-- A row's line and its record. Offsets are of no use in a file that is not UTF-8, which is read again from its start.
local function read_again(row)
  local file <close> = fs.kind(row.path) == "file" and io.open(row.path, "rb") or nil
  local line = file and file:seek("set", row.offset) and file:read "l"
  local record = decode(line, row)
  if file and not record then
    jsonl.each(row.path, function(value, number)
      line = number == row.line and json.encode(value) or line
    end, function() end)
    record = decode(line, row)
  end
  return record, record and line
end

---The record behind a row.
---@param row tevl.Row
---@return table? record nil if the file was a pipe, or has changed since it was read
function source.fetch(row)
  return (read_again(row))
end

---The line of JSON behind a row, as it is stored.
---@param row tevl.Row
---@return string? line nil if the file was a pipe, or has changed since it was read
function source.line(row)
  local _, line = read_again(row)
  return line and line:match("^.*}")
end

---@param problem tevl.Problem
---@return string
function source.describe(problem)
  return ("%s%s: %s"):format(problem.path, problem.line and ":" .. problem.line or "", problem.message)
end

local function fingerprint(files)
  local sizes = {}
  for i, path in ipairs(files) do
    local file <close> = io.open(path, "rb")
    sizes[i] = path .. " " .. tostring(file and file:seek("end"))
  end
  return table.concat(sizes, "\n")
end

---Derives files from others, and again if those changed meanwhile: of two processes that finish together, the slower
---must not leave its older view on top of the other's.
---@param find fun(): string[] lists the sources
---@param derive fun(files: string[]): any, string?
---@return any result of `derive`
---@return string? message
function source.until_current(find, derive)
  local result, message
  for _ = 1, MAX_PASSES do
    local files = find()
    local before = fingerprint(files)
    result, message = derive(files)
    if not result or fingerprint(find()) == before then
      break
    end
  end
  return result, message
end

return source
