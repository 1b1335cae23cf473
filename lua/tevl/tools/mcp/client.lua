-- Speaks MCP to one server, in the current protocol or in the older one that begins with a handshake.
-- A server that dies or hangs is not the model's doing, so every failure raises, and its episode ends in error.
local core = require "tevl.core"
local errors = require("tevl.base").errors
local http = require "tevl.tools.mcp.http"
local json = require("tevl.base").json
local secrets = require("tevl.base").secrets
local stdio = require "tevl.tools.mcp.stdio"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

---@class tevl.McpTransport
---@field exchange fun(self, message: table, timeout: number, parameters: table?): table?, string?
---@field send fun(self, message: table)
---@field close fun(self)
---@field version string? of the protocol that is being spoken
---@field ended string? why no request can be answered any more
---@field expired boolean? the server is well, but wants a new session

---@class tevl.McpClient
---@field instructions string? the server's, for the model
---@field transport tevl.McpTransport
---@field package address tevl.McpAddress
---@field package last_id integer
---@field package silences integer
local Client = {}
Client.__index = Client

local client = {}

local CURRENT, OLDER = "2026-07-28", "2025-06-18"
local IDENTITY = { name = "tevl", version = core.version }
local META = {
  ["io.modelcontextprotocol/protocolVersion"] = CURRENT,
  ["io.modelcontextprotocol/clientInfo"] = IDENTITY,
  ["io.modelcontextprotocol/clientCapabilities"] = {},
}
local METHOD_NOT_FOUND = -32601
local PROBE_SECONDS = 1 -- an older server may pass over a method that it does not know
local MAX_SILENCES = 3 -- timeouts in a row, after which a run would only wait out each episode

local function answer_server(request)
  if request.method == "ping" then
    return { jsonrpc = "2.0", id = request.id, result = {} }
  end
  return { jsonrpc = "2.0", id = request.id, error = { code = METHOD_NOT_FOUND, message = "tevl only calls tools" } }
end

---@param problem string completes "the MCP server ..."
---@return any never
function Client:fail(problem)
  return errors.usage("%s", secrets.mask(("the MCP server `%s` %s"):format(self.address.name, problem)))
end

-- Gives the response and its text; else nil, what the server did instead, and the request's id if its time ran out.
local function exchange(self, method, params, timeout, parameters)
  local transport = self.transport
  local response, detail = nil, transport.ended
  self.last_id = self.last_id + 1
  local message = { jsonrpc = "2.0", id = self.last_id, method = method, params = tables.merge(params) }
  if transport.version == CURRENT then
    message.params._meta = META
  end
  if not transport.ended then
    response, detail = transport:exchange(message, timeout, parameters)
  end
  if response then
    return response, detail
  elseif detail then
    return nil, ("%s before it answered %s"):format(detail, method)
  end
  return nil, ("did not answer %s within %g s"):format(method, timeout), message.id
end

---@param method string one that has no business failing
---@param params table
---@param timeout number?
---@return table? result
---@return string text_or_problem
---@return "timeout"|"refusal"|nil cause
function Client:ask(method, params, timeout)
  local response, detail, overdue = exchange(self, method, params, timeout or self.address.timeout)
  if not response then
    return nil, detail, overdue and "timeout"
  elseif not json.is_object(response.result) then
    return nil,
      ("refused %s: %s"):format(method, text.truncate(json.encode(response.error or response), 200)),
      "refusal"
  end
  return response.result, detail
end

---Sends the call once, whatever comes of it.
---@param tool { name: string, parameters: table? }
---@param args table
---@return table response with the tool's `result`, or an `error`
function Client:call(tool, args)
  local params, transport = { name = tool.name, arguments = args }, self.transport
  local response, problem, overdue = exchange(self, "tools/call", params, self.address.timeout, tool.parameters)
  self.silences = overdue and self.silences + 1 or 0
  -- Over HTTP, the current protocol takes the closed connection for that.
  if overdue and not (self.address.url and transport.version == CURRENT) then
    transport:send { jsonrpc = "2.0", method = "notifications/cancelled", params = { requestId = overdue } }
  end
  if self.silences >= MAX_SILENCES then
    transport.ended = "had fallen silent"
  end
  if not response then
    return self:fail(("%s (%s)"):format(problem, tool.name))
  elseif not (json.is_object(response.result) or json.is_object(response.error)) then
    self:fail(("answered a call to %s with no result"):format(tool.name))
  elseif json.is_object(response.result) and (response.result.resultType or "complete") ~= "complete" then
    self:fail(
      ("answered a call to %s with %s, and tevl only calls tools"):format(tool.name, response.result.resultType)
    )
  end
  return response
end

local function open(self)
  local transport, problem = (self.address.url and http or stdio).open(self.address, answer_server)
  self.transport, self.silences = transport or self:fail(problem), 0
end

local function discover(self, timeout)
  self.transport.version = CURRENT
  local found, problem, cause = self:ask("server/discover", {}, timeout)
  local versions = found and found.supportedVersions
  if found and not (json.is_array(versions) and tables.contains(versions, CURRENT)) then
    return nil, ("speaks %s, and not %s"):format(json.as_text(versions), CURRENT), "refusal"
  end
  return found, problem, cause
end

local function shake_hands(self)
  self.transport.version = nil
  local greeting, problem, cause =
    self:ask("initialize", { protocolVersion = OLDER, capabilities = {}, clientInfo = IDENTITY })
  if greeting then
    self.transport.version = tostring(greeting.protocolVersion):match "^[%d-]+$" or OLDER
    self.transport:send { jsonrpc = "2.0", method = "notifications/initialized" }
  end
  return greeting, problem, cause
end

local function negotiate(self)
  local timeout = self.address.timeout
  local found, probe_problem, probe_cause =
    discover(self, self.address.url and timeout or math.min(PROBE_SECONDS, timeout))
  if found then
    return found
  end
  local greeting, problem, cause = shake_hands(self)
  if greeting or cause == "timeout" then
    return greeting, problem
  elseif self.transport.ended then
    self.transport:close() -- some older servers exit on any first request but the handshake
    open(self)
    return shake_hands(self)
  elseif probe_cause == "timeout" then
    return discover(self, timeout) -- it was only slow to start
  elseif probe_cause == "refusal" then
    return nil, ("%s, and %s"):format(probe_problem, problem)
  end
  return nil, problem
end

---Starts the server or a session with it. After `close`, it speaks the protocol that it found the first time.
function Client:connect()
  local version = self.transport and self.transport.version
  open(self)
  local greeting, problem
  if version then
    greeting, problem = (version == CURRENT and discover or shake_hands)(self)
  else
    greeting, problem = negotiate(self)
  end
  if not greeting then
    self:close()
    self.transport.version = version
    return self:fail(problem --[[@as string]])
  end
  self.instructions = type(greeting.instructions) == "string" and greeting.instructions or nil
end

function Client:close()
  self.transport:close()
end

---@param address tevl.McpAddress
---@return tevl.McpClient
function client.connect(address)
  local self = setmetatable({ address = address, last_id = 0, silences = 0 }, Client)
  self:connect()
  return self
end

return client
