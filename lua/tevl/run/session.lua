-- The one way to talk to a model, real or scripted. Every request is metered, and held to --budget and --dry-run.
local budget = require "tevl.run.budget"
local client = require("tevl.model").client
local context = require "tevl.run.context"
local errors = require("tevl.base").errors
local meter = require "tevl.run.meter"
local sim = require "tevl.run.sim"
local tables = require("tevl.base").tables

local session = {}

local budgets = setmetatable({}, { __mode = "k" })

---@class tevl.MeteredSession
---@field private model tevl.Model
---@field private inner { complete: fun(self: any, messages: table[]): table?, table? }
local Session = {}
Session.__index = Session

---@param settings tevl.Settings
---@return tevl.Budget? shared by all that runs with these settings, or with a copy of them
function session.budget(settings)
  if settings.budget then
    budgets[settings.config] = budgets[settings.config] or budget.new(settings.budget)
    return budgets[settings.config]
  end
end

local function connect(model, options)
  local settings = context.current().settings
  if model.simulated then
    return sim.session(model, options)
  elseif settings.dry_run then
    errors.usage "--dry-run sends nothing, so it can plan a suite but cannot run a script that calls a model"
  end
  local spending = session.budget(settings)
  if spending then
    budget.check_priced(model)
    options = tables.merge(options)
    function options.reserve(demand)
      return spending:reserve(model, demand)
    end
  end
  return client.session(model, options)
end

---@param model tevl.Model
---@param options table as for `client.session` or `sim.session`
---@return tevl.MeteredSession
function session.open(model, options)
  return setmetatable({ model = model, inner = connect(model, options) }, Session)
end

---Raises an error of the kind "budget" when the budget has no room for the request.
---@param messages table[] in chat-completions shape; between calls it may only grow
---@return tevl.Reply?
---@return tevl.Failure?
function Session:complete(messages)
  local reply, failure = self.inner:complete(messages)
  meter.count(reply or failure --[[@as table]], self.model.price)
  return reply, failure
end

return session
