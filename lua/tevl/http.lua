-- HTTP requests that block only their own task. Redirects are never followed, so no header can stray.
local core = require "tevl.core"
local limits = require "tevl.limits"
local scheduler = require "tevl.task.scheduler"

local http = {}

local DEFAULT_TIMEOUT, DEFAULT_CONNECT_TIMEOUT = 600, 30

-- After the last wanted event, the reply's own end is worth this wait: it keeps the connection for reuse.
local LINGER = 0.25

---@class tevl.HttpEvent
---@field name string?
---@field data string
---@field at number seconds since the request began

---@class tevl.HttpRequest
---@field url string
---@field method string? POST with a body, else GET
---@field headers table<string, string>?
---@field body string|string[]|nil whole, or in parts
---@field timeout number? seconds for the whole request
---@field connect_timeout number?
---@field on_event (fun(event: tevl.HttpEvent): boolean?)? takes server-sent events; true stops reading

---@class tevl.HttpReply
---@field status integer
---@field headers table<string, string> by lower-case name
---@field body string empty when streamed
---@field streamed boolean
---@field seconds number
---@field first_byte number seconds until the body began

---@class tevl.HttpFailure
---@field kind "connect"|"tls"|"timeout"|"network"|"too_large"|"url"
---@field message string

---@return boolean stopped
local function deliver(transfer, on_event)
  while true do
    local data, name, at = transfer:next_event()
    if not data then
      return false
    elseif on_event { name = name, data = data, at = at } then
      return true
    end
  end
end

local function linger(transfer)
  local until_time = core.loop.now() + LINGER
  while not transfer:done() and core.loop.now() < until_time do
    local _ <close> = core.loop.timer(until_time - core.loop.now(), scheduler.current.ticket)
    repeat -- a server that goes on must not fill the memory, and only an empty queue wakes this task
    until not transfer:next_event()
    scheduler.park()
  end
end

---@param request tevl.HttpRequest
---@return tevl.HttpReply?
---@return tevl.HttpFailure?
function http.request(request)
  local transfer <close> = core.http.start(
    request,
    scheduler.current.ticket,
    request.timeout or DEFAULT_TIMEOUT,
    request.connect_timeout or DEFAULT_CONNECT_TIMEOUT,
    limits.reply_bytes,
    limits.stream_bytes
  )
  repeat
    scheduler.park()
    if request.on_event and deliver(transfer, request.on_event) then
      local reply = transfer:reply()
      linger(transfer)
      return reply
    end
  until transfer:done()
  local reply, kind, message = transfer:reply()
  if kind then
    return nil, { kind = kind, message = message }
  end
  return reply
end

return http
