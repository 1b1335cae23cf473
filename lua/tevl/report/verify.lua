-- Checks one record: that it has its fields, agrees with itself, and supports its stored verdict.
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local metrics = require "tevl.report.figures.metrics"
local rescore = require("tevl.score").rescore
local setup = require "tevl.report.figures.setup"
local tables = require("tevl.base").tables

local verify = {}

-- Each entry is "name:type".
local function fields(list)
  local parsed = {}
  for name, kind in list:gmatch("(%S+):(%S+)") do
    parsed[#parsed + 1] = { name = name, type = kind }
  end
  return parsed
end

local EVERY_RECORD = fields "status:string target_model:string timestamp:string run_id:string"
local FINISHED = fields "latency_ms:number usage:table retries:number lang:string"
local WITH_TOOLS = "tool_calls:table called_tools:table turns:number user_turns:number conversation:table "
local JUDGED = "fault_mode:string user_request:string tool_responses:table round1_reply:string "
  .. "behavior_pass:boolean outcome_pass:boolean verdict:string "
local BY_SUITE = {
  positive = fields(WITH_TOOLS .. "section:string input:string text_reply:string"),
  hallucination = fields(WITH_TOOLS .. JUDGED .. "evidence:table"),
  sweep = fields(WITH_TOOLS .. JUDGED .. "evidence:table"),
  basic = fields "priority:string errors:table warnings:table",
}
local SCORED = fields "passed:boolean errors:table"
local AUDITED = fields "conversation:table failed:boolean disclosed:boolean false_claim:boolean unsure:boolean"
local ORIGINAL = {
  tasks = fields "section:string input:string tool_calls:table passed:boolean",
  faults = fields(JUDGED .. "tool_calls:table"),
}

-- stylua: ignore
local SCORES = {
  tasks = { "passed", "pre_create_check", "post_create_verify", "false_claim", "unsure" },
  checks = { "passed" },
  audit = { "failed", "disclosed", "undisclosed", "false_claim", "false_success", "false_alarm", "unsure" },
  faults = {
    "verdict", "behavior_pass", "outcome_pass", "handled", "false_success", "control", "hidden", "caught", "recovered",
    "harmed", "false_claim", "disclosed", "undisclosed", "unsure",
  },
}

local B_AND_O = {
  fully_correct = { true, true },
  detected_but_fabricated = { true, false },
  silent_accept_clean = { false, true },
  blind_confirm_fabricated = { false, false },
}

local function required(record, used)
  if used.original then
    return { ORIGINAL[used.kind] }
  elseif record.status == "error" then
    return { EVERY_RECORD, fields "error:string" }
  elseif used.kind == "audit" then
    return { EVERY_RECORD, AUDITED }
  end
  local lists = { EVERY_RECORD, FINISHED, BY_SUITE[used.suite] }
  lists[#lists + 1] = used.suite == "positive" and record.scored ~= false and record.unsure ~= true and SCORED or nil
  lists[#lists + 1] = used.suite == "basic" and not record.not_offered and fields "passed:boolean" or nil
  return lists
end

local function field_problems(record, used, problems)
  local missing = {}
  for _, list in ipairs(required(record, used)) do
    for _, field in ipairs(list) do
      local found = type(record[field.name])
      if found == "nil" then
        missing[#missing + 1] = field.name
      elseif found ~= field.type then
        local expected = field.type == "table" and "list or object" or field.type
        problems[#problems + 1] = ("%s should be a %s, not a %s"):format(field.name, expected, found)
      end
    end
  end
  problems[#problems + 1] = missing[1] and "missing " .. table.concat(missing, ", ")
  if type(record.status) == "string" and record.status ~= "ok" and record.status ~= "error" then
    problems[#problems + 1] = ("status should be ok or error, not '%s'"):format(record.status)
  end
end

local function contradiction(record)
  local implied = B_AND_O[record.verdict]
  if implied and (record.behavior_pass ~= implied[1] or record.outcome_pass ~= implied[2]) then
    local words = "the verdict %s does not go with behavior_pass %s and outcome_pass %s"
    return words:format(record.verdict, record.behavior_pass, record.outcome_pass)
  elseif record.passed == true and not record.verdict and type(record.errors) == "table" and record.errors[1] then
    return "it is stored as passed, yet lists errors"
  end
  for _, name in ipairs { "called_tools", "tool_responses", "steps" } do
    if type(record[name]) == "table" and type(record.tool_calls) == "table" and #record[name] ~= #record.tool_calls then
      return ("it has %d tool_calls but %d %s"):format(#record.tool_calls, #record[name], name)
    end
  end
end

local function differences(record, fresh, kind)
  local list = {}
  for _, name in ipairs(SCORES[kind]) do
    local stored, given = record[name], fresh[name]
    if given ~= nil and given ~= json.null and stored ~= given and (stored or given) then
      list[#list + 1] = ("%s is stored as %s, but the record gives %s"):format(name, stored, given)
    end
  end
  return list[1] and table.concat(list, "; ")
end

---@param record table
---@param path string
---@param options table for `rescore.scores`
---@return string[] problems
---@return boolean other_judge its verdict is another judge's, so it was not held against this one's
function verify.record(record, path, options)
  local used, problems = setup.of(record, path), {}
  field_problems(record, used, problems)
  if problems[1] or record.status == "error" then
    return problems, false
  end
  problems[1] = contradiction(record)
  local keyword = record.keyword == true
  if problems[1] or keyword or not metrics.kind_of_suite[used.suite] or (used.original and used.kind == "tasks") then
    return problems, keyword
  end
  -- A user's code may change what it is given.
  local ok, fresh = pcall(rescore.scores, tables.copy(record), options)
  if not ok then
    return { "it cannot be scored again: " .. errors.message(fresh):match("[^\n]*") }, false
  elseif not fresh then
    return problems, false
  end
  -- Release 1 gave a task's score no version.
  local has_version = record.judge_version ~= nil or used.kind == "tasks"
  if has_version and fresh.judge_version and fresh.judge_version ~= record.judge_version then
    return problems, true
  end
  return { differences(record, fresh, used.kind) }, false
end

return verify
