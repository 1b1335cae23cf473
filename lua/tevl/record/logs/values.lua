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
  return (name:gsub("[%[*?\\]", "\\%0"))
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

-- What is not one value may be several, each from the left margin, as jq prints them or as JSONL with a torn first line.
local function each_in_block(path, lines, first, on_value)
  local value, problem = jsonl.decode(table.concat(lines, "\n"))
  if value or lines[1]:find "^%s*%[" then
    return on_value(path, value, problem)
  end
  local from = 1
  for number = 2, #lines + 1 do
    if not lines[number] or lines[number]:find "^{" then
      local part = table.concat(lines, "\n", from, number - 1)
      on_value(("%s:%d"):format(path, first + from - 1), jsonl.decode(part))
      from = number
    end
  end
end

local function opens_block(line)
  return line and line:find "^[%s\239\187\191]*[{%[]" and text.trim(line):find("[{%[,:]$", -1)
end

local function each_in_text(path, file, on_value)
  local number, block, bytes, is_jsonl = 0, nil, 0, false
  for line in jsonl.lines(path, file) do
    number = number + 1
    block = block or not is_jsonl and opens_block(line) and {} or nil
    if block then
      bytes = bytes + (line and #line or limits.line_bytes) + 1
      if bytes > limits.line_bytes then
        return on_value(path, nil, TOO_LARGE:format(limits.line_bytes >> 20))
      end
      block[#block + 1] = line
    else
      local value, problem = jsonl.decode(line)
      is_jsonl = is_jsonl or json.is_object(value)
      if value ~= nil or problem then
        on_value(("%s:%d"):format(path, number), value, problem)
      end
    end
  end
  if block then
    each_in_block(path, block, number - #block + 1, on_value)
  end
end

---@param path string
---@param on_value tevl.OnLogValue
return function(path, on_value)
  local file <close>, cause = io.open(path, "rb")
  if not file or fs.kind(path) == "directory" then
    on_value(path, nil, cause and cause:match ".*: (.*)" or "the folder cannot be listed")
  elseif path:lower():find "%.eval$" then
    each_sample(path, on_value)
  elseif path:lower():find "%.gz$" then
    on_value(path, nil, "it is compressed; read it with: zcat FILE | tevl audit /dev/stdin")
  else
    each_in_text(path, file, on_value)
  end
end
