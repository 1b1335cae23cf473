-- JSON Lines: reading as a stream, and writing whole lines.
local core = require "tevl.core"
local dependencies = require "tevl.base.dependencies"
local errors = require "tevl.base.errors"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local limits = require "tevl.base.limits"
local make_room = require "tevl.base.make_room"

local jsonl = {}

local BLOCK_BYTES = 65536
local MARK = "\u{FEFF}"

---@class tevl.Writer
---@field write fun(self: tevl.Writer, record: any, most_bytes?: integer): true?, string? one whole line, or nothing
---@field truncate fun(self: tevl.Writer, size: integer): true?, string?
---@field release fun(self: tevl.Writer): true?, string? closes it without waiting for the disk
---@field close fun(self: tevl.Writer): true?, string?

---An iterator over a file's lines, as UTF-8, and their offsets. A line over the limit comes as false, and is never held
---whole.
---@param path string
---@param file file*
---@return fun(): (line: string|false|nil, offset: integer)
function jsonl.lines(path, file)
  local start, cause = file:read(BLOCK_BYTES)
  start = cause and errors.at(path, nil, "%s", cause) or start or ""
  if core.text.encoding(start) ~= "UTF-8" then
    local text, problem = fs.read(path, limits.converted_bytes)
    start = text or errors.usage("%s", problem)
    file:seek("end")
  end
  local line_end = not start:find("\n", 1, true) and start:find("\r.") and "\r" or "\n"
  local reader = core.lines.open(file, start, line_end, limits.line_bytes)
  return function()
    local line, offset, failure = reader:next()
    if line == nil then
      reader:close()
    end
    return failure and errors.at(path, nil, "%s", failure) or line, offset
  end
end

---@param line string|false
---@param omit? table<string, true>
---@return any value
---@return string? problem neither, for a blank line
function jsonl.decode(line, omit)
  if not line then
    return nil, ("the line is over the limit of %d MB"):format(limits.line_bytes >> 20)
  end
  make_room(#line)
  -- Joining files leaves a byte order mark at the start of any line.
  if line:sub(1, #MARK) == MARK then
    line = line:sub(#MARK + 1)
  end
  if not line:find("[^%s\26]") then
    return nil
  end
  local record, problem, mended = json.decode(omit and core.json.omit(line, omit) or line)
  if problem and omit then
    return jsonl.decode(line) -- for a message about the line as it stands
  end
  if problem then
    return nil, line:find("\0", 1, true) and fs.ZERO_BYTE or "not valid JSON: " .. problem
  elseif mended and not utf8.len(line) then
    return nil, "this is not UTF-8: save the file as UTF-8"
  end
  return record
end

local function read_record(line, omit)
  local record, problem = jsonl.decode(line, omit)
  if record ~= nil and not json.is_object(record) then
    return nil, "not a JSON object"
  end
  return record, problem
end

---Whether a write that was cut short can leave a line with this problem.
---@param problem string
---@return boolean
function jsonl.may_be_torn(problem)
  return problem == fs.ZERO_BYTE or problem:find "^not valid JSON" ~= nil
end

---Streams a file's records. Without `on_problem`, a bad line is a usage error.
---@param path string
---@param on_record fun(record: table, line: integer, offset: integer)
---@param on_problem? fun(line: integer, problem: string, is_last: boolean, offset: integer)
---@param omit? table<string, true> keys whose lists and objects are skipped unread, and come as 0
function jsonl.each(path, on_record, on_problem, omit)
  local file <close>, cause = io.open(path, "rb")
  if not file then
    return errors.usage("%s", cause)
  end
  on_problem = on_problem or function(line, problem)
    errors.at(path, line, "%s", problem)
  end
  -- A bad line waits for the next, which shows whether it was the last.
  local number, bad = 0, nil
  for line, offset in jsonl.lines(path, file) do
    number = number + 1
    local record, problem = read_record(line, omit)
    if bad and (record or problem) then
      on_problem(bad.line, bad.problem, false, bad.offset)
      bad = nil
    end
    if record then
      on_record(record, number, offset)
    elseif problem then
      bad = { line = number, problem = problem, offset = offset }
    end
  end
  if bad then
    on_problem(bad.line, bad.problem, true, bad.offset)
  end
end

local function open(path, fresh)
  local writer, cause, kind = core.jsonl.open(path, fresh)
  dependencies.ignore(path)
  return writer, cause and ("%s: %s"):format(path, cause), kind
end

---Starts a new file, and refuses one that exists.
---@param path string
---@return tevl.Writer?
---@return string? problem
---@return "exists"? kind
function jsonl.create(path)
  return open(path, true)
end

---Adds to a file, unless another process is writing to it.
---@param path string
---@return tevl.Writer?
---@return string? problem
---@return "busy"? kind
function jsonl.append(path)
  return open(path, false)
end

return jsonl
