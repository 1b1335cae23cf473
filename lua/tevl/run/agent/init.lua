-- An outside agent in a model's place. Its session gives the agent's calls and answers as a model's replies, so
-- that the same loop plays the episode and writes the same record.
local dependencies = require("tevl.base").dependencies
local endpoint = require "tevl.run.agent.endpoint"
local environment = require "tevl.run.agent.environment"
local errors = require("tevl.base").errors
local program = require "tevl.run.agent.program"
local secrets = require("tevl.base").secrets
local server = require("tevl.base").server
local sources = require("tevl.base").sources
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local text = require("tevl.base").text

local agent = {}

-- So many in a row that exit without reading a message show that the agent cannot start.
local MOST_FALSE_STARTS = 3
-- How long it may take to exit after its last answer, or after a write that came later still.
local EXIT_SECONDS = 5
local CANNOT_EXECUTE, NOT_FOUND = 126, 127

---@class tevl.Agent
---@field command fun(): string a function, so that printing or storing a model shows no key
---@field false_starts integer
---@field files string[] its likely code and settings
---@field variables string[] likewise

---@class tevl.AgentSession
---@field package agent tevl.Agent
---@field package options table
---@field package news tevl.Signal
---@field package server tevl.Server?
---@field package program tevl.AgentProgram?
---@field package calls tevl.AgentCall[] those of the last reply, which wait for their results
---@field package call_count integer
---@field package deadline number? for the answer that is owed
---@field package exit_by number? once its input is closed
local Session = {}
Session.__index = Session

---@param settings tevl.Settings
---@return tevl.Model
function agent.model(settings)
  if settings.budget then
    errors.usage "--budget cannot hold an agent, whose spend tevl does not see; set a limit with its provider"
  end
  environment.register_secrets(settings.agent, settings.config)
  local name = text.trim((secrets.scrub(settings.agent):gsub("%s+", " ")))
  local function command()
    return settings.agent
  end
  local described = { command = command, false_starts = 0, variables = environment.telling_names() }
  described.files = sources.around(settings.agent, ".", settings.out)
  return { name = name, label = settings.label or name, agent = described }
end

---@param model tevl.Model
---@param options table as for `sim.session`, with `timeout` and `verbose`
---@return tevl.AgentSession
function agent.session(model, options)
  if not options.case then
    errors.usage "an agent only plays episodes with tools, so this request must name a model"
  end
  local self = { agent = model.agent, options = options, news = task.signal(), calls = {}, call_count = 0 }
  return setmetatable(self, Session)
end

local function failure(message, fatal)
  return { kind = "agent", message = message, fatal = fatal }
end

---@private
---@return string? problem
function Session:start(prompt)
  local options = self.options
  -- Each episode loads the agent afresh, so an edit in mid-run counts.
  tables.map(self.agent.files, dependencies.note)
  tables.map(self.agent.variables, dependencies.note_variable)
  local problem
  self.server, problem = server.start(self.news)
  if not self.server then
    return "no port for its tools: " .. problem
  end
  local variables = environment.with {
    TEVL_TOOLS_URL = self.server.url .. endpoint.TOOLS,
    TEVL_MCP_URL = self.server.url .. endpoint.MCP,
    TEVL_PROMPT = prompt,
    TEVL_NOW = options.case.world.now,
  }
  self.program, problem = program.start(self.agent.command(), variables, self.news, options.verbose and options.case.id)
  return problem
end

---@private
---@return tevl.Failure
function Session:exited()
  local status, left_input = self.program:status()
  local cause = ("exited with status %d before it answered"):format(status)
  if not left_input or self.program.answered + self.call_count > 0 then
    self.agent.false_starts = 0
    return failure(self.program:explain(cause))
  end
  self.agent.false_starts = self.agent.false_starts + 1
  local fatal = status == CANNOT_EXECUTE or status == NOT_FOUND or self.agent.false_starts >= MOST_FALSE_STARTS
  return failure(self.program:explain(("could not start (exit status %d)"):format(status)), fatal)
end

---Serves the requests that have come, but for tool calls. Those that wait together were all made before any of
---their results was known, so they are one turn.
---@private
---@return table? reply
function Session:take_calls()
  local listed = {}
  for request in self.server.take, self.server do
    self.program:count(#request.body)
    local call = endpoint.serve(request, self.options)
    if call then
      self.call_count = self.call_count + 1
      call.id = "call_" .. self.call_count
      table.insert(self.calls, call)
      local described = { name = call.name, arguments = call.arguments }
      table.insert(listed, { id = call.id, type = "function", ["function"] = described })
    end
  end
  if listed[1] then
    return { text = "", tool_calls = self.calls, message = { role = "assistant", content = "", tool_calls = listed } }
  end
end

---@private
---@return table? reply
---@return tevl.Failure?
function Session:next_move()
  while true do
    -- An answer goes before the calls that wait with it, since it cannot rest on their results.
    local answer, problem = self.program:read()
    if problem then
      return nil, failure(self.program:explain(problem))
    elseif answer then
      self.agent.false_starts, self.deadline = 0, nil
      if not answer:find "%S" then
        return nil, { kind = "empty", message = "the agent's answer was empty" }
      end
      return { text = answer, tool_calls = {}, message = { role = "assistant", content = answer } }
    elseif self.program:status() then
      return nil, self:exited()
    elseif task.now() >= self.deadline then
      return nil, failure(self.program:explain(("gave no answer within %g s (--timeout)"):format(self.options.timeout)))
    end
    local reply = self:take_calls()
    if reply then
      return reply
    end
    self.news:wait(self.deadline - task.now())
  end
end

---@private
function Session:give_results(messages)
  for index, call in ipairs(self.calls) do
    call.respond(messages[#messages - #self.calls + index].content)
  end
  self.calls = {}
end

---@param messages table[] ending in a user's message, or in the results of the last reply's calls
---@return table? reply as a client's
---@return tevl.Failure?
function Session:complete(messages)
  local began = task.now()
  local problem = not self.program and self:start(messages[1].content)
  if problem then
    return nil, failure("the agent could not start: " .. problem, true)
  end
  self:give_results(messages)
  if messages[#messages].role == "user" then
    self.program:send(messages[#messages].content)
    self.deadline = began + self.options.timeout
  end
  local reply, failed = self:next_move()
  local outcome = reply or failed
  outcome.latency_ms = 1000 * (task.now() - began)
  return reply, failed
end

---Ends a conversation that went well so far, and gives the calls that still come, such as a retry in the background.
---@param messages table[]
---@return table? reply
---@return tevl.Failure?
function Session:finish(messages)
  if self.deadline then
    return nil -- it ran out of turns, and is still at work
  end
  local wrote = tables.find(self.calls, function(call)
    return (self.options.domain.tool(call.name) or {}).kind == "write"
  end)
  if wrote or not self.exit_by then
    self.exit_by = task.now() + EXIT_SECONDS
  end
  self:give_results(messages)
  self.program:close_input()
  while true do
    local _, problem = self.program:read()
    if problem then
      return nil, failure(self.program:explain(problem))
    end
    local reply = self:take_calls()
    if reply or self.program:status() or task.now() >= self.exit_by then
      return reply
    end
    self.news:wait(self.exit_by - task.now())
  end
end

function Session:close()
  if self.program then
    self.program:close()
  end
  if self.server then
    self.server:close()
  end
end

return agent
