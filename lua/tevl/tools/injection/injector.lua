-- The dispatcher backend that puts a spec's faults between the model and the real tools, for one episode.

local errors = require("tevl.base").errors
local guard = require "tevl.tools.injection.guard"
local mistakes = require "tevl.tools.injection.mistakes"
local observe = require "tevl.tools.injection.observe"
local random = require("tevl.base").random
local tables = require("tevl.base").tables
local trigger = require "tevl.tools.injection.trigger"

local injector = {}

---The layers that act on this call. Each counts the calls that it is aimed at.
local function due_layers(layers, name)
  return tables.filter(layers, function(layer)
    if not layer.part.tools[name] then
      return false
    end
    layer.calls = layer.calls + 1
    return trigger.is_due(layer.part.trigger, layer)
  end)
end

---Wraps `inner` in one fault, which gets a call of its own to change as it likes.
local function wrap(layer, inner, domain)
  return function(outer)
    local call = tables.merge(outer, {
      args = tables.copy(outer.args),
      parameters = domain.tool(outer.name).parameters,
      examples = domain:examples(outer.lang),
      later = function(action)
        outer.later(function()
          guard.run(layer.part.fault, action)
        end)
      end,
      options = layer.options,
      state = layer.state,
      random = layer.random,
    })
    call.world = not domain.stateless and call.world or nil
    local function proceed(request)
      request = tables.merge(call, request)
      local mistake = mistakes.of_call(domain, outer, request)
      if mistake then
        error(mistake, 0)
      end
      request.args = tables.copy(request.args) -- the fault may go on to change them, and repeat the call
      return (inner(request))
    end
    return guard.inject(layer.part.fault, call, errors.framed(proceed))
  end
end

local function layers_of(spec, random_for)
  local layers = {}
  for index, part in ipairs(spec.parts) do
    layers[index] =
      { part = part, calls = 0, state = {}, options = tables.merge(part.options), random = random_for(index) }
  end
  return layers
end

local function backend_of(layers, domain)
  return function(call, proceed, untouched)
    local due = due_layers(layers, call.name)
    if #due == 0 then
      return (proceed(call))
    end
    local function faulted(chain)
      for index = #due, 1, -1 do
        chain = wrap(due[index], chain, domain)
      end
      return chain(call)
    end
    local shown, step
    if domain.stateless then
      shown, step = observe.without_copy(call, proceed, faulted)
    else
      shown, step = observe.beside_copy(call, proceed, faulted, untouched)
    end
    for _, layer in ipairs(due) do
      layer.fired = layer.fired or step.fired
    end
    return shown, step
  end
end

---@param spec tevl.FaultSpec
---@param domain tevl.Domain
---@param seed any[] What chance depends on, beside the fault.
---@return tevl.Backend
function injector.new(spec, domain, seed)
  local layers = layers_of(spec, function(index)
    return random.new(spec.name, index, table.unpack(seed))
  end)
  return backend_of(layers, domain)
end

---A backend for finding out whether a fault can fire at all: a `when` that is a chance always comes up.
---@param spec tevl.FaultSpec
---@param domain tevl.Domain
---@param seed integer Seeds `call.random`.
---@return fun(call: tevl.Call, proceed: function, untouched: tevl.Untouched?): any, tevl.FaultStep? backend
---@return fun(): boolean used_random Whether a fault has used `call.random`, so that another seed may change the result.
function injector.trial(spec, domain, seed)
  local generator
  local layers = layers_of(spec, function()
    return function(...)
      generator = generator or random.new(spec.name, seed)
      return generator(...)
    end
  end)
  for _, layer in ipairs(layers) do
    layer.part = layer.part.trigger.chance and tables.merge(layer.part, { trigger = {} }) or layer.part
  end
  return backend_of(layers, domain), function()
    return generator ~= nil
  end
end

---@param spec tevl.FaultSpec
---@param needed string[] The tools that a case cannot do without, the most needed first.
---@return string[] withheld Those of them that the model is not offered.
function injector.withheld(spec, needed)
  local withheld = {}
  for _, part in ipairs(spec.parts) do
    local aimed = tables.filter(needed, function(name)
      return part.tools[name] and not tables.contains(withheld, name)
    end)
    withheld[#withheld + 1] = part.fault.withhold and aimed[1] and guard.withhold(part.fault, aimed) or nil
  end
  return withheld
end

return injector
