-- What a run was run with: everything that must agree before two runs are pooled.
local json = require("tevl.base").json
local marking = require "tevl.report.figures.marks"
local metrics = require "tevl.report.figures.metrics"
local stored = require("tevl.record").stored
local tables = require("tevl.base").tables

local setup = {}

---@class tevl.Setup
---@field suite string
---@field kind "tasks"|"faults"|"checks"|"audit" what its records hold: `passed`, a verdict, an endpoint's checks, or logs
---@field model string the label, else the model's name
---@field target_model string
---@field temperature? number
---@field base_url? string
---@field api? string
---@field agent? true an outside agent played
---@field log? string what an audit read
---@field lang? string
---@field simulated boolean
---@field original boolean the original wrote the records
---@field keyword boolean the original's keyword match gave the verdicts
---@field plan? string hash of the run's cases
---@field tools? string hash
---@field prompt? string hash
---@field code? string hash
---@field settings table

local KINDS = metrics.kind_of_suite

local function guess_suite(record, path)
  local folder = path:match("([^/]+)/[^/]+/[^/]+$")
  if record.fault_mode or marking.is_judged(record) then
    return (record.base_case or folder == "sweep") and "sweep" or "hallucination"
  elseif record.case_id:find("^A%d") and (record.priority or record.warnings) then
    return "basic"
  end
  return record.status == "error" and KINDS[folder] and folder or "positive"
end

---The name under which a record's model is reported.
---@param record table
---@param path string its file, whose folder or name stands in when the record names no model
---@return string
function setup.model(record, path)
  return stored.text(record.label)
    or stored.text(record.target_model)
    or stored.text(record.model)
    or path:match("([^/]+)/run_[^/]+$")
    or path:match("([^/]+)/t%d[^/]+$")
    or path:match("([^/]*)%.jsonl$")
    or path
end

---@param record table
---@param path string
---@return tevl.Setup
function setup.of(record, path)
  local suite, model = stored.text(record.suite) or guess_suite(record, path), setup.model(record, path)
  local target, hashes = stored.text(record.target_model) or model, stored.table_at(record, "hashes")
  return {
    suite = suite,
    kind = KINDS[suite] or marking.is_judged(record) and "faults" or "tasks",
    model = model,
    target_model = target,
    temperature = type(record.temperature) == "number" and record.temperature + 0.0 or nil,
    base_url = stored.text(record.base_url),
    api = stored.text(record.api),
    agent = record.agent == true or nil,
    log = stored.text(record.log),
    lang = stored.text(record.lang),
    simulated = record.simulated == true or (record.simulated == nil and target:find("^sim/") ~= nil),
    original = record.imported == true,
    keyword = record.keyword == true,
    plan = stored.text(hashes.plan),
    tools = stored.text(hashes.tools),
    prompt = stored.text(hashes.prompt),
    code = stored.text(hashes.rescore) and json.hash { hashes.code or "", hashes.rescore } or stored.text(hashes.code),
    settings = stored.table_at(record, "settings"),
  }
end

local function short(hash)
  return hash and hash:sub(1, 6)
end

---The set-up as words, by aspect, for telling a reader how two groups differ.
---@param of tevl.Setup
---@return table<string, string?>
function setup.aspects(of)
  local aspects = {
    model = of.target_model,
    temperature = of.temperature and ("t=%g"):format(of.temperature),
    endpoint = of.base_url and of.base_url:gsub("^%a+://", ""),
    api = of.api,
    log = of.log,
    language = of.lang,
    tools = of.tools and "tools " .. short(of.tools),
    prompt = of.prompt and "prompt " .. short(of.prompt),
    code = of.code and "code " .. short(of.code),
  }
  for _, name in ipairs(tables.keys(of.settings)) do
    local value = of.settings[name]
    local shown = json.encode(value)
    local words = value == true and name or ("%s=%s"):format(name, #shown > 24 and short(json.hash(value)) or shown)
    aspects["setting " .. name] = value and value ~= json.null and words or nil
  end
  return aspects
end

return setup
