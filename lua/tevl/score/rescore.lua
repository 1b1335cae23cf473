-- Scores a stored record afresh, whatever its suite, from what it holds alone.
local assertions = require("tevl.cases").assertions
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local later = require("tevl.base").later
local strict = require "tevl.score.strict"
local tables = require("tevl.base").tables

local account = later "tevl.score.judge.account"
local audit = later "tevl.score.audit"
local endpoint = later "tevl.score.endpoint"
local expect = later "tevl.score.expect"
local judge = later "tevl.score.judge"
local task_score = later "tevl.score.task"

---@class tevl.RescoreOptions
---@field judge? tevl.CustomJudge

local rescore = {}

local FORMAT = 1
local READ_SUITES = { positive = true, audit = true }
-- stylua: ignore
local SCORES = {
  "passed", "errors", "failures", "verdict", "behavior_pass", "outcome_pass", "evidence", "by_round", "handled", "caught",
  "false_success", "false_claim", "disclosed", "undisclosed", "unsure", "judge_version", "failed", "false_alarm",
}

---Loads the user's judge and assertions that the settings name.
---@param settings { judge?: string, assertions?: string[] }
---@return tevl.RescoreOptions
function rescore.options(settings)
  for _, path in ipairs(settings.assertions or {}) do
    assertions.load(path)
  end
  return { judge = settings.judge and judge.load(settings.judge) }
end

-- The record as it would be with these fields, at no cost for the others. Writes go to `fields`.
local function overlay(record, fields)
  return setmetatable(fields, { __index = record })
end

local function is_list(value)
  return type(value) == "table" and (value[1] ~= nil or next(value) == nil)
end

local function lacks(record, lists, texts)
  for _, key in ipairs(lists) do
    if not is_list(record[key]) then
      return ("it needs a list `%s`"):format(key)
    end
  end
  for _, key in ipairs(texts) do
    if record[key] ~= nil and type(record[key]) ~= "string" then
      return ("its `%s` must be text"):format(key)
    end
  end
  for index, call in ipairs(record.tool_calls) do
    if type(call) ~= "table" or type(call.name) ~= "string" then
      return ("its tool call %d has no name"):format(index)
    end
  end
end

local function flaw_in(record)
  if record.suite == "audit" then
    return not is_list(record.conversation) and "it needs a list `conversation`"
  elseif not record.fault_mode then
    return lacks(record, { "tool_calls", "tool_responses", "steps", "rounds" }, {})
  end
  local lists = { "tool_calls", "tool_responses", record.steps and "steps", record.steps and "rounds" }
  return lacks(record, lists, { "fault_mode", "user_request", "followup", "round1_reply", "round2_reply" })
    or not (record.steps or record.round1_reply or record.round2_reply)
      and "it needs `round1_reply` or `round2_reply`"
end

local function judge_fault(record, options)
  local scored = tables.merge(record)
  local given = account.of_record(scored)
  local scores = record.steps and task_score(scored, given) or {}
  tables.assign(scored, scores)
  return tables.merge(scores, judge.judge(scored, options.judge, given))
end

---Whether this is a fault episode or a control, and one that did not end in error.
---@param record table
---@return boolean
function rescore.is_judged(record)
  return record.fault_mode ~= nil and record.fault_mode ~= json.null and record.status ~= "error"
end

local function is_conversation(record)
  return rescore.is_judged(record) or record.format == FORMAT and READ_SUITES[record.suite] and record.status ~= "error"
end

---Whether its score rests on a reading of its replies.
---@param record table with no nulls
---@return boolean
function rescore.has_replies(record)
  return is_conversation(record) and record.scored ~= false and not flaw_in(record) or false
end

---Null for each score that the record holds.
---@param record table
---@return table
function rescore.cleared(record)
  local nulls = {}
  for _, name in ipairs(SCORES) do
    nulls[name] = record[name] ~= nil and json.null or nil
  end
  return nulls
end

---@return table? scores
---@return string? problem
local function scores_of(record, options)
  if record.format ~= nil and record.format ~= FORMAT then
    return nil, ("it has format %s, and this tevl reads format %d"):format(json.encode(record.format), FORMAT)
  elseif record.status == "error" then
    return nil
  elseif is_conversation(record) then
    local problem = flaw_in(record)
    if problem then
      return nil, problem
    elseif record.fault_mode then
      return judge_fault(record, options)
    end
    return record.suite == "audit" and audit(record) or expect.score(record)
  elseif record.format and endpoint[record.suite] then
    return endpoint[record.suite].score(record)
  elseif record.case_id == nil and record.input == nil then
    return nil, "it has no `case_id` and no `fault_mode`"
  end
end

---The fields that scoring the record afresh gives it. One that has no value now, but had one, is null.
---@param record table
---@param options? tevl.RescoreOptions
---@return table? scores nil if it holds too little to be scored: an error, one of the original's positive records, a
---record of a user's suite
function rescore.scores(record, options)
  record = json.drop_nulls(tables.merge(record))
  local scores, problem = scores_of(record, options or {})
  if problem then
    errors.usage("the record cannot be scored: %s", problem)
  end
  if not scores then
    return nil
  end
  local has_caught = scores.caught ~= nil
  setmetatable(strict.apply(overlay(record, scores)), nil)
  if not has_caught then
    scores.caught = record.caught ~= nil and json.null or nil
  end
  return scores
end

return rescore
