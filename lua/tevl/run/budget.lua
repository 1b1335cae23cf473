-- --budget: sets aside each request's worst likely cost before it is sent, so that the spend never passes the limit.
local client = require("tevl.model").client
local errors = require("tevl.base").errors
local meter = require "tevl.run.meter"
local tables = require("tevl.base").tables
local task = require("tevl.base").task

local budget = {}

-- Low, so that cost is overestimated: English runs to about four bytes a token, and Chinese to three.
local BYTES_A_TOKEN = 2.5

-- With no --max-tokens a reply has no known bound. Room is kept for this, or for twice the longest so far.
local LEAST_REPLY_TOKENS = 1024

local Exhausted = {
  __tostring = function(err)
    return err.message
  end,
}

---@class tevl.Budget
---@field limit number
---@field spent number
---@field exhausted table? the error that refused requests raise
---@field private reserved number
---@field private requests integer in flight
---@field private episodes integer in flight
---@field private max_episode_cost number?
---@field private seen table<string, { tokens_a_byte: number, reply_tokens: integer }> the most so far, by model
---@field private released tevl.Signal
local Budget = {}
Budget.__index = Budget

---@param limit number dollars
---@return tevl.Budget
function budget.new(limit)
  local fields = { limit = limit, spent = 0, reserved = 0, requests = 0, episodes = 0, seen = {} }
  fields.released = task.signal()
  return setmetatable(fields, Budget)
end

---Refuses a model whose spend could not be counted.
---@param model tevl.Model
function budget.check_priced(model)
  if not model.price and not model.simulated then
    errors.usage("--budget needs a price for %s: add it under `prices` in tevl.yaml", model.label)
  end
end

---@private
function Budget:worst_cost(model, bytes, max_tokens)
  local seen = self.seen[model.label] or { tokens_a_byte = 0, reply_tokens = 0 }
  local input = bytes * math.max(1 / BYTES_A_TOKEN, seen.tokens_a_byte)
  local output = math.max(max_tokens or math.max(LEAST_REPLY_TOKENS, 2 * seen.reply_tokens), seen.reply_tokens)
  return meter.dollars(model.price, input, output)
end

---@private
function Budget:learn(model, bytes, usage)
  local seen = self.seen[model.label] or { tokens_a_byte = 0, reply_tokens = 0 }
  self.seen[model.label] = {
    tokens_a_byte = math.max(seen.tokens_a_byte, (usage.prompt_tokens or 0) / bytes),
    reply_tokens = math.max(seen.reply_tokens, meter.output_tokens(usage)),
  }
end

---Waits until there is room for a request, and raises when there never will be.
---@param model tevl.Model
---@param bytes integer
---@param max_tokens integer?
---@return fun(outcome: table?) release to be called once, with the reply or failure if there is one
function Budget:reserve(model, bytes, max_tokens)
  budget.check_priced(model)
  local worst = self:worst_cost(model, bytes, max_tokens)
  -- A model's first request goes alone, since only its reply shows how this server counts.
  while self.requests > 0 and (not self.seen[model.label] or self.spent + self.reserved + worst > self.limit) do
    self.released:wait()
    worst = self:worst_cost(model, bytes, max_tokens)
  end
  if self.exhausted or self.spent + worst > self.limit then
    local message = ("the budget of $%g is used up: $%.4g is spent"):format(self.limit, self.spent)
    self.exhausted = self.exhausted or setmetatable({ kind = "budget", endpoint = true, message = message }, Exhausted)
    error(self.exhausted)
  end
  self.reserved, self.requests = self.reserved + worst, self.requests + 1
  return function(outcome)
    local cost = outcome and meter.cost_of(model.price, outcome)
    -- A reply that does not say what it used is taken at its worst.
    self.spent = self.spent + (cost or outcome and outcome.text and worst or 0)
    self.reserved, self.requests = self.reserved - worst, self.requests - 1
    if outcome and (cost or outcome.text) then
      self:learn(model, bytes, outcome.usage or {})
    end
    self.released:notify_all()
  end
end

---A client's session in which every try waits for its room.
---@param model tevl.Model
---@param options tevl.SessionOptions
---@return { complete: fun(self: any, messages: table[]): table?, table? }
function Budget:session(model, options)
  local reservation
  local function release(outcome)
    local pending = reservation
    reservation = nil
    return pending and pending(outcome)
  end
  local function before_send(bytes)
    release()
    reservation = self:reserve(model, bytes, options.params and options.params.max_tokens)
  end
  local inner = client.session(model, tables.merge(options, { before_send = before_send }))
  return {
    complete = function(_, messages)
      local outcome
      local _ <close> = task.defer(function()
        release(outcome)
      end)
      local reply, failure = inner:complete(messages)
      outcome = reply or failure
      return reply, failure
    end,
  }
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
