-- Reads a call's arguments. It undoes what servers do to them, and never mends the model's own JSON.

local json = require("tevl.base").json

local arguments = {}

local MOST_ENCODINGS = 3

local function string_end(text, at)
  repeat
    at = text:find('["\\]', at + 1)
    local closed = at and text:byte(at) == 34
    at = at and not closed and at + 1 or at
  until closed or not at
  return at
end

-- Where the object that opens at `at` closes, going by its braces alone.
local function object_end(text, at)
  local depth = 0
  while at do
    local mark = text:sub(at, at)
    if mark == '"' then
      at = string_end(text, at)
    else
      depth = depth + (mark == "{" and 1 or -1)
    end
    if depth == 0 then
      return at
    end
    at = at and text:find('[{}"]', at + 1)
  end
end

---@param text string
---@return boolean
function arguments.are_whole(text)
  local start = text:match("^%s*(){")
  return start ~= nil and object_end(text, start) ~= nil
end

-- `{"n":1}{"n":1}`, from proxies that send the whole again, and `{}{"n":1}`, from ones that open with a placeholder.
local function repeated(text)
  local kept, at = nil, 1
  while text:find("%S", at) do
    local start = text:match("^%s*(){", at)
    local stop = start and object_end(text, start)
    local value = stop and json.decode(text:sub(start, stop))
    if not value or (kept and next(kept) and json.encode(kept) ~= json.encode(value)) then
      return nil
    end
    kept, at = value, stop + 1
  end
  return kept
end

-- From streams that send all the text so far in each piece.
local function cumulative(pieces)
  local last = pieces[#pieces]
  for _, piece in ipairs(pieces) do
    if last:sub(1, #piece) ~= piece then
      return nil
    end
  end
  return json.decode(last)
end

local function unwrapped(value)
  for _ = 2, MOST_ENCODINGS do
    value = type(value) == "string" and json.decode(value) or value
  end
  return value
end

---@param raw any as the server sent them
---@param pieces string[]? the same, as it streamed them
---@return table? args
---@return string? repair or, with no args, why they cannot be used
function arguments.read(raw, pieces)
  if raw == "{}" then
    return {}
  elseif type(raw) ~= "string" then
    if raw == nil or raw == json.null then
      return {}, "args-empty"
    elseif json.is_object(raw) then
      return raw, "args-object"
    end
    return nil, "the arguments must be a JSON object"
  end
  local value, problem = json.decode(raw)
  if json.is_object(value) then
    return value
  elseif value == json.null or not raw:find("%S") then
    return {}, "args-empty"
  elseif value == nil then
    value = pieces and #pieces > 1 and cumulative(pieces) or repeated(raw)
    if json.is_object(value) then
      return value, "args-concatenated"
    end
    return nil, ("the arguments are not valid JSON (%s)"):format(problem)
  end
  value = unwrapped(value)
  if json.is_object(value) then
    return value, "args-double-encoded"
  end
  return nil, "the arguments must be a JSON object"
end

return arguments
