-- The one way to talk to a model, a script or an agent. Every request is metered, and held to --budget and --dry-run.
local client = require("tevl.model").client
local context = require "tevl.run.context"
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local later = require("tevl.base").later
local meter = require "tevl.run.meter"
local served = require("tevl.model").served
local switches = require("tevl.model").switches
local tables = require("tevl.base").tables

local agent = later "tevl.run.agent"
local budget = later "tevl.run.budget"
local sim = later "tevl.run.sim"

local session = {}

local budgets = setmetatable({}, { __mode = "k" })

---@class tevl.MeteredSession
---@field private model tevl.Model
---@field private compares boolean the command runs this model at several temperatures
---@field private inner table with `complete`; an agent's also has `finish` and `close`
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

local function omits_temperature(model)
  return model.base_url and client.omits_temperature(model)
end

local NO_TEMPERATURE = "%s takes no temperature, so runs at several would all be alike: give --temperature one value"

---Refuses to compare temperatures on a model that is known to take none.
---@param model tevl.Model
---@param settings tevl.Settings
function session.check_temperatures(model, settings)
  if #settings.temperatures > 1 and omits_temperature(model) then
    errors.usage(NO_TEMPERATURE, model.label)
  end
end

---A temperature as a record must state it.
---@param model tevl.Model
---@param asked number?
---@return any sent null if the model's requests went without it
function session.sent_temperature(model, asked)
  return asked and (model.agent or omits_temperature(model)) and json.null or asked
end

---The same for --max-tokens and the extra fields, of which each can override the other.
---@param model tevl.Model
---@param settings tevl.Settings
---@return {max_tokens: integer?, body: table?}
function session.sent_fields(model, settings)
  local body, max_tokens = model.body and tables.copy(model.body), settings.max_tokens
  if body and body.max_tokens == json.null then
    max_tokens = nil
  elseif body and max_tokens then
    body.max_tokens, body.max_completion_tokens, body.max_output_tokens = nil, nil, nil
  end
  if body and body.temperature ~= json.null then
    body.temperature = nil
  end
  return { max_tokens = max_tokens, body = body }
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
  local current = context.current()
  local compares = #current.settings.temperatures > 1 and rawget(current, "model") == model
  if compares then
    options = tables.merge(options, { exact = true })
  end
  return setmetatable({ model = model, compares = compares, inner = connect(model, options) }, Session)
end

-- An episode may also ask other models, such as a judge.
local function note_served(model, name)
  local current = context.current()
  if name and current.served and current.model.name == model.name and current.model.base_url == model.base_url then
    current.served[name] = true
  end
end

---Says what to do about a refusal that will meet every request.
---@private
---@param failure tevl.Failure
function Session:explain(failure)
  if failure.kind == "not_found" and failure.fatal then
    local names = served.alternatives(self.model)
    failure.message = failure.message .. (names and "; the endpoint offers " .. names or "")
  elseif self.compares and failure.kind == "request" and switches.is_not_offered(failure.message, "temperature") then
    failure.kind, failure.fatal = "settings", true
    failure.message = ("%s; %s"):format(failure.message, NO_TEMPERATURE:format(self.model.label))
  end
end

---Raises an error of the kind "budget" when the budget has no room for the request.
---@param messages table[] in chat-completions shape; between calls it may only grow
---@return tevl.Reply?
---@return tevl.Failure?
function Session:complete(messages)
  local reply, failure = self.inner:complete(messages)
  if failure then
    self:explain(failure)
  end
  meter.count(reply or failure --[[@as table]], self.model.price)
  note_served(self.model, (reply or failure --[[@as table]]).served_model)
  return reply, failure
end

---Ends the conversation. An agent may yet make calls, or go wrong: ask again until no reply comes.
---@param messages table[] as for `complete`
---@return tevl.Reply? with the calls
---@return tevl.Failure?
function Session:finish(messages)
  if self.inner.finish then
    return self.inner:finish(messages)
  end
end

function Session:__close()
  if self.inner.close then
    self.inner:close()
  end
end

return session
