-- The one way to talk to a model, a script or an agent. Every request is metered, and held to --budget and --dry-run.
local agent = require "tevl.run.agent"
local budget = require "tevl.run.budget"
local client = require("tevl.model").client
local context = require "tevl.run.context"
local errors = require("tevl.base").errors
local meter = require "tevl.run.meter"
local sim = require "tevl.run.sim"

local session = {}

local budgets = setmetatable({}, { __mode = "k" })

---@class tevl.MeteredSession
---@field private model tevl.Model
---@field private inner table with `complete`; an agent's also has `finish` and `close`
local Session = {}
Session.__index = Session

---@param settings tevl.Settings
---@return tevl.Budget? shared by all that runs with these settings
function session.budget(settings)
  if settings.budget and not budgets[settings] then
    budgets[settings] = budget.new(settings.budget)
  end
  return budgets[settings]
end

local function connect(model, options)
  local settings = context.current().settings
  if model.simulated then
    return sim.session(model, options)
  elseif settings.dry_run then
    errors.usage "--dry-run sends nothing, so it can plan a suite but cannot run a script that calls a model"
  elseif model.agent then
    return agent.session(model, options)
  end
  local spending = session.budget(settings)
  return spending and spending:session(model, options) or client.session(model, options)
end

---@param model tevl.Model
---@param options table as for `client.session` or `sim.session`
---@return tevl.MeteredSession
function session.open(model, options)
  return setmetatable({ model = model, inner = connect(model, options) }, Session)
end

-- An episode may also ask other models, such as a judge.
local function note_served(model, name)
  local current = context.current()
  if name and current.served and current.model.name == model.name and current.model.base_url == model.base_url then
    current.served[name] = true
  end
end

---@param messages table[] in chat-completions shape; between calls it may only grow
---@return tevl.Reply?
---@return tevl.Failure?
function Session:complete(messages)
  local reply, failure = self.inner:complete(messages)
  meter.count(reply or failure --[[@as table]], self.model.price)
  note_served(self.model, (reply or failure --[[@as table]]).served_model)
  return reply, failure
end

---Ends the conversation, which may yet show that it went wrong.
---@return tevl.Failure?
function Session:finish()
  return self.inner.finish and self.inner:finish()
end

function Session:__close()
  if self.inner.close then
    self.inner:close()
  end
end

return session
