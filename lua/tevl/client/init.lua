-- A conversation's line to a model: messages in, one reply out, with retries and throttling in between.

local endpoints = require "tevl.client.endpoint"
local exchange = require "tevl.client.exchange"
local request = require "tevl.client.request"
local retry = require "tevl.retry"
local switches = require "tevl.client.switches"
local tables = require "tevl.tables"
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

local DEFAULT_RETRIES = 3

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
---@return string
function Session:body(messages)
  if not self.request or self.request.switches ~= self.endpoint.switches then
    self.request = request.new(self.endpoint, self.options)
  end
  return self.request:body(messages)
end

-- Is the refusal one that sending the request in another form would end?
---@param problem tevl.Failure
---@param body string
---@return boolean
function Session:adapts(problem, body)
  local endpoint = self.endpoint
  if problem.kind ~= "request" then
    return false
  elseif self.request.switches ~= endpoint.switches then
    return true
  end
  local adjustment = switches.adapt(endpoint, problem.said, body, self.options.exact)
  if adjustment then
    terminal.notice("%s: changing the requests (%s) after %s", endpoint.model.label or endpoint.model.name, adjustment, problem.message)
  end
  return adjustment ~= nil
end

---@param messages table[]
---@return tevl.Reply?, tevl.Failure?, boolean? crowded
function Session:try(messages)
  local endpoint, before_send = self.endpoint, self.options.before_send
  local _ <close> = endpoint.throttle:enter()
  local result, problem
  repeat
    local body = self:body(messages)
    if before_send then
      before_send(#body)
    end
    result, problem = exchange.run(self, body, self.note)
  until not problem or not self:adapts(problem, body)
  if not problem or problem.kind == "empty" then
    endpoint.answered = true
    endpoint.throttle:accepted()
  elseif problem.kind == "rate" and problem.retryable then
    return nil, problem, endpoint.throttle:refused(retry.after(problem.headers) or problem.retry_after)
  end
  return result, problem
end

local function add_usage(total, usage)
  for name, count in pairs(usage) do
    total[name] = (total[name] or 0) + count
  end
  return total
end

---@param messages table[] in chat-completions shape; between calls it may only grow
---@return tevl.Reply?, tevl.Failure?
function Session:complete(messages)
  local _ <close> = self.endpoint.throttle:arrive()
  local allowed = self.options.retries or DEFAULT_RETRIES
  local counted, spent, was_empty = 0, nil, false
  self.repairs = {}
  local outcome = table.pack(retry.run(function()
    local result, problem, crowded = self:try(messages)
    if problem then
      counted = counted + (crowded and allowed > 0 and 0 or 1)
      problem.retryable = problem.retryable and counted <= allowed
      spent = problem.usage and add_usage(spent or {}, problem.usage) or spent
      was_empty = was_empty or problem.kind == "empty"
    end
    return result, problem
  end, { retries = allowed + MOST_REQUEUES }))
  local result, problem = outcome[1], not outcome[1] and outcome[2] or nil
  if problem then
    problem.usage, problem.headers, problem.said, problem.retryable = spent, nil, nil, nil
  else
    result.discarded_usage = spent
    if was_empty then
      self.note("empty-success")
    end
  end
  local final = result or problem
  final.retries, final.repairs, final.adjustments = outcome[outcome.n], self.repairs, self.endpoint.adjustments
  return result, problem
end

return client
