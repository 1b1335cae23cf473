-- A session with a model: messages in, one reply out, with retries and throttling in between.

local endpoints = require "tevl.model.client.endpoint"
local exchange = require "tevl.model.client.exchange"
local limits = require("tevl.base").limits
local request = require "tevl.model.client.request"
local retry = require("tevl.base").retry
local switches = require "tevl.model.client.switches"
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local terminal = require("tevl.base").terminal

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
---@field exchange tevl.Exchange
---@field request tevl.Request?
---@field messages table[] of the current request, as are the next two
---@field repairs string[]
---@field tries tevl.Tries? once a try has failed
local Session = {}
Session.__index = Session

-- A 429 that our own concurrency caused is queued again without using a retry, up to this many times.
local MOST_REQUEUES = 30

---@param model tevl.Model
---@param options tevl.SessionOptions?
---@return tevl.Session
function client.session(model, options)
  options = options or {}
  local endpoint = endpoints.of(model)
  local self = { endpoint = endpoint, options = options, messages = {}, repairs = {}, request = nil, tries = nil }
  self.exchange = exchange.new(endpoint, options, function(repair)
    if not tables.contains(self.repairs, repair) then
      table.insert(self.repairs, repair)
    end
  end)
  return setmetatable(self, Session)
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

---@return tevl.Reply?, tevl.Failure?
---@return number? requeue_after set when the failure is a refusal that our own concurrency caused
function Session:send()
  local endpoint, before_send = self.endpoint, self.options.before_send
  local _ <close> = endpoint.throttle:enter()
  local result, problem
  repeat
    if not self.request or self.request.switches ~= endpoint.switches then
      self.request = request.new(endpoint, self.options)
    end
    local body, noted = self.request:body(self.messages), #self.repairs
    if before_send then
      before_send(#table.concat(body))
    end
    result, problem = self.exchange:run(body, self.request.context)
    if problem and (problem.kind == "network" or problem.kind == "timeout") then
      -- A partial reply is discarded, so the repairs that were noted while reading it are too.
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

---@return tevl.Reply?, tevl.Failure?
function Session:try()
  local result, problem, requeue_after = self:send()
  if result then
    return result
  end
  self.tries = self.tries or { empty = 0, failed = 0, requeues = 0 }
  local tries = self.tries --[[@as tevl.Tries]]
  while requeue_after and tries.requeues < MOST_REQUEUES and self.options.retries ~= 0 do
    tries.requeues = tries.requeues + 1
    task.sleep(requeue_after)
    result, problem, requeue_after = self:send()
  end
  if problem then
    count_failure(tries, problem)
  end
  return result, problem
end

---Adds the failed tries' usage to the outcome, and picks the failure to report.
---@param tries tevl.Tries
---@param result tevl.Reply?
---@param problem tevl.Failure?
---@return tevl.Failure?
function Session:account_for(tries, result, problem)
  if result then
    result.discarded_usage = tries.usage
    if tries.empty > 0 then
      self.exchange.note("empty-success")
    end
    return nil
  end
  ---@cast problem tevl.Failure
  -- If at least half the tries failed at the endpoint, report that, and not the model's last empty reply.
  problem = problem.kind == "empty" and tries.failed >= tries.empty and tries.fault or problem
  problem.usage, problem.headers, problem.said, problem.retryable = tries.usage, nil, nil, nil
  return problem
end

---Sends one request. A session must not have two in flight.
---@param messages table[] in chat-completions shape; between calls it may only grow
---@return tevl.Reply?, tevl.Failure?
function Session:complete(messages)
  local _ <close> = self.endpoint.throttle:arrive()
  self.messages, self.repairs, self.tries = messages, {}, nil
  local result, problem, retries = retry.run(Session.try, self, self.options.retries)
  if self.tries then
    problem, retries = self:account_for(self.tries, result, problem), retries + self.tries.requeues
  end
  local outcome = result or problem --[[@as table]]
  outcome.retries, outcome.repairs, outcome.adjustments = retries, self.repairs, self.endpoint.adjustments
  return result, problem
end

return client
