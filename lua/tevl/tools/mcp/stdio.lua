-- Carries JSON-RPC to a server on its standard input and output. Many episodes may have requests open at once.
local json = require("tevl.base").json
local process = require("tevl.base").process
local task = require("tevl.base").task

---@class tevl.McpStdio: tevl.McpTransport
---@field package child tevl.Process
---@field package answer_server fun(request: table): table
---@field package waiting table<integer, table> the open requests, by id
---@field package closed boolean?
---@field package reading boolean?
local Stdio = {}
Stdio.__index = Stdio

local stdio = {}

local EXIT_SECONDS = 2

---@param message table one that needs no answer
function Stdio:send(message)
  if not self.ended then
    self.child:write(json.encode(message) .. "\n")
  end
end

-- Lines that are not messages are skipped, since many servers print a banner.
local function deliver(self, line)
  local message = json.decode(line)
  if not json.is_object(message) or message.id == nil then
    return
  elseif message.method then
    return self:send(self.answer_server(message))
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

---@param message table
---@param timeout number
---@return table? response
---@return string? text_or_problem no problem is named when the time ran out
function Stdio:exchange(message, timeout)
  local request = { answered = task.signal() }
  self.waiting[message.id] = request
  if not self.reading then
    self.reading = true
    task.spawn(read_answers, self)
  end
  self:send(message)
  request.answered:wait(timeout)
  self.waiting[message.id] = nil
  return request.response, request.line or self.ended
end

---Ends the server, which gets a moment to save its state.
function Stdio:close()
  if self.closed then
    return
  end
  local until_time = task.now() + EXIT_SECONDS
  self.child:close_input()
  repeat
  until task.now() >= until_time or not self.child:read_line(until_time - task.now())
  self.child:close()
  self.closed, self.ended = true, self.ended or "was closed"
end

-- Where it can, the server takes the shell's place, so that ending the child ends the server.
local function script_for(command)
  return command:find "[;&|(\n]" and command or "exec env " .. command
end

---Starts the server through the shell.
---@param address tevl.McpAddress
---@param answer_server fun(request: table): table
---@return tevl.McpStdio?
---@return string? problem
function stdio.open(address, answer_server)
  local child, problem =
    process.spawn { "/bin/sh", "-c", script_for(address.command), cwd = address.cwd, env = address.env }
  if not child then
    return nil, "could not be started: " .. tostring(problem)
  end
  return (setmetatable({ child = child, answer_server = answer_server, waiting = {} }, Stdio))
end

return stdio
