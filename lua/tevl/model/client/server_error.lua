-- Reads what a server says is wrong, in whatever shape it says it.

local json = require("tevl.base").json
local secrets = require("tevl.base").secrets
local tables = require("tevl.base").tables

local server_error = {}

---@class tevl.ServerError
---@field message string for people
---@field said string the message with its codes, in lower case, for matching
---@field status integer? a status given inside the body
---@field retry_after number? seconds

server_error.MAX_BYTES = 16384
local MAX_DEPTH = 4

local function is_text(value)
  return type(value) == "string" and value:find("%S") ~= nil
end

-- Error bodies also come as one event of a stream.
local function decoded(text)
  return json.decode(text) or json.decode(text:match("^%s*data:([^\r\n]*)") or text:match("\ndata:([^\r\n]*)") or "")
end

local function tables_in(list)
  return tables.filter(type(list) == "table" and list or {}, function(item)
    return type(item) == "table"
  end)
end

-- Google's errors say here how long to wait, and which quota has run out.
local function gather_details(details, found)
  for _, detail in ipairs(tables_in(details)) do
    if is_text(detail.retryDelay) then
      found.retry_after = found.retry_after or tonumber(detail.retryDelay:match("^([%d.]+)s$") or "")
    end
    for _, violation in ipairs(tables_in(detail.violations)) do
      found.codes[#found.codes + 1] = is_text(violation.quotaId) and "[" .. violation.quotaId .. "]" or nil
    end
  end
end

local function gather_codes(value, found)
  for _, field in ipairs { "code", "type", "status", "status_code" } do
    local code = value[field]
    if type(code) == "string" or type(code) == "number" then
      local number = math.tointeger(tonumber(code))
      found.status = found.status or (number and number >= 400 and number <= 599 and number or nil)
      found.codes[#found.codes + 1] = "[" .. tostring(code) .. "]"
    end
  end
end

local function gather(value, found, depth)
  local nested = is_text(value) and depth < MAX_DEPTH and decoded(value)
  value = type(nested) == "table" and nested or value
  if type(value) ~= "table" then
    found[#found + 1] = is_text(value) and value or nil
    return
  end
  local inner = value[1] or value.error
  if depth < MAX_DEPTH and (type(inner) == "table" or is_text(inner)) then
    gather(inner, found, depth + 1)
  end
  gather_codes(value, found)
  gather_details(value.details, found)
  for _, field in ipairs { "message", "msg", "detail" } do
    local part = value[field]
    found[#found + 1] = type(part) == "table" and json.encode(part) or is_text(part) and part or nil
  end
  found[#found + 1] = is_text(value.param) and "(" .. value.param .. ")" or nil
  if type(value.metadata) == "table" and depth < MAX_DEPTH then
    gather(value.metadata.raw, found, depth + 1)
  end
end

---@param body string|table an error's body, as text or decoded
---@return tevl.ServerError
function server_error.read(body)
  local found = { codes = {} }
  gather(body, found, 0)
  local message = #found > 0 and table.concat(found, " ") or type(body) == "table" and json.encode(body) or body
  ---@cast message string
  message = secrets.mask(message):sub(1, server_error.MAX_BYTES)
  return {
    message = message,
    said = (message .. " " .. table.concat(found.codes, " ")):lower(),
    status = found.status,
    retry_after = found.retry_after,
  }
end

return server_error
