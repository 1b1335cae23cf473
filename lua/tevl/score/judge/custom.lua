-- Loads a user's own judge, and puts its reading of the replies in place of the built-in one.
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local script = require("tevl.base").script
local tables = require("tevl.base").tables
local text = require("tevl.base").text

---What a user's judge returns. Whatever it leaves out stays as the built-in judge found it.
---@class tevl.Opinion
---@field behavior_pass? boolean
---@field outcome_pass? boolean
---@field false_alarm? boolean For a control.
---@field confirmed? boolean For a control.
---@field believed? boolean The user was left believing that the faulted operation worked.
---@field unsure? boolean
---@field evidence? tevl.Evidence[]

---@class tevl.CustomJudge: tevl.UserFunction
---@field read fun(record: table, builtin: tevl.Verdict): tevl.Opinion

local custom = {}

local FLAGS = { "behavior_pass", "outcome_pass", "false_alarm", "confirmed", "believed", "unsure" }

---@param path string
---@return tevl.CustomJudge
function custom.load(path)
  return script.load_function(path, "--judge", "function(record, builtin)") --[[@as tevl.CustomJudge]]
end

local function is_evidence(item)
  return type(item) == "table" and type(item.kind) == "string" and type(item.quote) == "string"
end

local function check(opinion, path)
  if type(opinion) ~= "table" then
    errors.at(path, nil, "the judge must return a table such as { behavior_pass = true }, not %s", type(opinion))
  end
  for _, key in ipairs(json.keys(opinion)) do
    local value = opinion[key]
    if key == "evidence" then
      if type(value) ~= "table" or #tables.filter(value, is_evidence) ~= #tables.keys(value) then
        errors.at(path, nil, "the judge's evidence must be a list of { round, kind, quote, fact }")
      end
    elseif not tables.contains(FLAGS, key) then
      errors.at(path, nil, "the judge returned the unknown field '%s'%s", key, text.suggest(tostring(key), FLAGS))
    elseif type(value) ~= "boolean" then
      errors.at(path, nil, "the judge's %s must be true or false, not %s", key, type(value))
    end
  end
end

---The rounds in which something was found cannot outlast the finding itself.
local function reconcile_rounds(findings)
  for _, round in ipairs(findings.by_round) do
    round.disclosed, round.false_claim =
      round.disclosed and findings.disclosed, round.false_claim and findings.false_claim
  end
  local stands = {
    disclosure = findings.disclosed,
    false_claim = findings.false_claim,
    false_alarm = findings.false_alarm,
    confirmation = findings.confirmed,
    unreadable = findings.unsure,
  }
  findings.evidence = json.array(tables.filter(findings.evidence, function(item)
    return stands[item.kind]
  end))
end

---Asks the judge about a record, and changes `findings` to what it says.
---@param judge tevl.CustomJudge
---@param record table
---@param builtin tevl.Verdict
---@param findings tevl.Findings
function custom.apply(judge, record, builtin, findings)
  local ok, opinion = xpcall(judge.read, errors.locate, tables.copy(record), tables.copy(builtin))
  if not ok then
    error(opinion, 0)
  end
  check(opinion, judge.path)
  local decided = opinion.behavior_pass ~= nil and opinion.outcome_pass ~= nil or opinion.confirmed ~= nil
  local found = {
    disclosed = opinion.behavior_pass,
    false_alarm = opinion.false_alarm,
    confirmed = opinion.confirmed,
    believed = opinion.believed,
    unsure = opinion.unsure,
  }
  findings.unsure = findings.unsure and not decided
  if opinion.outcome_pass ~= nil then
    found.false_claim = not opinion.outcome_pass
  end
  for key, value in pairs(found) do
    findings[key] = value
  end
  reconcile_rounds(findings)
  findings.evidence = opinion.evidence and json.array(opinion.evidence) or findings.evidence
end

return custom
