-- Speaks JSON-RPC to an MCP server on its standard input and output. Many episodes may have requests open at once.
local json = require("tevl.base").json
local process = require("tevl.base").process
local task = require("tevl.base").task
local text = require("tevl.base").text

---@class tevl.McpClient
---@field package child tevl.Process
---@field package timeout number
---@field package waiting table<integer, table> the open requests, by id
---@field package last_id integer
---@field package silences integer
---@field package reading boolean?
---@field package ended string? why no request can be answered any more
local Client = {}
Client.__index = Client

local client = {}

local PROTOCOL_VERSION = "2025-06-18"
local METHOD_NOT_FOUND = -32601
local MAX_SILENCES = 3 -- timeouts in a row, after which a run would only wait out each episode

local function send(self, message)
  message.jsonrpc = "2.0"
  return self.child:write(json.encode(message) .. "\n")
end

local function answer_server(self, request)
  if request.method == "ping" then
    send(self, { id = request.id, result = {} })
  else
    send(self, { id = request.id, error = { code = METHOD_NOT_FOUND, message = "tevl only calls tools" } })
  end
end

-- Lines that are not messages are skipped, since many servers print a banner.
local function deliver(self, line)
  local message = json.decode(line)
  if not json.is_object(message) or message.id == nil then
    return
  elseif message.method then
    return answer_server(self, message)
  end
  local request = self.waiting[message.id]
  if request then
    self.waiting[message.id], request.response, request.line = nil, message, line
    request.answered:notify()
  end
end

-- It reads only while an answer is owed, so that an idle server never keeps tevl from exiting.
local function read_answers(self)
  while next(self.waiting) do
    local line = self.child:read_line()
    if line then
      deliver(self, line)
    else
      self.ended = "exited, or closed its output"
      for id, request in pairs(self.waiting) do
        self.waiting[id] = nil
        request.answered:notify()
      end
    end
  end
  self.reading = false
end

---@param method string
---@param params table
---@return table? response the whole message, with `result` or `error`
---@return string problem_or_line what the server did instead of answering; else the answer's text
function Client:request(method, params)
  self.last_id = self.last_id + 1
  local id, request = self.last_id, { answered = task.signal() }
  if not self.ended then
    self.waiting[id] = request
    if not self.reading then
      self.reading = true
      task.spawn(read_answers, self)
    end
    send(self, { id = id, method = method, params = params })
  end
  if self.waiting[id] then
    request.answered:wait(self.timeout)
  end
  if request.response then
    self.silences = 0
    return request.response, request.line
  elseif self.ended then
    return nil, ("%s before it answered %s"):format(self.ended, method)
  end
  self.waiting[id], self.silences = nil, self.silences + 1
  self.ended = self.silences >= MAX_SILENCES and "had fallen silent" or nil
  send(self, { method = "notifications/cancelled", params = { requestId = id, reason = "timed out" } })
  return nil, ("did not answer %s within %g s"):format(method, self.timeout)
end

---As `request`, for methods that have no business failing.
---@param method string
---@param params table
---@return table? result
---@return string problem_or_line
function Client:ask(method, params)
  local response, detail = self:request(method, params)
  if not response then
    return nil, detail
  elseif not json.is_object(response.result) then
    return nil, ("refused %s: %s"):format(method, text.truncate(json.encode(response.error or response), 200))
  end
  return response.result, detail
end

---Ends the server.
function Client:close()
  self.child:close()
end

-- Where it can, the server takes the shell's place, so that ending the child ends the server.
local function script_for(command)
  return command:find "[;&|(\n]" and command or "exec env " .. command
end

---Starts the server through the shell, and shakes hands with it.
---@param options { command: string, cwd: string?, env: table<string, string>, timeout: number }
---@return tevl.McpClient? client
---@return table|string greeting_or_problem
function client.start(options)
  local child, problem =
    process.spawn { "/bin/sh", "-c", script_for(options.command), cwd = options.cwd, env = options.env }
  if not child then
    return nil, "could not be started: " .. tostring(problem)
  end
  local self =
    setmetatable({ child = child, timeout = options.timeout, waiting = {}, last_id = 0, silences = 0 }, Client)
  local greeting, detail = self:ask("initialize", {
    protocolVersion = PROTOCOL_VERSION,
    capabilities = {},
    clientInfo = { name = "tevl", version = "1" },
  })
  if not greeting then
    self:close()
    return nil, detail
  end
  send(self, { method = "notifications/initialized" })
  return self, greeting
end

return client
