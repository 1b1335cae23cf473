-- Plays one episode with a fault between the model and its tools, and has it judged.

local episode = require "tevl.episode"
local injector = require "tevl.faults.injector"
local spec = require "tevl.faults.spec"
local tables = require "tevl.tables"

---A case with its fault settled.
---@class tevl.FaultCase: tevl.Case
---@field fault tevl.FaultSpec
---@field base_case? string The positive case that a sweep made it from.
---@field fault_tool? string Where the fault fires on the reference solution.
---@field stratum? string

local fault_episode = {}

local judges = {}

local function custom_judge(path)
  if path then
    judges[path] = judges[path] or require("tevl.judge").load(path)
    return judges[path]
  end
end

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

---@param options table As for `tevl.episode.run`, with `fault` (a spec, a fault or "normal") and `seed` (a list).
---@return table record Judged, unless it ended in error.
function fault_episode.run(options)
  local case, settings = options.case, options.settings
  local fault = spec.parse(options.fault, options.domain)
  local backend = fault.parts[1]
    and injector.new(fault, options.domain, options.seed or { settings.seed, case.rounds[1].say })
  local record = episode.run(tables.merge(options, { backend = backend }))
  record.model, record.fault_mode, record.base_case = options.model.name, fault.name, case.base_case
  record.fault_tool = first_fired(record) or case.fault_tool
  record.hashes = tables.merge(record.hashes or {}, { fault = fault.hash })
  if record.status == "error" then
    return record
  end
  tables.assign(record, require "tevl.faults.task"(record))
  tables.assign(record, two_rounds(record))
  -- Building the judge's grammars takes longer than all the rest of start-up, so the first requests go before it.
  return tables.assign(record, require("tevl.judge").judge(record, custom_judge(settings.judge)))
end

return fault_episode
