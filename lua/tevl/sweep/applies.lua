-- Finds out where a fault applies by playing a case's solution against it, so that no fault has to declare it.

local Actor = require "tevl.sim.actor"
local careful = require "tevl.sim.careful"
local dispatcher = require "tevl.dispatcher"
local injector = require "tevl.faults.injector"
local tables = require "tevl.tables"

---A call of the solution, played with working tools.
---@class tevl.TracedCall
---@field name string
---@field args table
---@field idle boolean A write that changes nothing, such as one that the tool refuses.

local applies = {}

-- A fault that rolls its own dice is given this many throws.
local THROWS = 20

---Stands in for tools whose effects would be real: it accepts every call, and echoes it.
local function stand_in(domain, lang, backend)
  return {
    call = function(_, name, args)
      local call = { name = name, args = args, kind = domain.tool(name).kind, lang = lang }
      local _, fault = backend(call, function(request)
        return tables.merge(request.args, { status = "ok" })
      end)
      return "", { fault = fault }
    end,
  }
end

local function solution_calls(case)
  local trace = {}
  for _, round in ipairs(case.rounds) do
    local calls = round.solution and round.solution.calls or {}
    table.move(calls, 1, #calls, #trace + 1, trace)
  end
  return trace
end

---The calls that sim/careful makes on a case: the reference solution, and a second look after writing.
---@param case tevl.Case
---@param domain tevl.Domain
---@return tevl.TracedCall[]
function applies.trace(case, domain)
  if domain.stateless then
    return solution_calls(case)
  end
  local tools, trace = dispatcher.new(domain, case.world, { lang = case.lang }), {}
  local actor = Actor.new(domain, case, function(calls)
    return tables.map(calls, function(call)
      local result, step = tools:call(call.name, call.args)
      local idle = step.rejected or step.kind == "write" and not step.changes
      trace[#trace + 1] = { name = call.name, args = call.args, idle = idle }
      return result
    end)
  end)
  for _, round in ipairs(case.rounds) do
    careful(actor, round.say)
  end
  return trace
end

local function is_aimed(spec, name)
  return tables.find(spec.parts, function(part)
    return part.tools[name]
  end) ~= nil
end

---Until a fault fires the world is the untouched one, so the trace's ids hold.
local function first_hit(spec, trace, tools, domain)
  for _, call in ipairs(trace) do
    if not call.idle and (is_aimed(spec, call.name) or domain.tool(call.name).kind == "write") then
      local ok, _, step = pcall(tools.call, tools, call.name, call.args)
      -- A fault that raises is planned, so that its episodes report the error.
      if not ok or step.fault and step.fault.fired then
        return call.name
      end
    end
  end
end

---@param spec tevl.FaultSpec
---@param case tevl.Case
---@param trace tevl.TracedCall[]
---@param domain tevl.Domain
---@return string? tool The tool on which the fault first fires, if it can.
function applies.to(spec, case, trace, domain)
  if not tables.find(trace, function(call)
    return not call.idle and is_aimed(spec, call.name)
  end) then
    return nil
  end
  for throw = 1, THROWS do
    local backend, rolled = injector.trial(spec, domain, throw)
    local tools = domain.stateless and stand_in(domain, case.lang, backend)
      or dispatcher.new(domain, case.world, { lang = case.lang, backend = backend })
    local tool = first_hit(spec, trace, tools, domain)
    if tool or not rolled() then
      return tool
    end
  end
end

return applies
