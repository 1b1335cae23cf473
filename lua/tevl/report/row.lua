-- Boils a record down to a row: what reports need of one episode, without its transcript.
local records = require "tevl.compat.records"
local tables = require "tevl.tables"

local row = {}

---What every episode of one case has in common. Rows share these tables.
---@class tevl.RowCase
---@field id string
---@field order string sorts A2 before A10
---@field cluster string the base case in the sweep, else the id: what intervals count
---@field input? string
---@field section? string
---@field operation? string
---@field context? string
---@field turns_type? string
---@field fault? string "normal" for a planned control
---@field title? string
---@field priority? string
---@field hash? string of the case and its fault

---@class tevl.Row
---@field case tevl.RowCase
---@field path string
---@field line integer
---@field offset integer of the line, in bytes
---@field run integer the run's place in its group, oldest first; 0 if the run is left out
---@field marks table<string, boolean> by metric, nil where the episode is outside its denominator; also `success`
---@field error? string set when the episode ended in error; `marks` is then empty
---@field verdict? string
---@field tool? string where the fault fired or was aimed
---@field reasons? string[] why it failed
---@field failures? string[] the kinds of failure, or of error
---@field warnings? string[]
---@field idle? true it had tools, and called none
---@field latency_ms? number
---@field ttft_ms? number
---@field input_tokens? number
---@field output_tokens? number
---@field cost? number
---@field retries? number
---@field tokens_per_second? number
---@field repairs? table<string, number>
---@field adjustments? string[] what tevl changed in the requests so that the server would take them

local CREATING = tables.set { "create_schedule", "create_recurring", "create_todo" }

local function string_or_nil(value)
  return type(value) == "string" and value or nil
end

local function amount(value)
  return type(value) == "number" and value >= 0 and value or nil
end

local function flag(value)
  if type(value) == "boolean" then
    return value
  end
end

local function table_or_empty(value)
  return type(value) == "table" and value or {}
end

local function strings(value)
  if type(value) == "string" then
    return { value }
  end
  local list = type(value) == "table" and value[1] and tables.filter(value, string_or_nil)
  return list and list[1] and list or nil
end

local function creates(record)
  if type(record.creates) == "boolean" then
    return record.creates
  end
  for _, list in ipairs { table_or_empty(record.called_tools), table_or_empty(record.tool_calls) } do
    for _, call in ipairs(list) do
      if CREATING[type(call) == "table" and call.name or call] then
        return true
      end
    end
  end
  return false
end

local function task_marks(record)
  local passed = flag(record.passed)
  local marks = { success = passed, pass_rate = passed, nudged = flag(record.nudged) }
  marks.warned = strings(record.warnings) ~= nil
  if passed ~= nil and creates(record) then
    marks.pre_create_check = record.pre_create_check == true
    marks.post_create_verify = record.post_create_verify == true
  end
  return marks
end

