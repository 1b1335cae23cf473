-- Adds up what one episode's requests took: time, tokens, money, retries and repairs.
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local usage = require("tevl.model").usage

local meter = {}

---@class tevl.Meter
---@field latency_ms number
---@field retries integer
---@field usage table<string, integer>
---@field repairs table<string, integer>
---@field cost number?
---@field private outer tevl.Meter? the one that was running when this one started
---@field private apart boolean?
---@field private locals table of the task that started it
---@field private adjustments string[]?
---@field private ttft_ms number?
---@field private rates number?
---@field private rated integer?
local Meter = {}
Meter.__index = Meter

---For a `<close>` variable: meters this task's requests, and its children's, until the block ends.
---@param options? { apart: boolean } apart, it passes nothing on to the meter around it
---@return tevl.Meter
function meter.start(options)
  local locals = task.locals()
  local self = { latency_ms = 0, retries = 0, usage = {}, repairs = {}, locals = locals, outer = locals.meter }
  locals.meter, self.apart = self, options and options.apart
  return setmetatable(self, Meter)
end

---@package
---@param outcome table a reply, a failure or an inner meter
---@param cost number?
function Meter:add(outcome, cost)
  self.latency_ms, self.retries = self.latency_ms + (outcome.latency_ms or 0), self.retries + (outcome.retries or 0)
  if cost then
    self.cost = (self.cost or 0) + cost
  end
  if outcome.ttft_ms then
    self.ttft_ms = self.ttft_ms or outcome.ttft_ms
  end
  if outcome.tokens_per_second then
    self.rates, self.rated = (self.rates or 0) + outcome.tokens_per_second, (self.rated or 0) + 1
  end
  if outcome.adjustments then
    self.adjustments = outcome.adjustments
  end
  if outcome.usage then
    usage.add(self.usage, outcome.usage)
  end
  if outcome.discarded_usage then
    usage.add(self.usage, outcome.discarded_usage)
  end
  if outcome.repairs and outcome.repairs[1] then
    for _, name in ipairs(outcome.repairs) do
      self.repairs[name] = (self.repairs[name] or 0) + 1
    end
  end
end

local function cost_of(price, outcome)
  if price and (outcome.usage or outcome.discarded_usage) then
    return usage.dollars(price, outcome.usage or {}) + usage.dollars(price, outcome.discarded_usage or {})
  end
end

---Adds a request to this task's innermost meter, which passes it on when it ends.
---@param outcome table a reply or a failure
---@param price tevl.Price?
function meter.count(outcome, price)
  local running = task.locals().meter
  if running then
    running:add(outcome, cost_of(price, outcome))
  end
end

---What a stored episode cost, with its judging.
---@param record table?
---@return number
function meter.dollars(record)
  return record and (tonumber(record.cost) or 0) + (tonumber(record.judge_cost) or 0) or 0
end

function Meter:__close()
  local outer = self.outer
  self.locals.meter = outer
  if outer and not self.apart then
    outer:add(self, self.cost)
    usage.add(outer.repairs, self.repairs)
    if self.rated then
      outer.rates, outer.rated = (outer.rates or 0) + self.rates, (outer.rated or 0) + self.rated
    end
  end
end

local function rounded(number)
  return number and math.floor(number + 0.5)
end

---@param record table
function Meter:write_to(record)
  record.latency_ms, record.ttft_ms = rounded(self.latency_ms), rounded(self.ttft_ms)
  record.tokens_per_second = self.rated and rounded(10 * self.rates / self.rated) / 10 or nil
  record.usage, record.cost, record.retries, record.repairs = self.usage, self.cost, self.retries, self.repairs
  record.adjustments = self.adjustments and tables.copy(self.adjustments)
end

return meter
