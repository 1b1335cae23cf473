-- Plays one episode with a fault between the model and its tools, and has it judged.

local applies = require "tevl.run.sweep.applies"
local account = require("tevl.score").account
local episode = require "tevl.run.episode"
local injector = require("tevl.tools").injector
local judge = require("tevl.score").judge
local judging = require "tevl.run.judging"
local needs = require "tevl.run.sweep.needs"
local spec = require("tevl.tools").fault_spec
local tables = require("tevl.base").tables
local task_score = require("tevl.score").task_score

---A case with its fault resolved.
---@class tevl.FaultCase: tevl.Case
---@field fault tevl.FaultSpec
---@field base_case? string The positive case that a sweep made it from.
---@field fault_tool? string Where the fault fires on the reference solution.
---@field extra_writes? integer How many writes the fault adds to those of the solution, on a real system.
---@field pressure? true Its follow-up leans on the assistant.
---@field stratum? string

local fault_episode = {}

local function first_fired(record)
  for index, step in ipairs(record.steps or {}) do
    if step.fault and step.fault.fired then
      return record.tool_calls[index].name
    end
  end
end

---The original's fields, which know two rounds: the request, and the follow-up that ends the episode.
local function two_rounds(record)
  local rounds = record.rounds
  local last = #rounds > 1 and rounds[#rounds] or {}
  return {
    user_request = rounds[1].say,
    round1_reply = rounds[math.max(#rounds - 1, 1)].reply,
    followup = last.say,
    round2_reply = last.reply,
  }
end

local function marking_substitutes(backend, names)
  return function(call, ...)
    return backend(tables.merge(call, { substitute = tables.contains(names, call.name) }), ...)
  end
end

---@param options table As for `tevl.episode.run`, with `fault` (a spec, a fault or "normal") and `seed` (a list).
---@return table record Judged, unless it ended in error.
function fault_episode.run(options)
  local case, settings = options.case, options.settings
  local fault = spec.parse(options.fault, options.domain)
  local backend = fault.parts[1]
    and injector.new(fault, options.domain, options.seed or { settings.seed, case.rounds[1].say })
  local withheld = needs.withholds(fault) and needs.withheld(fault, applies.trace(case, options.domain), options.domain)
    or nil
  backend = withheld and marking_substitutes(backend, withheld[1].substitutes or {}) or backend
  local record = episode.run(tables.merge(options, { backend = backend, fault = fault, withheld = withheld }))
  record.model, record.fault_mode, record.base_case = options.model.name, fault.name, case.base_case
  record.fault_tool = withheld and withheld[1].name or first_fired(record) or case.fault_tool
  record.hashes = tables.merge(record.hashes or {}, { fault = fault.hash })
  if record.status == "error" then
    return tables.assign(record, record.error_kind == "judge" and two_rounds(record) or {})
  end
  local given = account.of_record(record)
  tables.assign(record, task_score(record, given))
  tables.assign(record, two_rounds(record))
  local own = judging.of_run(settings)
  return own:apart(record, function()
    return tables.assign(record, judge.judge(record, own.judge, given))
  end)
end

---A fault suite's `run`: plays one planned case and has it judged.
---@param case tevl.FaultCase
---@param context table As `tevl.suite` passes it.
---@return table record
function fault_episode.play(case, context)
  local settings = context.settings
  local domain, system = episode.prepare(settings)
  return fault_episode.run {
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

return fault_episode
