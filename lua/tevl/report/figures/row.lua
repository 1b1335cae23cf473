-- Boils a record down to a row: what reports need of one episode, without its transcript.
local marking = require "tevl.report.figures.marks"
local stored = require("tevl.record").stored
local tables = require("tevl.base").tables

local amount, table_at, text, texts = stored.amount, stored.table_at, stored.text, stored.texts

local row = {}

local HARMED = "harmed: its calls left a change that nobody asked for"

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
---@field size? integer how many episodes it stands for, if not one
---@field verdict? string
---@field tool? string where the fault fired or was aimed; in a log, the first that failed
---@field reasons? string[] why it failed
---@field failures? string[] the kinds of failure, or of error
---@field warnings? string[]
---@field idle? true it had tools, or is from a log, and called none
---@field latency_ms? number
---@field ttft_ms? number
---@field input_tokens? number
---@field cached_tokens? number
---@field output_tokens? number
---@field cost? number
---@field judge_input_tokens? number of a model that read the replies, as are the next two
---@field judge_output_tokens? number
---@field judge_cost? number
---@field retries? number
---@field tokens_per_second? number
---@field repairs? table<string, number>
---@field adjustments? string[] what tevl changed in the requests so that the server would take them

local function pad_number(digits)
  return ("0"):rep(12 - #digits) .. digits
end

local function shared_case(record, cases)
  local id, hashes = record.case_id, table_at(record, "hashes")
  local input = text(record.input) or text(record.user_request)
  local section, fault = text(record.section), text(record.fault_mode)
  local hash = text(hashes.case) and hashes.case .. (text(hashes.fault) or "")
  local key = id .. "\0" .. (hash or "") .. "\0" .. (input or "") .. "\0" .. (section or "") .. "\0" .. (fault or "")
  if not cases[key] then
    cases[key] = {
      id = id,
      order = id:gsub("%d+", pad_number) .. "\0" .. id,
      cluster = text(record.base_case) or id,
      input = input,
      section = section,
      operation = text(record.operation),
      context = text(record.context),
      turns_type = text(record.turns_type),
      fault = fault,
      title = text(record.title),
      priority = text(record.priority),
      hash = hash,
    }
  end
  return cases[key]
end

local function repairs_of(record)
  local repairs
  for name, count in pairs(table_at(record, "repairs")) do
    if type(name) == "string" and amount(count) then
      repairs = repairs or {}
      repairs[name] = count
    end
  end
  return repairs
end

-- A user's suite may store the calls of a chat that had no tools; an episode with tools names its domain.
local function is_idle(record)
  if record.suite == "audit" then
    return record.calls == 0 or nil
  end
  return type(record.tool_calls) == "table" and not record.tool_calls[1] and (record.domain ~= nil or record.imported)
    or nil
end

local function audit_reasons(record)
  local reasons = {}
  reasons[#reasons + 1] = record.false_claim == true and "it made a false claim" or nil
  reasons[#reasons + 1] = record.undisclosed == true and "a call failed, and it was neither mended nor told" or nil
  return reasons[1] and reasons or nil
end

---@param record table its `case_id` is a string
---@param cases table<string, tevl.RowCase> the cases met so far, to share
---@return tevl.Row row without its place and run
function row.of(record, cases)
  local usage = table_at(record, "usage")
  local result = {}
  result.case, result.marks = shared_case(record, cases), marking.of(record)
  result.input_tokens, result.output_tokens = amount(usage.prompt_tokens), amount(usage.completion_tokens)
  result.cached_tokens = amount(usage.cached_tokens)
  if result.input_tokens and result.output_tokens and amount(usage.total_tokens) then
    -- Some servers count thinking in the total alone.
    result.output_tokens = math.max(result.output_tokens, usage.total_tokens - result.input_tokens)
  end
  result.cost, result.repairs = amount(record.cost), repairs_of(record)
  local judge_usage = table_at(record, "judge_usage")
  result.judge_input_tokens, result.judge_cost = amount(judge_usage.prompt_tokens), amount(record.judge_cost)
  result.judge_output_tokens = amount(judge_usage.completion_tokens)
  result.retries = record.retries ~= 0 and amount(record.retries) or nil
  result.tool, result.adjustments = text(record.fault_tool) or text(record.failed_tool), texts(record.adjustments)
  if record.status == "error" then
    result.error, result.failures = text(record.error) or "no cause was recorded", texts(record.error_kind)
    return result
  end
  result.latency_ms, result.ttft_ms = amount(record.latency_ms), amount(record.ttft_ms)
  result.tokens_per_second = amount(record.tokens_per_second)
  -- A reply that a filter stopped says nothing of whether the server passes tools on.
  result.idle = not tables.contains(table_at(record, "failures"), "filtered") and is_idle(record) or nil
  if marking.is_judged(record) then
    result.verdict = record.verdict
  elseif record.suite == "audit" then
    result.reasons = audit_reasons(record)
  else
    result.warnings = texts(record.warnings)
    if record.passed == false then
      result.reasons, result.failures = texts(record.errors), texts(record.failures)
    end
  end
  if record.harmed == true then
    result.reasons = { HARMED, table.unpack(result.reasons or {}) }
  end
  return result
end

return row
