-- A conversation's line to a model: messages in, one reply out, with retries and throttling in between.

local endpoints = require "tevl.client.endpoint"
local exchange = require "tevl.client.exchange"
local limits = require "tevl.limits"
local request = require "tevl.client.request"
local retry = require "tevl.retry"
local switches = require "tevl.client.switches"
local tables = require "tevl.tables"
local task = require "tevl.task"
local terminal = require "tevl.terminal"

local client = {}

---@class tevl.SessionOptions
---@field tools table[]? chat-completions tool schemas; their encoding is cached by identity
---@field params table? temperature, max_tokens, or any other field
---@field exact boolean? fail, and do not leave out, a sampling setting that the server refuses
---@field stream boolean?
---@field retries integer?
---@field timeout number?
---@field verbose boolean?
---@field on_piece fun(text: string, kind: "text"|"reasoning")?
---@field before_send fun(bytes: integer)?

---@class tevl.Session
---@field endpoint tevl.Endpoint
---@field options tevl.SessionOptions
---@field request tevl.Request?
---@field repairs string[]
---@field note tevl.Note
local Session = {}
Session.__index = Session

-- Refusals that our own crowding caused don't count as retries, but one request doesn't get them for ever.
local MOST_REQUEUES = 30

---@param model tevl.Model
---@param options tevl.SessionOptions?
---@return tevl.Session
function client.session(model, options)
  local self = setmetatable({ endpoint = endpoints.of(model), options = options or {} }, Session)
  function self.note(repair)
    if not tables.contains(self.repairs, repair) then
      table.insert(self.repairs, repair)
    end
  end
  return self
end

---@param messages table[]
---@return string[]
function Session:body(messages)
  if not self.request or self.request.switches ~= self.endpoint.switches then
    self.request = request.new(self.endpoint, self.options)
  end
  return self.request:body(messages)
end

-- Is the refusal one that sending the request in another form would end?
---@param problem tevl.Failure
---@param body string[]
---@return boolean
function Session:adapts(problem, body)
  local endpoint = self.endpoint
  if problem.kind ~= "request" then
    return false
  elseif self.request.switches ~= endpoint.switches then
    return true
  end
  local adjustment = switches.adapt(endpoint, problem.said, table.concat(body), self.options.exact)
  if adjustment then
    terminal.notice("%s: changing the requests (%s) after %s", endpoint.model.label, adjustment, problem.message)
  end
  return adjustment ~= nil
end

---@param messages table[]
---@return tevl.Reply?, tevl.Failure?
---@return number? requeue_after set when the failure is a refusal that our own crowding caused
function Session:send(messages)
  local endpoint, before_send = self.endpoint, self.options.before_send
  local _ <close> = endpoint.throttle:enter()
  local result, problem
  repeat
    local body = self:body(messages)
    if before_send then
      before_send(#table.concat(body))
    end
    local noted = #self.repairs
    result, problem = exchange.run(self, body, self.note)
    if problem and (problem.kind == "network" or problem.kind == "timeout") then
      -- Half a reply looks like many faults, and none of it is used.
      self.repairs = table.move(self.repairs, 1, noted, 1, {})
    end
  until not problem or not self:adapts(problem, body)
  if not problem or problem.kind == "empty" then
    endpoint.answered = true
    endpoint.throttle:accepted()
  elseif problem.kind == "rate" and problem.retryable then
    local asked = retry.after(problem.headers) or problem.retry_after
    local crowded = endpoint.throttle:refused(asked) and (asked or 0) <= limits.retry_wait_seconds
    return nil, problem, crowded and (asked or 0) or nil
  end
  return result, problem
end

---@class tevl.Tries what one request's failed tries add up to
---@field requeues integer
---@field most_requeues integer
---@field usage tevl.Usage?
---@field empty integer tries that came back empty
---@field failed integer tries that failed otherwise
---@field fault tevl.Failure? the latest of those

local function count_failure(tries, problem)
  if problem.kind == "empty" then
    tries.empty = tries.empty + 1
  else
    tries.failed, tries.fault = tries.failed + 1, problem
  end
  for name, count in pairs(problem.usage or {}) do
    tries.usage = tries.usage or {}
    tries.usage[name] = (tries.usage[name] or 0) + count
  end
end

---@param messages table[]
---@param tries tevl.Tries
---@return tevl.Reply?, tevl.Failure?
function Session:try(messages, tries)
  local result, problem, requeue_after = self:send(messages)
  while requeue_after and tries.requeues < tries.most_requeues do
    tries.requeues = tries.requeues + 1
    task.sleep(requeue_after)
    result, problem, requeue_after = self:send(messages)
  end
  if problem then
    count_failure(tries, problem)
  end
  return result, problem
end

---@param messages table[] in chat-completions shape; between calls it may only grow
---@return tevl.Reply?, tevl.Failure?
function Session:complete(messages)
  local _ <close> = self.endpoint.throttle:arrive()
  local most_requeues = self.options.retries == 0 and 0 or MOST_REQUEUES
  local tries = { empty = 0, failed = 0, requeues = 0, most_requeues = most_requeues }
  self.repairs = {}
  local result, problem, retries = retry.run(function()
    return self:try(messages, tries)
  end, self.options)
  if result and tries.empty > 0 then
    self.note("empty-success")
  elseif problem and problem.kind == "empty" and tries.failed >= tries.empty then
    -- The endpoint used up the model's chances, so the model is not blamed for the last one.
    problem = tries.fault
  end
  local outcome = result or problem --[[@as table]]
  outcome.retries = retries + tries.requeues
  outcome.repairs, outcome.adjustments = self.repairs, self.endpoint.adjustments
  if result then
    result.discarded_usage = tries.usage
  else
    outcome.usage, outcome.headers, outcome.said, outcome.retryable = tries.usage, nil, nil, nil
  end
  return result, problem
end

return client
