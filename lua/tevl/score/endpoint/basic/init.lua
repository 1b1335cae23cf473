-- The A-series: its tests, and the score of what one of them stored.

local Findings = require "tevl.score.endpoint.findings"
local exchange = require "tevl.score.endpoint.exchange"
local json = require("tevl.base").json
local plan_of = require "tevl.score.endpoint.plan"
local prose = require "tevl.score.endpoint.prose"
local switches = require("tevl.model").switches
local tables = require("tevl.base").tables

local basic = {}

---@alias tevl.Ask fun(request: tevl.ChatRequest): tevl.Exchange

---@class tevl.BasicTest: tevl.EndpointTest
---@field soft? boolean it only ever warns
---@field converses? boolean its requests are the turns of one conversation
---@field run fun(ask: tevl.Ask, variant: table, model: table) only sends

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

basic.plan = plan_of(TESTS)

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

---Scores stored exchanges, and sends nothing.
---@param record {case_id: string, exchanges: tevl.Exchange[]}
---@return {passed: any, not_offered: string?, errors: string[], warnings: string[]}? scores `passed` is null if not offered
---@return string? problem why the record cannot be scored
function basic.score(record)
  local entry = basic.plan.by_id[record.case_id]
  if not entry then
    return nil, ("the A-series has no case '%s'"):format(record.case_id)
  elseif not exchange.are_whole(record.exchanges) then
    return nil, "its `exchanges` are missing or damaged"
  end
  local test, variant = entry.test, entry.variant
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
  elseif not test.sets_cap then
    findings:allow_for_cap(broken and { broken } or record.exchanges)
  end
  return { passed = #findings.errors == 0, errors = findings.errors, warnings = findings.warnings }
end

return basic
