-- Takes a tool's own result out of what protocols and frameworks wrap it in.
local json = require("tevl.base").json
local text = require("tevl.base").text

local envelope = {}

local ESCAPES = { n = "\n", t = "\t", r = "\r" }
local CONSTANTS = { True = "true", False = "false", None = "null", undefined = "null" }
local HEX_DIGITS = { x = 2, u = 4 }
-- The only key of an object that does no more than hold the result.
local HOLDERS = text.word_set "result output content text response body return_value"

local function unescape(letter, digits)
  local count = HEX_DIGITS[letter]
  if count and #digits >= count then
    return utf8.char(tonumber(digits:sub(1, count), 16)) .. digits:sub(count + 1)
  end
  return (ESCAPES[letter] or letter) .. digits
end

---Printed source with `@N` in place of each string, and those strings. One that is cut off runs to the end.
local function lift_strings(source)
  local rest, strings, from = {}, {}, 1
  for _ = 1, #source do
    local first, _, quote = source:find("(['\"])", from)
    if not first then
      break
    end
    local stop = "[\\" .. quote .. "]"
    local last = source:find(stop, first + 1)
    while last and source:sub(last, last) == "\\" do
      last = source:find(stop, last + 2)
    end
    last = last or #source + 1
    strings[#strings + 1] = text.valid((source:sub(first + 1, last - 1):gsub("\\(.)(%x?%x?%x?%x?)", unescape)))
    rest[#rest + 1], from = source:sub(from, first - 1) .. "@" .. #strings, last + 1
  end
  return table.concat(rest) .. source:sub(from), strings
end

---Reads a value as Python or Node prints it. What JSON has no form for, such as a date, becomes text.
local function decode_printed(source)
  local rest, strings = lift_strings(source)
  rest = rest:gsub("%f[%w_.]([%a_][%w_.]*)%([^()]*%)", '"%1"'):gsub("([{,]%s*)([%a_][%w_]*):", '%1"%2":')
  rest = text.replace(rest, ",)", "]", "(", "[", ")", "]"):gsub("%a+", CONSTANTS)
  return json.decode((rest:gsub("@(%d+)", function(index)
    return json.encode(strings[tonumber(index)] or "")
  end)))
end

---MCP's CallToolResult and LangChain's ToolMessage, as Python prints them.
local function open_printed(source)
  local rest, strings = lift_strings(source)
  local parts, status = {}, strings[tonumber(rest:match "status=@(%d+)")]
  for index in rest:gmatch(rest:find "content=@" and "content=@(%d+)" or "text=@(%d+)") do
    parts[#parts + 1] = strings[tonumber(index)]
  end
  return table.concat(parts, "\n"), status == "error" or rest:find "is_?[eE]rror=True" ~= nil
end

local function open_text(result)
  local data = result:find '^%s*[{%["]' and json.decode(result)
  if data then
    return data
  end
  local head = result:sub(1, 200)
  if
    head:find "^[%w_=%[( ,]*TextContent%("
    or head:find "^%[?ToolMessage%("
    or head:find "^content=['\"]" and result:find("tool_call_id=", 1, true)
  then
    return open_printed(result)
  end
  return head:find "^%s*[{%[][%s{%[(]*['%a]" and decode_printed(result) or result:match "^```%a*\n(.*)\n```%s*$"
end

local function text_of_blocks(blocks)
  local parts = {}
  for _, block in ipairs(blocks) do
    if type(block) ~= "table" or not (type(block.text) == "string" or block.type == "image") then
      return nil
    end
    parts[#parts + 1] = block.text
  end
  return parts[1] and table.concat(parts, "\n")
end

local function open_table(data)
  local key, only = next(data)
  if data[1] then
    return type(data[1]) == "table" and data[1].type == "text" and text_of_blocks(data) or nil
  elseif data.jsonrpc then
    return data.result
  elseif data.content then
    local is_message = data.tool_call_id or data.tool_use_id or data.isError ~= nil or data.is_error ~= nil
    local inner = json.is_array(data.content) and not data.id and text_of_blocks(data.content)
      or is_message and type(data.content) == "string" and data.content
    if inner then
      return inner, data.isError == true or data.is_error == true or data.status == "error"
    end
  end
  return HOLDERS[key]
      and type(only) == "string"
      and next(data, key) == nil
      and only:find "^%s*[{%[]"
      and open_text(only)
    or nil
end

---@param result any
---@return any inner decoded, where it is JSON or a printed value
---@return boolean is_error Whether an envelope says that the call failed.
function envelope.open(result)
  local is_error = false
  while type(result) == "string" or type(result) == "table" do
    local inner, flagged = (type(result) == "string" and open_text or open_table)(result)
    if inner == nil then
      break
    end
    result, is_error = inner, is_error or flagged == true
  end
  return result, is_error
end

return envelope
