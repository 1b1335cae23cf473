-- HTTP requests that block only their own task. Redirects are never followed, so no header can stray.
local core = require "tevl.core"
local limits = require "tevl.base.limits"
local scheduler = require "tevl.base.scheduler"
local secrets = require "tevl.base.secrets"
local terminal = require "tevl.base.terminal"

local http = {}

local DEFAULT_TIMEOUT, DEFAULT_CONNECT_TIMEOUT = 600, 30

-- After the last wanted event, the reply's own end is worth this wait: it keeps the connection for reuse.
local LINGER = 0.25

---@alias tevl.OnEvent fun(data: string, name: string?, at: number): boolean? `at` is seconds since the request began

---@class tevl.HttpRequest
---@field url string
---@field method string? POST with a body, else GET
---@field headers table<string, string>|userdata|nil a map, or what `http.header_list` made of one
---@field body string|string[]|nil whole, or in parts
---@field timeout number? seconds for the whole request
---@field connect_timeout number?
---@field once boolean? it must never arrive twice, so it takes a connection of its own
---@field on_event tevl.OnEvent? takes server-sent events; true stops reading

---@class tevl.HttpReply
---@field status integer
---@field headers table<string, string> by lower-case name
---@field package header_lines string?
---@field body string empty when streamed
---@field streamed boolean
---@field seconds number
---@field first_byte number seconds until the body began

---@class tevl.HttpFailure
---@field kind "connect"|"tls"|"timeout"|"network"|"too_large"|"url"
---@field message string

-- Few callers look at a reply's headers, so they are parsed when one does.
local Reply = {
  __index = function(reply, key)
    if key == "headers" then
      reply.headers, reply.header_lines = core.headers.parse(reply.header_lines), nil
      return reply.headers
    end
  end,
}

---Checks and formats headers once, for many requests.
---@type fun(headers: table<string, string>): userdata
http.header_list = core.headers.list

---@return tevl.HttpReply
---@return tevl.HttpFailure?
local function reply_of(transfer)
  local status, header_lines, body, streamed, seconds, first_byte, kind, message = transfer:reply()
  local reply = {
    status = status,
    header_lines = header_lines,
    body = body,
    streamed = streamed,
    seconds = seconds,
    first_byte = first_byte,
  }
  return setmetatable(reply, Reply), kind and { kind = kind, message = message }
end

---@return boolean stopped
---@return boolean heard any event
local function deliver(transfer, on_event)
  local heard = false
  for data, name, at in transfer.next_event, transfer do
    if on_event(data, name, at) then
      return true, true
    end
    heard = true
  end
  return false, heard
end

-- Without a sign of life, a stalled server looks like a hung tevl. Of many requests that wait, one speaks.
local function mention_wait(url, seconds)
  if seconds >= limits.quiet_seconds and terminal.silence() >= 0.9 * limits.quiet_seconds then
    local parts = core.url.parse(url) or { host = "the server" }
    local server = secrets.mask(parts.host .. (parts.port and ":" .. parts.port or ""))
    terminal.notice("still waiting for %s after %.0f s", server, seconds)
  end
end

-- Events are dropped as they come: a server that goes on must not fill the memory.
local function linger(transfer)
  local until_time = core.loop.now() + LINGER
  while true do
    repeat
    until not transfer:next_event()
    if transfer:drained() or core.loop.now() >= until_time then
      return
    end
    local _ <close> = core.loop.timer(until_time - core.loop.now(), scheduler.current.ticket)
    scheduler.park()
  end
end

---@param request tevl.HttpRequest
---@return tevl.HttpReply?
---@return tevl.HttpFailure?
function http.request(request)
  local headers, on_event = request.headers or {}, request.on_event
  local transfer <close> = core.http.start(
    request.url,
    request.method,
    type(headers) == "table" and http.header_list(headers) or headers,
    request.body,
    on_event,
    scheduler.current.ticket,
    request.timeout or DEFAULT_TIMEOUT,
    request.connect_timeout or DEFAULT_CONNECT_TIMEOUT,
    limits.reply_bytes,
    limits.stream_bytes,
    request.once
  )
  local heard_at = core.loop.now()
  local _ <close> = core.loop.timer(limits.quiet_seconds, scheduler.current.ticket, true)
  repeat
    mention_wait(request.url, core.loop.now() - heard_at)
    scheduler.park()
    local stopped, heard = deliver(transfer, on_event)
    if stopped then
      local reply = reply_of(transfer)
      linger(transfer)
      return reply
    elseif heard then
      heard_at = core.loop.now()
    end
  until transfer:drained()
  local reply, problem = reply_of(transfer)
  return not problem and reply or nil, problem
end

return http
