-- A session with a model: messages in, one reply out, with retries and throttling in between.

local cap = require "tevl.model.client.cap"
local endpoints = require "tevl.model.client.endpoint"
local exchange = require "tevl.model.client.exchange"
local json = require("tevl.base").json
local limits = require("tevl.base").limits
local request = require "tevl.model.client.request"
local retry = require("tevl.base").retry
local secrets = require("tevl.base").secrets
local switches = require "tevl.model.client.switches"
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local terminal = require("tevl.base").terminal
local usage = require "tevl.model.usage"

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
---@field reserve (fun(demand: tevl.Demand): tevl.Reservation)? sets money aside for a try, or raises

---@class tevl.Demand the most that one try can use
---@field bytes integer of the request
---@field choices integer
---@field least integer the lowest cap that will do, as `most` is the highest that is wanted
---@field most integer

---@class tevl.Reservation closing it unsettled charges all that was set aside
---@field cap integer
---@field settle fun(self: tevl.Reservation, outcome: table): tevl.Failure? a failure if the cap was not honoured

---@class tevl.Session
---@field endpoint tevl.Endpoint
---@field options tevl.SessionOptions
---@field exchange tevl.Exchange
---@field request tevl.Request?
---@field prompt_floor integer tokens that the next prompt must have, since it holds the last
---@field reasoned integer tokens of reasoning so far, which a server may drop from a prompt
---@field messages table[] of the current request, as are the rest
---@field repairs string[]
---@field quirks string[]
---@field cap tevl.Cap?
---@field discarded tevl.Usage? of the tries whose replies were not kept
---@field tries tevl.Tries? once a try has failed
local Session = {}
Session.__index = Session

-- A 429 that our own concurrency caused is queued again without using a retry, up to this many times.
local MOST_REQUEUES = 30

-- After this many requests in a row are refused in the same words, no other is going to work.
local MOST_SAME_REFUSALS = 10

-- Departures from the protocol that need no repair here, though stricter clients trip on them.
local QUIRKS = tables.set { "call-type-missing", "delta-id-repeated", "deltas-differ", "finish-repeated" }

---Whether a model's requests go without a temperature, as far as is known by now.
---@param model tevl.Model one with a server
---@return boolean
function client.omits_temperature(model)
  local endpoint = endpoints.of(model)
  return endpoint.switches.temperature == "omit" or (endpoint.body or {}).temperature == json.null
end

