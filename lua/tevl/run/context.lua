-- The current task's model and settings: an episode's inside a suite, else the command line's.
local later = require("tevl.base").later
local models = require("tevl.model").models
local load_settings = require("tevl.base").settings.load
local task = require("tevl.base").task
local terminal = require("tevl.base").terminal

local agent = later "tevl.run.agent"
local sim = later "tevl.run.sim"

local context = {}

---@class tevl.Context
---@field settings tevl.Settings
---@field model tevl.Model
---@field temperature number
---@field run integer which repeat this is
---@field seed integer
---@field served table<string, true>? in an episode: the names that the server has given its model

local outermost, resolved, announced

---The models that the command line names.
---@return tevl.Model[]
function context.models()
  if not resolved then
    local settings = context.current().settings
    resolved = settings.agent and { agent.model(settings) } or models.resolve(settings, sim.names)
  end
  return resolved
end

---Says, once, if the scripted models are about to answer because no model is named.
function context.announce_default()
  if context.models()[1].default and not announced then
    announced = true
    terminal.notice "No model is named, so tevl's scripted models answer: their scores are simulated."
    terminal.notice "For a real one, add --model NAME --base-url URL, or see `tevl list models`."
  end
end

-- A script that never talks to a model must not need one.
local Outermost = {
  __index = function(_, key)
    if key == "model" then
      context.announce_default()
      return context.models()[1]
    end
  end,
}

---@param settings tevl.Settings
function context.start(settings)
  local fields = { settings = settings, temperature = settings.temperatures[1], run = 1, seed = settings.seed }
  outermost, resolved, announced = setmetatable(fields, Outermost), nil, false
end

---Sets the context of this task, and of those that it starts.
---@param current tevl.Context
function context.enter(current)
  task.locals().context = current
end

---@return tevl.Context
function context.current()
  if not outermost then
    context.start(load_settings {})
  end
  return task.locals().context or outermost
end

return context
