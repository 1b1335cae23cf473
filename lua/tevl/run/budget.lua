-- --budget: sets aside the most that each try can cost before it is sent, so that the spend never passes the limit.
local errors = require("tevl.base").errors
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local usage = require("tevl.model").usage

local budget = {}

-- A token takes a byte at least. Beyond those, a server adds its template and its instructions on tools.
local TEMPLATE_TOKENS = 1024

-- Servers that honour a cap still count a closing token or two beyond it.
local CAP_SLACK = 8

local Refusal = {
  __tostring = function(err)
    return err.message
  end,
}

---@class tevl.Budget
---@field limit number
---@field spent number at most: a try whose cost is unknown counts in full
---@field exhausted table? the error that refused requests raise
---@field package reserved number
---@field package requests integer in flight
---@field package added_tokens table<tevl.Model, integer> the most that its server has added to a prompt
---@field package overruns table<tevl.Model, table> the error for a model whose server passed a cap
---@field package released tevl.Signal
---@field private episodes integer in flight
---@field private max_episode_cost number?
local Budget = {}
Budget.__index = Budget

---@param limit number dollars
---@return tevl.Budget
function budget.new(limit)
  local fields = { limit = limit, spent = 0, reserved = 0, requests = 0, episodes = 0 }
  fields.added_tokens, fields.overruns, fields.released = {}, {}, task.signal()
  return setmetatable(fields, Budget)
end

---Refuses a model whose spend could not be counted.
---@param model tevl.Model
function budget.check_priced(model)
  if not model.price and not model.simulated then
    errors.usage("--budget needs a price for %s: add it under `prices` in tevl.yaml", model.label)
  end
end

local function refusal(kind, format, ...)
  return setmetatable({ kind = kind, endpoint = true, message = format:format(...) }, Refusal)
end

local function count_words(text)
  return select(2, (text or ""):gsub("%S+", ""))
end

local Reservation = {}
Reservation.__index = Reservation

---Charges what the server counted. For what it did not count, the worst stands.
function Reservation:settle(outcome)
  local counted, account, model = outcome.usage or {}, self.budget, self.model
  -- A word takes a token at least, whatever the server says.
  local written = math.max(usage.output_tokens(counted), count_words(outcome.text) + count_words(outcome.reasoning))
  local used = tables.merge(counted)
  if (counted.prompt_tokens or 0) == 0 then
    used = tables.merge(self.worst)
  elseif not (counted.completion_tokens or counted.total_tokens) then
    used.completion_tokens = self.worst.completion_tokens
  end
  used.completion_tokens = math.max(used.completion_tokens or 0, written)
  self.cost = outcome.free and 0 or usage.dollars(model.price, used)
  if outcome.usage or outcome.text then
    local added = (counted.prompt_tokens or 0) - self.bytes
    account.added_tokens[model] = math.max(account.added_tokens[model] or TEMPLATE_TOKENS, added)
  end
  if written > self.worst.completion_tokens then
    local words = "the server wrote %d tokens under a cap of %d, so --budget cannot bound what %s costs"
    account.overruns[model] = refusal("cap_ignored", words, written, self.cap, model.label)
    account.overruns[model].fatal = true
    return tables.merge(account.overruns[model], { retryable = false, usage = outcome.usage })
  end
end

function Reservation:__close()
  local account = self.budget
  account.spent = account.spent + self.cost
  account.reserved, account.requests = account.reserved - self.dollars, account.requests - 1
  account.released:notify_all()
  if self.ledger then
    self.ledger:add(self.cost - self.dollars)
  end
end

---@private
---@return tevl.Usage counts
---@return number dollars
function Budget:worst(model, demand, cap)
  local input = demand.bytes + (self.added_tokens[model] or TEMPLATE_TOKENS)
  local counts = usage.costliest(model.price, input, (cap + CAP_SLACK) * demand.choices)
  return counts, usage.dollars(model.price, counts)
end

---The highest cap that there is money for, which may be below zero.
---@private
function Budget:affordable(model, demand)
  local left = self.limit - self.spent - self.reserved - select(2, self:worst(model, demand, 0))
  if left < 0 then
    return -1
  end
  local a_token = usage.dollars(model.price, { completion_tokens = demand.choices })
  return left >= a_token * demand.most and demand.most or math.floor(left / a_token)
end

---Waits until there is room for a try, and raises when there never will be.
---@param model tevl.Model
---@param demand tevl.Demand
---@return tevl.Reservation
function Budget:reserve(model, demand)
  -- A model's first request goes alone, since only its reply shows what this server adds to a prompt.
  while self.requests > 0 and (not self.added_tokens[model] or self:affordable(model, demand) < demand.most) do
    self.released:wait()
  end
  local cap = self:affordable(model, demand)
  if cap < demand.least and not (self.exhausted or self.overruns[model]) then
    local words = "the budget of $%g is used up: up to $%.4g is spent, and the next request could cost $%.4g"
    self.exhausted =
      refusal("budget", words, self.limit, self.spent, select(2, self:worst(model, demand, demand.least)))
  end
  if self.overruns[model] or self.exhausted then
    error(self.overruns[model] or self.exhausted)
  end
  local worst, dollars = self:worst(model, demand, cap)
  local ledger = task.locals().ledger
  assert(not ledger or ledger:add(dollars))
  self.reserved, self.requests = self.reserved + dollars, self.requests + 1
  local held = { budget = self, model = model, bytes = demand.bytes, cap = cap, worst = worst, ledger = ledger }
  held.dollars, held.cost = dollars, dollars
  return setmetatable(held, Reservation)
end

---Waits until the episodes in flight, and one more, are likely to fit: one that is cut off is money wasted.
---@return fun(cost: number?) finish to be called when the episode ends
function Budget:admit()
  while self.episodes > 0 and self.spent + (self.episodes + 1) * (self.max_episode_cost or math.huge) > self.limit do
    self.released:wait()
  end
  self.episodes = self.episodes + 1
  return function(cost)
    self.episodes, self.max_episode_cost = self.episodes - 1, math.max(self.max_episode_cost or 0, cost or 0)
    self.released:notify_all()
  end
end

return budget
