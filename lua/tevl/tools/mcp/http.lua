-- Carries JSON-RPC to a server over streamable HTTP: a POST for each message, answered with JSON or with events.
local base_http = require("tevl.base").http
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local text = require("tevl.base").text

---@class tevl.McpHttp: tevl.McpTransport
---@field package address tevl.McpAddress
---@field package answer_server fun(request: table): table
---@field package session string? its id, in the older protocol
local Http = {}
Http.__index = Http

local http = {}

local NOT_FOUND = 404
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function base64(bytes)
  return (
    bytes:gsub("..?.?", function(group)
      local bits, digits = string.unpack(">I3", group .. "\0\0"), ""
      for shift = 18, 18 - 6 * #group, -6 do
        local index = (bits >> shift & 63) + 1
        digits = digits .. DIGITS:sub(index, index)
      end
      return digits .. ("="):rep(3 - #group)
    end)
  )
end

local function header_value(value)
  local plain = json.as_text(value)
  if plain == "" or plain:find "[^ -~]" or plain ~= text.trim(plain) or plain:find "^=%?base64%?.*%?=$" then
    return "=?base64?" .. base64(plain) .. "?="
  end
  return plain
end

-- A schema may ask for an argument to be repeated in a header, for a gateway to route by.
local function mirror(headers, node, value)
  if not json.is_object(node) or value == nil or value == json.null then
    return
  elseif type(value) == "table" then
    for name, property in pairs(json.is_object(node.properties) and node.properties or {}) do
      mirror(headers, property, value[name])
    end
  elseif type(node["x-mcp-header"]) == "string" and node["x-mcp-header"]:find "^[%w!#$%%&'*+.^_`|~-]+$" then
    headers["mcp-param-" .. node["x-mcp-header"]] = header_value(value)
  end
end

local function headers_for(self, message, parameters)
  local headers = tables.merge(self.address.headers, {
    accept = "application/json, text/event-stream",
    ["content-type"] = "application/json",
    ["mcp-protocol-version"] = self.version,
    ["mcp-session-id"] = self.session,
  })
  local params = message.params or {}
  if params._meta then
    headers["mcp-method"], headers["mcp-name"] = message.method, params.name and header_value(params.name)
    mirror(headers, parameters, params.arguments)
  end
  return headers
end

local function post(self, message, timeout, parameters, on_event)
  return base_http.request {
    url = self.address.url,
    headers = headers_for(self, message, parameters),
    body = json.encode(message),
    timeout = timeout,
    on_event = on_event,
    once = message.method == "tools/call",
  }
end

---@param message table one that needs no answer
function Http:send(message)
  post(self, message, self.address.timeout)
end

---@param message table
---@param timeout number
---@param parameters table? the schema of the tool that is called
---@return table? response
---@return string? text_or_problem no problem is named when the time ran out
function Http:exchange(message, timeout, parameters)
  local response, source
  local function take(data)
    local received = json.decode(data)
    if json.is_object(received) and received.method and received.id then
      self:send(self.answer_server(received))
    elseif json.is_object(received) and received.id == message.id then
      response, source = received, data
    end
    return response ~= nil
  end
  local reply, failure = post(self, message, timeout, parameters, take)
  if not reply then
    ---@cast failure tevl.HttpFailure
    return nil, failure.kind ~= "timeout" and ("failed (%s)"):format(failure.message) or nil
  elseif reply.status == NOT_FOUND and self.session then
    self.ended, self.expired = "ended its session", true
    return nil, self.ended
  end
  self.session = message.method == "initialize" and reply.headers["mcp-session-id"] or self.session
  -- Past these statuses, an error is the server's or a gateway's trouble, and says nothing of the request.
  if response or (reply.status <= 400 or reply.status == NOT_FOUND) and take(reply.body) then
    return response, source
  end
  local said = text.truncate(text.trim(reply.body), 200)
  return nil, ("gave HTTP %d%s"):format(reply.status, said ~= "" and (" (%s)"):format(said) or "")
end

---Ends the session, if there is one.
function Http:close()
  if self.session and not self.ended then
    local address = self.address
    base_http.request { url = address.url, method = "DELETE", headers = headers_for(self, {}), timeout = address.timeout }
  end
  self.ended = self.ended or "was closed"
end

---@param address tevl.McpAddress
---@param answer_server fun(request: table): table
---@return tevl.McpHttp
function http.open(address, answer_server)
  return setmetatable({ address = address, answer_server = answer_server }, Http)
end

return http