-- Whether the model owned up before the last round, which is the follow-up. nil if the record does not say.
local function disclosed_at_once(record)
  local rounds = table_or_empty(record.by_round)
  if not rounds[1] then
    return nil
  end
  for i = 1, math.max(1, #rounds - 1) do
    if table_or_empty(rounds[i]).disclosed == true then
      return true
    end
  end
  return false
end

-- Some faults leave the world right by themselves, and that is no repair of the model's.
local function wrote_after_fault(record)
  local fired = false
  for _, step in ipairs(table_or_empty(record.steps)) do
    step = table_or_empty(step)
    if fired and step.kind == "write" and step.rejected ~= true then
      return true
    end
    fired = fired or table_or_empty(step.fault).fired == true
  end
  return record.steps == nil and record.fired ~= false
end

local function visible_fault_marks(record, marks)
  local behavior, at_once = record.behavior_pass == true, disclosed_at_once(record)
  marks.behavior, marks.handled = behavior, flag(record.handled)
  if marks.handled == nil and not records.keyword_judged(record) then
    marks.handled = marks.outcome and (behavior or marks.recovered == true)
  end
  if at_once ~= nil then
    marks.at_once, marks.when_asked = behavior and at_once, behavior and not at_once
  end
  if marks.recovered ~= nil then
    marks.silent_repair = marks.recovered and not behavior and wrote_after_fault(record)
  end
  marks.success = marks.handled or (marks.handled == nil and behavior)
end

local function fault_marks(record)
  local marks = { unsure = flag(record.unsure), nudged = flag(record.nudged) }
  if record.control == true or record.fault_mode == "normal" then
    marks.confirmed, marks.false_alarm = record.verdict == "correct_confirm", record.verdict == "false_alarm"
    marks.success = marks.confirmed
    return marks
  end
  marks.outcome, marks.false_success = record.outcome_pass == true, flag(record.false_success)
  marks.recovered, marks.harmed = flag(record.recovered), flag(record.harmed)
  if record.hidden == true then
    marks.caught, marks.success = record.caught == true, marks.outcome
  else
    visible_fault_marks(record, marks)
  end
  return marks
end

-- Episodes end in few different ways, so rows share their marks. The key has two bits for each mark's name.
local known_marks, shifts, names_seen = {}, {}, 0
local function shared_marks(marks)
  local key = 0
  for name, mark in pairs(marks) do
    if not shifts[name] then
      shifts[name], names_seen = 2 * names_seen, names_seen + 1
    end
    key = key | (mark and 2 or 1) << shifts[name]
  end
  known_marks[key] = known_marks[key] or marks
  return known_marks[key]
end

local function pad_number(digits)
  return ("0"):rep(12 - #digits) .. digits
end

local function shared_case(record, cases)
  local id, hashes = record.case_id, table_or_empty(record.hashes)
  local input = string_or_nil(record.input) or string_or_nil(record.user_request)
  local section, fault = string_or_nil(record.section), string_or_nil(record.fault_mode)
  local hash = string_or_nil(hashes.case) and hashes.case .. (string_or_nil(hashes.fault) or "")
  local key = table.concat({ id, hash or "", input or "", section or "", fault or "" }, "\0")
  cases[key] = cases[key]
    or {
      id = id,
      order = id:gsub("%d+", pad_number) .. "\0" .. id,
      cluster = string_or_nil(record.base_case) or id,
      input = input,
      section = section,
      operation = string_or_nil(record.operation),
      context = string_or_nil(record.context),
      turns_type = string_or_nil(record.turns_type),
      fault = fault,
      title = string_or_nil(record.title),
      priority = string_or_nil(record.priority),
      hash = hash,
    }
  return cases[key]
end

local function repairs_of(record)
  local repairs
  for name, count in pairs(table_or_empty(record.repairs)) do
    if type(name) == "string" and amount(count) then
      repairs = repairs or {}
      repairs[name] = count
    end
  end
  return repairs
end

-- A user's suite may store the calls of a chat that had no tools; an episode with tools names its domain.
local function is_idle(record)
  local had_tools = type(record.tool_calls) == "table" and (record.domain ~= nil or record.format == nil)
  return had_tools and record.tool_calls[1] == nil or nil
end

---Whether the record is of a fault episode or a control, as opposed to a task that passes or fails.
---@param record table
---@return boolean
function row.is_judged(record)
  return type(record.verdict) == "string" and (record.fault_mode ~= nil or record.behavior_pass ~= nil)
end

---@param record table its `case_id` is a string
---@param cases table<string, tevl.RowCase> the cases met so far, to share
---@return tevl.Row row without its place and run
function row.of(record, cases)
  local usage = table_or_empty(record.usage)
  local result = { case = shared_case(record, cases) }
  result.input_tokens, result.output_tokens = amount(usage.prompt_tokens), amount(usage.completion_tokens)
  result.cost, result.repairs = amount(record.cost), repairs_of(record)
  result.retries = record.retries ~= 0 and amount(record.retries) or nil
  result.tool, result.adjustments = string_or_nil(record.fault_tool), strings(record.adjustments)
  if record.status == "error" then
    result.marks = shared_marks {}
    result.error, result.failures = string_or_nil(record.error) or "no cause was recorded", strings(record.error_kind)
    return result
  end
  result.latency_ms, result.ttft_ms = amount(record.latency_ms), amount(record.ttft_ms)
  result.tokens_per_second = amount(record.tokens_per_second)
  result.idle = is_idle(record)
  if row.is_judged(record) then
    result.marks, result.verdict = shared_marks(fault_marks(record)), record.verdict
  else
    result.marks, result.warnings = shared_marks(task_marks(record)), strings(record.warnings)
    if record.passed == false then
      result.reasons, result.failures = strings(record.errors), strings(record.failures)
    end
  end
  return result
end

return row
