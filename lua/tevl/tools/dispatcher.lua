-- Runs one episode's tool calls: checks each, passes it through the backend, and notes what it really changed.
local answer = require "tevl.tools.answer"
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
---@field trial? boolean it is made in planning or in a proof, and no model is shown its result
---@field later? fun(action: function) for a backend

---@class tevl.Step
---@field kind "read"|"write"|nil absent when there is no such tool
---@field rejected boolean?
---@field changes tevl.Change[]?
---@field landed tevl.Change[]? what earlier calls changed late, once this one had been answered
---@field fault table?
---@field round integer? set by the episode, as is the next
---@field turn integer?

---Gives the tool's result, and whether it refused the call.
---@alias tevl.RunTool fun(call: table): table|string, boolean?
---@alias tevl.Backend fun(call: tevl.Call, proceed: tevl.RunTool): table|string, table?

---@class tevl.Dispatcher
---@field world tevl.World the live world
---@field private snapshot tevl.World a copy of the world as the last call left it
---@field private domain tevl.Domain
---@field private lang string
---@field private trial boolean?
---@field private backend tevl.Backend?
---@field private waiting { tool: string, action: function }[] what the backend has put off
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

---@return any result
---@return tevl.Outcome? outcome where that is known already
local function with_status(tool, args, result, problem)
  if result == nil and problem ~= nil then
    return failure(tostring(problem))
  end
  local outcome = results.outcome(result, tool.kind, args, tool.name)
  if type(result) == "table" and result.status ~= nil or outcome ~= "worked" then
    return result, outcome -- a status of ours would change what it says
  elseif type(result) ~= "table" or json.is_array(result) then
    return { status = "ok", result = result }
  end
  return tables.merge(result, { status = "ok" }), outcome
end

---@return tevl.Answer
local function run(tool, args, call)
  local result, problem = tool.run(args, call.world, call)
  if answer.is(result) then
    return result
  end
  local value, outcome = with_status(tool, args, result, problem)
  return { value = value, refused = (outcome or results.outcome(value, tool.kind, args, tool.name)) == "failed" }
end

---@private
---@return tevl.Answer
function Dispatcher:through_backend(call, step, own_args)
  local real, latest = call.world, nil
  local function proceed(actual)
    actual = actual or call
    local tool, args, problem = admit(self.domain, actual.name, actual.args, self.world.now)
    if own_args and actual.name == call.name and tables.equal(actual.args, call.args) then
      args = tables.copy(own_args)
    end
    local given = problem and { value = failure(problem), refused = true } or run(tool, args, actual)
    if actual.world == real then
      latest = given
    end
    -- The copy lets a fault edit the result without editing an entity that the tool returned.
    return tables.copy(given.value), given.refused
  end
  local waiting = #self.waiting
  local function later(action)
    table.insert(self.waiting, { tool = call.name, action = action })
  end
  local result, fault = self.backend(tables.merge(call, { later = later }), proceed)
  if type(fault) == "table" then
    step.fault, fault.late = fault, #self.waiting > waiting or nil
  end
  -- An answer that comes through unchanged keeps its own text, and its refusal.
  if latest and (latest.text or latest.refused) and tables.equal(latest.value, result) then
    return latest
  end
  return { value = result, refused = false }
end

---@private
---@return tevl.Change[] changes since the last time
function Dispatcher:take_changes()
  local changes = world.diff(self.snapshot, self.world)
  if changes[1] then
    changes = tables.copy(changes)
    world.apply(self.snapshot, changes)
  end
  return changes
end

---Lets what was put off happen, as it must before an episode ends.
---@param step tevl.Step the latest, which notes the changes
---@param count integer? only so many, oldest first
function Dispatcher:land(step, count)
  for _ = 1, count or #self.waiting do
    table.remove(self.waiting, 1).action()
    local changes = self:take_changes()
    step.landed = tables.append(step.landed or json.array(), changes)
  end
end

---@param name string the tool's own, or the one that the model was shown
---@param args table? the model's own; they are left untouched
---@return string result what the model is shown
---@return tevl.Step step
function Dispatcher:call(name, args)
  local tool, checked, problem = admit(self.domain, name, args, self.world.now)
  if not tool or problem then
    return json.encode(failure(problem)), { kind = tool and tool.kind, rejected = true }
  end
  local call = { name = tool.name, args = checked, world = self.world, kind = tool.kind, lang = self.lang }
  call.trial = self.trial
  local step, own_args = { kind = tool.kind }, nil
  if self.domain.stateless then
    -- Canonical forms are for a domain's own list of parameters. Any other real tool gets what the model wrote.
    call.world, own_args = nil, not tool.parameters.declared and tables.copy(args or {})
  end
  local due = tables.find(self.waiting, function(entry)
    return tool.kind == "read" or entry.tool == tool.name
  end) and #self.waiting or 0
  local given = self.backend and self:through_backend(call, step, own_args) or run(tool, own_args or checked, call)
  step.rejected = given.refused or nil
  local changes, shown = self:take_changes(), given.text or json.as_text(given.value)
  if changes[1] then
    step.changes, step.rejected = changes, nil
  end
  self:land(step, due)
  return shown, step
end

---@param domain tevl.Domain
---@param start tevl.World? the starting world, which is copied
---@param options { lang: string?, backend: tevl.Backend?, unsafe: boolean?, trial: boolean? }? `unsafe` takes the gate away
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
    trial = options.trial,
    backend = backend,
    waiting = {},
  }, Dispatcher)
end

return dispatcher
