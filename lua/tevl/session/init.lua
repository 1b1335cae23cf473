-- The one way to talk to a model, real or scripted. Every request is metered, and held to --budget and --dry-run.
local context = require "tevl.context"
local errors = require "tevl.errors"
local meter = require "tevl.session.meter"
local tables = require "tevl.tables"
local task = require "tevl.task"

local session = {}

local budgets = setmetatable({}, { __mode = "k" })

---@class tevl.MeteredSession
---@field private model tevl.Model
---@field package inner { complete: fun(self: any, messages: table[]): table?, table? }
---@field package settle fun(outcome: table?)? of the request that the budget has room set aside for
local Session = {}
Session.__index = Session

---@param settings tevl.Settings
---@return tevl.Budget? shared by all that runs with these settings
function session.budget(settings)
  if settings.budget and not budgets[settings] then
    budgets[settings] = require("tevl.session.budget").new(settings.budget)
  end
  return budgets[settings]
end

---For a `<close>` variable: meters this task's requests, and its children's, until the block ends.
---@return tevl.Meter
---@return table guard
function session.start_meter()
  local locals, started = task.locals(), meter.new()
  local outer = locals.meters
  locals.meters = { started, table.unpack(outer or {}) }
  return started, task.defer(function()
    locals.meters = outer
  end)
end

---@package
function Session:release(outcome)
  local settle = self.settle
  self.settle = nil
  return settle and settle(outcome)
end
Session.__close = function(self)
  self:release()
end

---@param model tevl.Model
---@param options table as tevl.client or tevl.sim take them
---@return tevl.MeteredSession
function session.open(model, options)
  local self, settings = setmetatable({ model = model }, Session), context.current().settings
  if model.simulated then
    self.inner = require("tevl.sim").session(model, options)
    return self
  elseif settings.dry_run then
    errors.usage "--dry-run sends nothing, so it can plan a suite but cannot run a script that calls a model"
  end
  local budget = session.budget(settings)
  if budget then
    options = tables.merge(options)
    function options.before_send(bytes)
      self:release()
      self.settle = budget:reserve(model, bytes, options.params and options.params.max_tokens)
    end
  end
  self.inner = require("tevl.client").session(model, options)
  return self
end

---@param messages table[] in chat-completions shape; between calls it may only grow
---@return tevl.Reply?
---@return tevl.Failure?
function Session:complete(messages)
  local _ <close> = self
  local reply, failure = self.inner:complete(messages)
  local outcome = reply or failure --[[@as table]]
  self:release(outcome)
  local meters = task.locals().meters
  for index = 1, meters and #meters or 0 do
    meters[index]:add(outcome, meter.cost_of(self.model.price, outcome))
  end
  return reply, failure
end

return session
