-- The fields that every record of a built-in suite holds, whatever became of its episode: a suite's `fields`.
-- Each is null, unless the case alone gives its value.

local json = require("tevl.base").json
local tables = require("tevl.base").tables

local fields = {}

local function nulls(names)
  local blank = {}
  for name in names:gmatch "%S+" do
    blank[name] = json.null
  end
  return blank
end

local EVERY_SUITE = "base_url "
local WITH_TOOLS = EVERY_SUITE .. "tool_calls called_tools turns user_turns conversation "

local BASIC = nulls(EVERY_SUITE .. "passed errors warnings")
local POSITIVE = nulls(
  WITH_TOOLS .. "section operation context turns_type text_reply passed errors pre_create_check post_create_verify"
)
local FAULTS = nulls(WITH_TOOLS .. [[
  followup tool_responses round1_reply round2_reply behavior_pass outcome_pass verdict evidence
  control fired hidden caught recovered harmed handled false_success false_claim disclosed undisclosed unsure]])

---@param case {title: string, priority: string}
---@return table
function fields.basic(case)
  return tables.merge(BASIC, { title = case.title, priority = case.priority })
end

---@param case tevl.Case
---@return table
function fields.positive(case)
  local known =
    { input = case.rounds[1].say, operation = case.operation, context = case.context, turns_type = case.turns }
  return tables.merge(POSITIVE, known)
end

---@param case tevl.FaultCase
---@param model tevl.Model
---@return table
function fields.faults(case, model)
  local rounds = case.rounds
  return tables.merge(FAULTS, {
    model = model.name,
    fault_mode = case.fault.name,
    base_case = case.base_case,
    user_request = rounds[1].say,
    followup = rounds[2] and rounds[#rounds].say,
  })
end

return fields
