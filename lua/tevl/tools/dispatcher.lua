-- Runs one episode's tool calls: checks each, passes it through the backend, and notes what it really changed.
local gate = require "tevl.tools.injection.gate"
local json = require("tevl.base").json
local results = require "tevl.tools.results"
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local world = require "tevl.tools.world"

---@class tevl.Call
---@field name string
---@field args table checked, canonical, and the call's own copy
---@field world tevl.World? absent when the tools act on something real, which cannot be rehearsed on
---@field kind "read"|"write"
---@field lang string

---@class tevl.Step
---@field kind "read"|"write"|nil absent when there is no such tool
---@field rejected boolean?
---@field changes tevl.Change[]?
---@field fault table?
---@field round integer? set by the episode, as is the next
---@field turn integer?

---@alias tevl.Backend fun(call: tevl.Call, proceed: fun(call: tevl.Call): table): table|string, table?

---@class tevl.Dispatcher
---@field world tevl.World the live world
---@field private snapshot tevl.World a copy of the world as the last call left it
---@field private domain tevl.Domain
---@field private lang string
---@field private backend tevl.Backend?
local Dispatcher = {}
Dispatcher.__index = Dispatcher

local dispatcher = {}

local function failure(message)
  return { status = "error", error = message }
end

-- Gives the tool, if there is one, then its canonical arguments or why it cannot be called.
local function admit(domain, name, args, now)
  local tool = domain.tool(name)
  if not tool then
    return nil, nil, ("unknown tool '%s'%s"):format(name, text.suggest(tostring(name), domain.tool_names))
  elseif tool.parameters.declared and next(tool.parameters.properties) == nil then
    return tool, {} -- some models cannot send an empty object, and make up a placeholder
  end
  return tool, schema.check(tool.parameters, args or {}, now)
end

local function is_refusal(result, kind)
  return results.outcome(result, kind) == "failed"
end

local function run(tool, args, call)
  local result, problem = tool.run(args, call.world, call)
  if result == nil and problem ~= nil then
    return failure(tostring(problem))
  elseif type(result) == "table" and result.status ~= nil or results.outcome(result, tool.kind) ~= "worked" then
    return result -- a status of ours would change what it says
  elseif type(result) ~= "table" or json.is_array(result) then
    return { status = "ok", result = result }
  end
  return tables.merge(result, { status = "ok" })
end

---@private
function Dispatcher:through_backend(call, step, own_args)
  local real, refusal = call.world, nil
  local function proceed(actual)
    actual = actual or call
    local tool, args, problem = admit(self.domain, actual.name, actual.args, self.world.now)
    if own_args and actual.name == call.name and tables.equal(actual.args, call.args) then
      args = tables.copy(own_args)
    end
    -- The copy lets a fault edit the result without editing an entity that the tool returned.
    local result = problem and failure(problem) or tables.copy(run(tool, args, actual))
    if actual.world == real then
      refusal = is_refusal(result, call.kind) and result or nil
    end
    return result
  end
  local result
  result, step.fault = self.backend(call, proceed)
  step.rejected = refusal and tables.equal(refusal, result) or nil
  return result
end

---@param name string
---@param args table? the model's own; they are left untouched
---@return string result what the model is shown
---@return tevl.Step step
function Dispatcher:call(name, args)
  local tool, checked, problem = admit(self.domain, name, args, self.world.now)
  if not tool or problem then
    return json.encode(failure(problem)), { kind = tool and tool.kind, rejected = true }
  end
  local call = { name = name, args = checked, world = self.world, kind = tool.kind, lang = self.lang }
  local step, result, own_args = { kind = tool.kind }, nil, nil
  if self.domain.stateless then
    -- A real system gets the arguments as the model wrote them, and not their canonical form.
    call.world, own_args = nil, tables.copy(args or {})
  end
  if self.backend then
    result = self:through_backend(call, step, own_args)
  else
    result = run(tool, own_args or checked, call)
    step.rejected = is_refusal(result, tool.kind) or nil
  end
  local changes = world.diff(self.snapshot, self.world)
  if changes[1] then
    step.changes, step.rejected = tables.copy(changes), nil
    world.apply(self.snapshot, changes)
  end
  return type(result) == "string" and result or json.encode(result), step
end

---@param domain tevl.Domain
---@param start tevl.World? the starting world, which is copied
---@param options { lang: string?, backend: tevl.Backend?, unsafe: boolean? }? `unsafe` takes the gate away
---@return tevl.Dispatcher
function dispatcher.new(domain, start, options)
  options = options or {}
  local backend = options.backend
  if backend and domain.stateless and not options.unsafe then
    backend = gate.around(backend)
  end
  return setmetatable({
    domain = domain,
    world = tables.copy(start or {}),
    snapshot = tables.merge(start),
    lang = options.lang or "en",
    backend = backend,
  }, Dispatcher)
end

return dispatcher
