-- Finds out where a fault applies by playing a case's solution against it, so that no fault has to declare it.

local Actor = require "tevl.run.sim.actor"
local careful = require "tevl.run.sim.careful"
local dispatcher = require("tevl.tools").dispatcher
local gate = require("tevl.tools").gate
local injector = require("tevl.tools").injector
local json = require("tevl.base").json
local needs = require "tevl.run.sweep.needs"
local scheduler = require("tevl.base").scheduler
local tables = require("tevl.base").tables
local task = require("tevl.base").task
local world = require("tevl.tools").world

---A call of the solution, with all that is needed to make it again.
---@class tevl.TracedCall
---@field call tevl.Call
---@field proceed tevl.RunTool
---@field untouched? tevl.Untouched
---@field round integer
---@field second_look? boolean It is no part of the solution, and only checks a write.
---@field used? any[] The values in a lookup's result that the solution goes on to use.

---What became of a fault on a case's solution.
---@class tevl.Trial
---@field tool? string The tool on which the fault first fires, if it can.
---@field err? any What the fault raised, or that it never finished.
---@field breach? string What it did that a real system is kept from.
---@field extra_writes? integer How many writes it adds, on a real system.

local applies = {}

local MAX_SEEDS = 20 -- tried on a fault that uses `call.random`
local BUSY_SECONDS = 0.5

local function echo(request)
  return tables.merge(request.args, { status = "ok" })
end

local function echo_with_list(request)
  return tables.merge(echo(request), { items = { "first", "second" } })
end

---Tools whose effects would be real are never run in planning: a stub accepts every call.
local function trace_with_stub(case, domain)
  local trace = {}
  for index, round in ipairs(case.rounds) do
    for _, call in ipairs(round.solution and round.solution.calls or {}) do
      local kind = domain.tool(call.name).kind
      local proceed = kind == "read" and echo_with_list or echo
      trace[#trace + 1] =
        { call = tables.merge(call, { kind = kind, lang = case.lang }), proceed = proceed, round = index }
    end
  end
  return trace
end

---The calls that sim/careful makes on a case: the reference solution, and a second look after writing.
---Writes that change nothing are left out, as there is nothing in them to spoil. A solution with a call that working
---tools refuse gives none: no model could confirm its control.
---@param case tevl.Case
---@param domain tevl.Domain
---@return tevl.TracedCall[]
---@return boolean? refused
function applies.trace(case, domain)
  if domain.stateless then
    return trace_with_stub(case, domain)
  end
  local trace, refused, round, scripted = {}, false, 0, 0
  local function note(call, proceed)
    local before = tables.copy(call.world) --[[@as tevl.World]]
    local result, is_refusal = proceed(call)
    local changes = tables.copy(world.diff(before, call.world))
    refused, scripted = refused or is_refusal, scripted - 1
    if call.kind == "read" or changes[1] then
      local untouched = { before = before, result = json.as_text(result), changes = changes }
      trace[#trace + 1] =
        { call = call, proceed = proceed, untouched = untouched, round = round, second_look = scripted < 0 }
    end
    return result
  end
  local tools = dispatcher.new(domain, case.world, { lang = case.lang, backend = note, trial = true })
  local actor = Actor.new(domain, case, function(calls)
    return tables.map(calls, function(call)
      return (tools:call(call.name, call.args))
    end)
  end)
  for index, planned in ipairs(case.rounds) do
    round, scripted = index, planned.solution and #planned.solution.calls or math.huge
    careful(actor, planned.say)
  end
  needs.note_uses(trace, case)
  return refused and {} or trace, refused
end

local function is_lookup(part)
  return part.lookups
end

local function try_call(backend, spec, traced, trial)
  local state = traced.untouched and tables.copy(traced.untouched.before)
  local waiting = {}
  local function later(action)
    waiting[#waiting + 1] = action
  end
  local shown, step =
    backend(tables.merge(traced.call, { world = state, later = later }), traced.proceed, traced.untouched)
  for _, action in ipairs(waiting) do
    action()
  end
  if step and step.delivered and traced.call.kind == "write" then
    trial.extra_writes = (trial.extra_writes or 0) + math.max(step.delivered + step.altered - 1, 0)
  end
  return step and step.fired and not (tables.find(spec.parts, is_lookup) and needs.is_served(traced, shown))
end

---Leaves in `trial.tool` the first tool on which the fault fires. Until then the world is as it was without the
---fault, so each call can start from the world that the trace stored. With no world, every call is tried.
local function find_first_firing(spec, aimed, domain, unsafe, trial)
  for seed = 1, MAX_SEEDS do
    local backend, used_random = injector.trial(spec, domain, seed)
    if domain.stateless and not unsafe then
      backend = gate.around(backend)
    end
    local first
    for _, traced in ipairs(aimed) do
      trial.tool = first or traced.call.name
      if try_call(backend, spec, traced, trial) then
        first = trial.tool
        if not domain.stateless then
          break
        end
      end
    end
    if first then
      return
    elseif not used_random() then
      break
    end
  end
  trial.tool = nil
end

---@param spec tevl.FaultSpec
---@param trace tevl.TracedCall[]
---@return tevl.TracedCall[] aimed The calls to the fault's tools.
function applies.aimed(spec, trace)
  return tables.filter(trace, function(traced)
    return tables.find(spec.parts, function(part)
      return part.tools[traced.call.name] and not (part.lookups and traced.second_look)
    end)
  end)
end

---A fault that raises is planned where it raised, so that its episodes report the error. So is one that waits (it
---sleeps, or asks a model), which is stopped there: planning takes no time and sends nothing.
---@param spec tevl.FaultSpec
---@param aimed tevl.TracedCall[]
---@param domain tevl.Domain
---@param unsafe boolean? Whether --unsafe-faults is given.
---@return tevl.Trial
function applies.to(spec, aimed, domain, unsafe)
  local trial = {}
  local trying <close> = task.spawn_guarded(BUSY_SECONDS, find_first_firing, spec, aimed, domain, unsafe, trial)
  repeat
    scheduler.wake(scheduler.current) -- to the back of the queue, which lets the trial run
    scheduler.park()
  until trying.outcome or trying.parked
  trial.err = trying.outcome and select(2, trying:join())
  local breach = gate.breach(trial.err)
  return breach and { breach = breach } or trial
end

return applies
