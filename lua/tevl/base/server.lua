-- An HTTP server on loopback, at a URL that cannot be guessed. The core refuses all other requests by itself.
local core = require "tevl.core"
local limits = require "tevl.base.limits"
local scheduler = require "tevl.base.scheduler"

local server = {}

---@class tevl.Server
---@field url string
---@field private handle any
---@field private news tevl.Signal
local Server = {}
Server.__index = Server

---@class tevl.ServerRequest
---@field method string
---@field path string what follows the server's URL
---@field headers table<string, string> by lower-case name
---@field body string
---@field respond fun(status: integer, content_type: string?, body: string?) to be called once

---@param news tevl.Signal notified when a request has come
---@return tevl.Server?
---@return string? problem
function server.start(news)
  local handle, url = core.server.start(scheduler.listen(news), limits.agent_message_bytes, limits.agent_connections)
  if not handle then
    return nil, url
  end
  return (setmetatable({ handle = handle, url = url, news = news }, Server))
end

---Never waits.
---@return tevl.ServerRequest?
function Server:take()
  local id, method, path, header_lines, body = self.handle:take()
  if not id then
    return nil
  end
  local function respond(...)
    self.handle:respond(id, ...)
  end
  return { method = method, path = path, headers = core.headers.parse(header_lines), body = body, respond = respond }
end

function Server:close()
  self.handle:close()
end
Server.__close = Server.close

return server
