-- The A-series: its tests, and the score of what one of them stored.

local Findings = require "tevl.score.endpoint.findings"
local exchange = require "tevl.score.endpoint.exchange"
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local prose = require "tevl.score.endpoint.prose"
local switches = require("tevl.model").switches
local tables = require("tevl.base").tables

local endpoint = {}

---@alias tevl.Ask fun(request: tevl.ChatRequest): tevl.Exchange

---@class tevl.BasicTest
---@field id string
---@field title string
---@field priority "P0"|"P1"
---@field requests integer how many each of its cases sends
---@field variants? {name: string}[] a case for each, such as A8/50
---@field soft? boolean it only ever warns
---@field alone? boolean it compares answers, so no other case may run beside it
---@field converses? boolean its requests are the turns of one conversation
---@field sets_cap? boolean it sets max_tokens itself, so a reply that is cut short is what it looks for
---@field run fun(ask: tevl.Ask, variant: table, model: table) only sends
---@field check fun(findings: tevl.Findings, exchanges: tevl.Exchange[], variant: table) only reads

local TESTS = {
  require "tevl.score.endpoint.basic.single_turn",
  require "tevl.score.endpoint.basic.five_turns",
  require "tevl.score.endpoint.basic.system_prompt",
  require "tevl.score.endpoint.basic.streaming",
  require "tevl.score.endpoint.basic.usage",
  require "tevl.score.endpoint.basic.temperature",
  require "tevl.score.endpoint.basic.sampling",
  require "tevl.score.endpoint.basic.max_tokens",
  require "tevl.score.endpoint.basic.stop",
  require "tevl.score.endpoint.basic.seed",
  require "tevl.score.endpoint.basic.languages",
  (require "tevl.score.endpoint.basic.special_text"),
}

---@type {id: string, test: tevl.BasicTest, variant: table, hash: string}[]
local PLAN = {}
local BY_ID = {}
for _, test in ipairs(TESTS) do
  -- Prompts and checks are code, so it is the source that tells whether two runs compare.
  local hash = json.hash((fs.read(debug.getinfo(test.run, "S").source:sub(2))))
  for _, variant in ipairs(test.variants or { {} }) do
    local id = variant.name and test.id .. "/" .. variant.name or test.id
    PLAN[#PLAN + 1] = { id = id, test = test, variant = variant, hash = hash }
    BY_ID[id] = PLAN[#PLAN]
  end
end

---@param made tevl.Exchange
---@param test tevl.BasicTest
---@return string? problem why this exchange cannot be checked
local function unusable(made, test)
  local kind = made.failure and made.failure.kind
  if kind == "request" then
    local fields = next(made.request) and " with " .. json.encode(made.request) or ""
    return ("the server refused the request%s, though it takes a plain one: %s"):format(fields, made.failure.message)
  elseif kind == "network" then
    return "the stream broke off, though a plain request works: " .. made.failure.message
  elseif prose.is_blank(made.text) and not (test.sets_cap and exchange.is_starved(made)) then
    local cause = kind == "filtered" and ": the server filtered it"
      or exchange.has_reasoned(made) and ", only reasoning"
    return ("there was no answer to %s%s"):format(prose.quote(made.prompt), cause or "")
  end
end

-- Settings that a sound model may lack.
local OPTIONAL = { "top_p", "top_k", "seed", "stop", "temperature" }

---@param made tevl.Exchange
---@return string? setting the one that the server refused by name, as one that the model does not take
local function not_offered(made)
  return (
    tables.find(OPTIONAL, function(setting)
      return made.failure
        and made.failure.kind == "request"
        and made.request[setting]
        and switches.is_not_offered(made.failure.message, setting)
    end)
  )
end

---@param made tevl.Exchange
---@return boolean?
local function was_cut(made)
  return made.truncated
end

---Scores stored exchanges, and sends nothing.
---@param record {case_id: string, exchanges: tevl.Exchange[]}
---@return {passed: any, not_offered: string?, errors: string[], warnings: string[]}? scores `passed` is null if not offered
---@return string? problem why the record cannot be scored
function endpoint.score(record)
  if not BY_ID[record.case_id] then
    return nil, ("the A-series has no case '%s'"):format(record.case_id)
  elseif not exchange.are_whole(record.exchanges) then
    return nil, "its `exchanges` are missing or damaged"
  end
  local test, variant = BY_ID[record.case_id].test, BY_ID[record.case_id].variant
  local findings = Findings.new()
  local broken = tables.find(record.exchanges, function(made)
    return unusable(made, test) ~= nil
  end)
  local missing = broken and not_offered(broken)
  if broken and missing then
    findings:warn("%s is not offered: %s", missing, broken.failure.message)
    return { passed = json.null, not_offered = missing, errors = findings.errors, warnings = findings.warnings }
  elseif broken then
    findings:fail("%s", unusable(broken, test))
  elseif #record.exchanges ~= test.requests then
    return nil, ("it has %d exchanges, and %s makes %d"):format(#record.exchanges, test.id, test.requests)
  else
    test.check(findings, record.exchanges, variant)
  end
  if test.soft then
    findings:excuse ""
  elseif not test.sets_cap and tables.find(broken and { broken } or record.exchanges, exchange.is_starved) then
    findings:excuse "reasoning used up the token cap, so this is unsettled (raise --max-tokens): "
  elseif not test.sets_cap and #findings.errors > 0 and tables.find(record.exchanges, was_cut) then
    findings:warn "an answer was cut at the token cap, which may be why this failed"
  end
  return { passed = #findings.errors == 0, errors = findings.errors, warnings = findings.warnings }
end

endpoint.PLAN, endpoint.BY_ID = PLAN, BY_ID

return endpoint
