-- The JSON values in a log file: one on each line, one or several over many lines, or the samples in Inspect's archive.
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local jsonl = require("tevl.base").jsonl
local limits = require("tevl.base").limits
local process = require("tevl.base").process
local text = require("tevl.base").text

local TOO_LARGE = "one JSON value is over the limit of %d MB; JSONL has no limit, and `jq -c '.[]'` makes it of a list"
local UNZIP = "%s; `inspect log convert --to json` makes a log that needs no unzip"

---@alias tevl.OnLogValue fun(place: string, value: any, problem: string?)

local function unzip(...)
  local child <close>, problem = process.spawn { "unzip", stderr = "pipe", ... }
  if not child then
    return nil, UNZIP:format(problem)
  end
  child:close_input()
  local output, complaint = child:read_all()
  if child:wait() ~= 0 then
    return nil, UNZIP:format("unzip cannot read it: " .. text.trim(complaint):match "[^\n]*")
  end
  return output
end

local function literal(name)
  return (name:gsub("[%[*?]", "[%0]"))
end

local function each_sample(path, on_value)
  local archive = literal(fs.absolute(path))
  local listing, problem = unzip("-Z1", archive)
  if not listing then
    return on_value(path, nil, problem)
  end
  for name in listing:gmatch "[^\n]+" do
    if name:find "^samples/.*%.json$" then
      local sample, cause = unzip("-p", archive, literal(name))
      if sample then
        sample, cause = jsonl.decode(sample)
      end
      on_value(path .. "/" .. name, sample, cause)
    end
  end
end

local function each_line(path, lines, from, to, on_value)
  for number = from, to do
    local value, problem = jsonl.decode(lines[number])
    if value ~= nil or problem then
      on_value(("%s:%d"):format(path, number), value, problem)
    end
  end
end

local function is_whole(line)
  return line and line:find "^{" and json.decode(line) ~= nil
end

-- The place is that of the value, or of the mistake in it.
local function decode_block(path, lines, first, last)
  local value, problem = jsonl.decode(table.concat(lines, "\n", first, last))
  local cause, position = (problem or ""):match "^(.*) at character (%d+)$"
  local number, left = first, tonumber(position) or 0
  while number < last and left > #lines[number] + 1 do
    number, left = number + 1, left - #lines[number] - 1
  end
  return ("%s:%d"):format(path, number), value, cause or problem
end

-- What is not one value may be several, each from the left margin, as jq prints them.
local function each_in_block(path, lines, first, last, on_value)
  local place, value, problem = decode_block(path, lines, first, last)
  if value or lines[first]:find "^%s*%[" then
    return on_value(value and path or place, value, problem)
  end
  local from = first
  for number = first + 1, last + 1 do
    if number > last or lines[number]:find "^{" then
      if is_whole(lines[from]) then
        each_line(path, lines, from, number - 1, on_value)
      else
        on_value(decode_block(path, lines, from, number - 1))
      end
      from = number
    end
  end
end

local function opens_block(line)
  return line and line:find "^[%s\239\187\191]*[{%[]" and text.trim(line):find("[{%[,:]$", -1)
end

-- A value over many lines is held until the file ends. Two whole objects in a row show JSONL with a torn first line.
local function each_in_text(path, file, on_value)
  local number, held, first, bytes, is_jsonl = 0, {}, nil, 0, false
  for line in jsonl.lines(path, file) do
    number = number + 1
    held[number], first = line, first or not is_jsonl and opens_block(line) and number or nil
    bytes = first and bytes + (line and #line or limits.line_bytes) + 1 or 0
    if bytes > limits.line_bytes then
      return on_value(path, nil, TOO_LARGE:format(limits.line_bytes >> 20))
    elseif not first or is_whole(line) and is_whole(held[number - 1]) then
      is_jsonl = is_jsonl or is_whole(line)
      each_line(path, held, first or number, number, on_value)
      held, first = {}, nil
    end
  end
  if first then
    each_in_block(path, held, first, number, on_value)
  end
end

local UNPACKERS = { gz = "zcat", zst = "zstdcat", xz = "xzcat", bz2 = "bzcat" }

---@param path string
---@param on_value tevl.OnLogValue
return function(path, on_value)
  local file <close>, cause = io.open(path, "rb")
  local unpacker = UNPACKERS[path:lower():match "%.(%w+)$"]
  if not file or fs.kind(path) == "directory" then
    on_value(path, nil, cause and cause:match ".*: (.*)" or "the folder cannot be listed")
  elseif path:lower():find "%.eval$" then
    each_sample(path, on_value)
  elseif unpacker then
    on_value(path, nil, ("it is compressed; read it with: %s FILE | tevl audit /dev/stdin"):format(unpacker))
  else
    each_in_text(path, file, on_value)
  end
end
