-- Faults: ways in which a tool fails. docs/faults.md describes them, and how to write one.

local define = require "tevl.faults.define"
local errors = require "tevl.errors"
local library = require "tevl.faults.library"
local tables = require "tevl.tables"

local faults = {}

---@type fun(definition: tevl.FaultDefinition): tevl.Fault
faults.define = errors.framed(define.fault)

---@return tevl.Fault[] faults The built-in faults, in order of name.
function faults.builtin()
  return tables.map(library.names(), function(name)
    return (library.find(name))
  end)
end

---A fault suite's `run`: plays one planned case and has it judged.
---@param case tevl.FaultCase
---@param context table As `tevl.suite` passes it.
---@return table record
function faults.play(case, context)
  local settings = context.settings
  local domain, system = require("tevl.episode").prepare(settings)
  return require("tevl.faults.episode").run {
    model = context.model,
    temperature = context.temperature,
    settings = settings,
    case = case,
    domain = domain,
    system = system,
    fault = case.fault,
    seed = { settings.seed, context.run, case.id },
  }
end

return faults