---@param model tevl.Model
---@param options tevl.SessionOptions?
---@return tevl.Session
function client.session(model, options)
  options = options or {}
  secrets.replace_in(options.params or {}, secrets.add_possible)
  local endpoint = endpoints.of(model)
  local self = { endpoint = endpoint, options = options, messages = {}, repairs = {}, prompt_floor = 0, reasoned = 0 }
  self.exchange = exchange.new(endpoint, options, function(repair)
    local list = QUIRKS[repair] and self.quirks or self.repairs
    if not tables.contains(list, repair) then
      table.insert(list, repair)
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

local function asked_wait(problem)
  return retry.after(problem.headers) or problem.retry_after
end

---Sends the body once, within the budget if there is one.
---@param body string[]
---@return tevl.Reply?, tevl.Failure?
---@return boolean? capped tevl's own cap was in the way, and has been moved
function Session:post(body)
  local current, reserve = assert(self.request), self.options.reserve
  if not current.own_cap and (reserve or self.endpoint.dialect.needs_cap) then
    self.cap = self.cap or cap.new(self.endpoint)
  end
  local range = self.cap or { least = current.own_cap, most = current.own_cap }
  local reservation <close> = reserve
    and reserve { bytes = #table.concat(body), choices = current.choices, least = range.least, most = range.most }
  local tokens = reservation and reservation.cap or range.most
  if self.cap then
    current:set_cap(not self.cap.omitted and tokens or nil)
  end
  local result, problem = self.exchange:run(body, current.context)
  local overrun = reservation and reservation:settle(result or problem --[[@as table]])
  if overrun then
    return nil, overrun
  end
  return result, problem, self.cap and self.cap:adapts(tokens, result, problem)
end

---@return tevl.Reply?, tevl.Failure?
---@return boolean? crowded the failure is a refusal that our own concurrency caused
function Session:send()
  local endpoint = self.endpoint
  local _ <close> = endpoint.throttle:enter()
  local result, problem, capped
  repeat
    if not self.request or self.request.switches ~= endpoint.switches then
      self.request = request.new(endpoint, self.options)
    end
    local body, noted = self.request:body(self.messages), #self.repairs
    result, problem, capped = self:post(body)
    local dropped = problem or capped and result
    if dropped and dropped.usage then
      self.discarded = usage.add(self.discarded or {}, dropped.usage)
    end
    if capped or (problem and (problem.kind == "network" or problem.kind == "timeout")) then
      -- A partial reply is discarded, so the repairs that were noted while reading it are too.
      self.repairs = table.move(self.repairs, 1, noted, 1, {})
    end
  until not (capped or problem and self:adapts(problem, body))
  if not problem or problem.kind == "empty" then
    endpoint.answered, endpoint.overloaded_since, endpoint.refusal = true, nil, nil
    endpoint.throttle:accepted()
  elseif problem.retryable and (problem.kind == "rate" or (problem.overloaded and endpoint.answered)) then
    return nil, problem, endpoint.throttle:refused(asked_wait(problem))
  end
  return result, problem
end

---@class tevl.Tries what one request's failed tries add up to
---@field requeues integer
---@field overloaded_since number?
---@field empty integer tries that came back empty
---@field failed integer tries that failed otherwise
---@field fault tevl.Failure? the latest of those

local function count_failure(tries, problem)
  if problem.kind == "empty" then
    tries.empty = tries.empty + 1
  else
    tries.failed, tries.fault = tries.failed + 1, problem
  end
end

-- Has an endpoint that worked been overloaded, for all requests or just for this one, for less than the limit?
local function rides_out(endpoint, tries)
  if not endpoint.was_overloaded then
    local minutes = limits.overload_seconds / 60
    terminal.notice(
      "%s: the server is overloaded; waiting for up to %g minutes at a time",
      endpoint.model.label,
      minutes
    )
  end
  endpoint.was_overloaded, endpoint.overloaded_since = true, endpoint.overloaded_since or task.now()
  tries.overloaded_since = tries.overloaded_since or endpoint.overloaded_since
  return task.now() - tries.overloaded_since < limits.overload_seconds
end

---@param problem tevl.Failure
---@param crowded boolean?
---@return number? seconds to wait before a try that uses no retry, if the failure earns one
function Session:requeue_after(problem, crowded)
  local tries, asked = assert(self.tries), asked_wait(problem) or 0
  if self.options.retries == 0 or asked > limits.retry_wait_seconds then
    return nil
  elseif problem.overloaded and self.endpoint.answered then
    return rides_out(self.endpoint, tries) and math.max(asked, retry.pause(tries.requeues)) or nil
  end
  return crowded and tries.requeues < MOST_REQUEUES and asked or nil
end

---@return tevl.Reply?, tevl.Failure?
function Session:try()
  local result, problem, crowded = self:send()
  while problem do
    local tries = self.tries or { empty = 0, failed = 0, requeues = 0 }
    self.tries = tries
    local wait = self:requeue_after(problem, crowded)
    if not wait then
      count_failure(tries, problem)
      break
    end
    tries.requeues = tries.requeues + 1
    task.sleep(wait)
    result, problem, crowded = self:send()
  end
  return result, problem
end

-- Ids, counts and times differ from one refusal to the next.
local function count_refusal(endpoint, problem)
  local status = problem.status or 0
  if problem.kind == "unusable" or not (status // 100 == 4 or (problem.overloaded and endpoint.answered)) then
    return
  end
  local words, last = status .. problem.message:gsub("%S*%d%S*", ""), endpoint.refusal
  endpoint.refusal = { words = words, count = last and last.words == words and last.count + 1 or 1 }
  problem.fatal = problem.fatal or endpoint.refusal.count >= MOST_SAME_REFUSALS or nil
end

---A conversation only grows, so a prompt that shrank was cut to fit.
---@param result tevl.Reply
function Session:check_prompt(result)
  local counts = result.usage or {}
  local tokens = counts.prompt_tokens or 0
  if tokens > 0 and tokens < self.prompt_floor then
    self.exchange.note("prompt-cut")
  end
  self.prompt_floor = tokens - self.reasoned
  local written = usage.output_tokens(counts)
  if result.reasoning or (counts.reasoning_tokens or 0) > 0 or written ~= counts.completion_tokens then
    self.reasoned = self.reasoned + written
  end
end

---Picks the failure to report.
---@param tries tevl.Tries
---@param result tevl.Reply?
---@param problem tevl.Failure?
---@return tevl.Failure?
function Session:account_for(tries, result, problem)
  if result then
    if tries.empty > 0 then
      self.exchange.note("empty-success")
    end
    return nil
  end
  ---@cast problem tevl.Failure
  -- If at least half the tries failed at the endpoint, report that, and not the model's last empty reply.
  problem = problem.kind == "empty" and tries.failed >= tries.empty and tries.fault or problem
  count_refusal(self.endpoint, problem)
  problem.headers, problem.said, problem.retryable, problem.free, problem.overloaded = nil, nil, nil, nil, nil
  return problem
end

---Sends one request. A session must not have two in flight.
---@param messages table[] in chat-completions shape; between calls it may only grow
---@return tevl.Reply?, tevl.Failure?
function Session:complete(messages)
  local _ <close> = self.endpoint.throttle:arrive()
  self.messages, self.repairs, self.quirks, self.tries, self.cap, self.discarded = messages, {}, {}, nil, nil, nil
  local result, problem, retries = retry.run(Session.try, self, self.options.retries)
  if self.tries then
    problem, retries = self:account_for(self.tries, result, problem), retries + self.tries.requeues
  end
  local outcome = result or problem --[[@as table]]
  outcome.retries, outcome.repairs, outcome.adjustments = retries, self.repairs, self.endpoint.adjustments
  if result then
    result.discarded_usage, result.quirks = self.discarded, self.quirks[1] and self.quirks
    self:check_prompt(result)
  else
    outcome.usage = self.discarded
  end
  return result, problem
end

return client
