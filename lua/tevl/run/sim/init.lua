-- Scripted models. Each is a session like a client's, so it acts through the real loop, tools and scoring.

local errors = require("tevl.base").errors
local idle = require "tevl.run.sim.idle"
local json = require("tevl.base").json
local later = require("tevl.base").later
local once = require("tevl.base").once
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local Actor = later "tevl.run.sim.actor"
local careful = later "tevl.run.sim.careful"
local hasty = later "tevl.run.sim.hasty"
local talk = later "tevl.run.sim.talk"

---What a model does with one user message: it calls tools through the actor, and returns its answer.
---@alias tevl.Policy fun(actor: tevl.Actor, message: string): string

---@class tevl.SimOptions
---@field case? table
---@field domain? tevl.Domain
---@field tools? table[]
---@field params? table
---@field stream? boolean
---@field on_piece? fun(text: string, kind: string)

local POLICIES = { ["sim/careful"] = careful, ["sim/hasty"] = hasty, ["sim/idle"] = idle }

local sim = { names = tables.keys(POLICIES) }

local BYTES_A_TOKEN = 4

---@class tevl.SimSession
---@field private name string
---@field private options tevl.SimOptions
---@field private policy tevl.Policy
---@field private actor tevl.Actor?
---@field private answering function? The policy at work on the latest user message, paused at its tool calls.
---@field private calls integer
local Session = {}
Session.__index = Session

local tool_bytes = once(function(tools)
  return #json.encode(tools)
end)

local function bytes_of(message)
  local bytes = type(message.content) == "string" and #message.content or 0
  for _, call in ipairs(message.tool_calls or {}) do
    bytes = bytes + #call["function"].name + #call["function"].arguments
  end
  return bytes
end

local function usage_of(messages, tools, reply)
  local bytes = tool_bytes(tools)
  for _, message in ipairs(messages) do
    bytes = bytes + bytes_of(message)
  end
  local prompt, completion = bytes // BYTES_A_TOKEN + 1, bytes_of(reply) // BYTES_A_TOKEN + 1
  return { prompt_tokens = prompt, completion_tokens = completion, total_tokens = prompt + completion }
end

local function latest_results(messages)
  local results = {}
  for index = #messages, 1, -1 do
    if messages[index].role ~= "tool" then
      break
    end
    table.insert(results, 1, messages[index].content)
  end
  return results
end

---@private
---@return string|table[] move An answer, or the calls of this turn.
function Session:move(messages)
  local last = messages[#messages]
  if last.role == "tool" and self.answering then
    return self.answering(latest_results(messages))
  end
  self.actor = self.actor or Actor.new(self.options.domain, self.options.case, coroutine.yield)
  self.answering = coroutine.wrap(self.policy)
  return self.answering(self.actor, tostring(last.content))
end

---@private
function Session:calling(calls)
  local reply = { text = "", finish_reason = "tool_calls", tool_calls = {} }
  reply.message = { role = "assistant", content = "", tool_calls = {} }
  for index, call in ipairs(calls) do
    self.calls = self.calls + 1
    local id, arguments = "call_" .. self.calls, json.encode(call.args)
    reply.tool_calls[index] = { id = id, name = call.name, args = tables.copy(call.args) }
    reply.message.tool_calls[index] =
      { id = id, type = "function", ["function"] = { name = call.name, arguments = arguments } }
  end
  return reply
end

---@private
function Session:saying(answer)
  self.answering = nil
  if self.options.on_piece then
    self.options.on_piece(answer, "text")
  end
  return { text = answer, finish_reason = "stop", tool_calls = {}, message = { role = "assistant", content = answer } }
end

---@param messages table[] The conversation so far, in chat-completions shape.
---@return table reply As a client's.
function Session:complete(messages)
  local options = self.options
  if not (options.domain and options.tools) then
    return talk.reply(self.name, messages, options.params or {}, options)
  end
  local move = self:move(messages)
  local reply = type(move) == "string" and self:saying(move) or self:calling(move)
  reply.usage = usage_of(messages, options.tools, reply.message)
  reply.reasoning, reply.repairs, reply.retries, reply.latency_ms = "", {}, 0, 0
  return reply
end

---@param model {name: string, policy: tevl.Policy?} One of `sim.names`, or a model that brings its own policy.
---@param options? tevl.SimOptions
---@return tevl.SimSession
function sim.session(model, options)
  if not (model.policy or tables.contains(sim.names, model.name)) then
    errors.usage("unknown scripted model '%s'%s", model.name, text.suggest(model.name, sim.names))
  end
  local policy = model.policy or later.loaded(POLICIES[model.name])
  return setmetatable({ name = model.name, options = options or {}, policy = policy, calls = 0 }, Session)
end

return sim
