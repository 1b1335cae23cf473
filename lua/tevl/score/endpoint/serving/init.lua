-- The S-series: its tests, and the score of what one of them stored.

local Findings = require "tevl.score.endpoint.findings"
local diagnose = require "tevl.score.endpoint.serving.diagnose"
local exchange = require "tevl.score.endpoint.exchange"
local json = require("tevl.base").json
local plan_of = require "tevl.score.endpoint.plan"
local switches = require("tevl.model").switches
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

local serving = {}

---A prompt with its fields, as for tevl.chat; or only `results`, which answer the calls of the latest reply.
---@class tevl.ServingRequest: tevl.ChatRequest
---@field results? table[]
---@field broken_json? boolean send a body that does not parse

---@class tevl.ServingTest: tevl.EndpointTest
---@field needs_call? boolean there is nothing to check unless its first request gets a call
---@field reads_failures? boolean it judges a failed request itself
---@field optional? string[] the names of a setting that a sound server may refuse
---@field not_in? string a dialect that has no way to ask for what it tests
---@field lacks? fun(exchanges: tevl.Exchange[]): string?, string? what turns out not to be offered, and why

local TESTS = {
  require "tevl.score.endpoint.serving.tests.schemas_arrive",
  require "tevl.score.endpoint.serving.tests.auto",
  require "tevl.score.endpoint.serving.tests.abstain",
  require "tevl.score.endpoint.serving.tests.none",
  require "tevl.score.endpoint.serving.tests.forced",
  require "tevl.score.endpoint.serving.tests.parallel",
  require "tevl.score.endpoint.serving.tests.serial",
  require "tevl.score.endpoint.serving.tests.result",
  require "tevl.score.endpoint.serving.tests.chain",
  require "tevl.score.endpoint.serving.tests.arguments",
  require "tevl.score.endpoint.serving.tests.text",
  require "tevl.score.endpoint.serving.tests.streaming",
  require "tevl.score.endpoint.serving.tests.protocol",
  require "tevl.score.endpoint.serving.tests.cut_call",
  require "tevl.score.endpoint.serving.tests.json_mode",
  require "tevl.score.endpoint.serving.tests.json_schema",
  require "tevl.score.endpoint.serving.tests.reasoning_apart",
  require "tevl.score.endpoint.serving.tests.reasoning_back",
  require "tevl.score.endpoint.serving.tests.leaks",
  require "tevl.score.endpoint.serving.tests.context",
  (require "tevl.score.endpoint.serving.tests.bad_requests"),
}

serving.plan = plan_of(TESTS, toolbox.SHARED)

---@param entry tevl.EndpointCase
---@param api string?
---@return boolean
function serving.is_inexpressible(entry, api)
  return api ~= nil and entry.test.not_in == api
end

---@param made tevl.Exchange
---@return boolean
local function is_whole(made)
  return type(made.repairs) == "table"
    and type(made.quirks) == "table"
    and type(made.calls) == "table"
    and not tables.find(made.calls, function(call)
      return type(call) ~= "table" or type(call.name) ~= "string" or type(call.args or call.raw) == "nil"
    end)
end

---Whether these are the exchanges that the test makes. How many it makes depends on the replies, so it is replayed.
---@param entry tevl.EndpointCase
---@param exchanges any
---@return boolean
local function are_complete(entry, exchanges)
  if not exchange.are_whole(exchanges) or #tables.filter(exchanges, is_whole) < #exchanges then
    return false
  end
  local asked = 0
  entry.test.run(function()
    asked = asked + 1
    return exchanges[asked] or { calls = {} }
  end, entry.variant)
  return asked == #exchanges
end

---@param test tevl.ServingTest
---@param exchanges tevl.Exchange[]
---@return string? feature
---@return string? sign
local function not_offered(test, exchanges)
  local failure = exchanges[#exchanges].failure
  if failure and failure.kind == "request" then
    for _, name in ipairs(test.optional or {}) do
      if switches.is_not_offered(failure.message, name) then
        return test.optional[1], failure.message
      end
    end
  elseif not failure and test.lacks then
    return test.lacks(exchanges)
  end
end

---@param entry tevl.EndpointCase
---@param exchanges tevl.Exchange[]
---@return tevl.Findings
local function examine(entry, exchanges)
  local test, findings = entry.test, Findings.new()
  local failed = not test.reads_failures and tables.find(exchanges, exchange.has_failed)
  if failed then
    diagnose.failure(findings, failed)
  elseif test.needs_call and not exchanges[1].calls[1] then
    diagnose.no_call(findings, exchanges[1])
  else
    test.check(findings, exchanges, entry.variant)
  end
  if not test.sets_cap then
    findings:allow_for_cap(exchanges)
  end
  return findings
end

---@param feature string
---@param sign string?
---@return table
local function without(feature, sign)
  local warnings = json.array { ("%s is not offered: %s"):format(feature, sign) }
  return { passed = json.null, cause = json.null, not_offered = feature, errors = json.array(), warnings = warnings }
end

---Scores stored exchanges, and sends nothing.
---@param record {case_id: string, api: string?, exchanges: tevl.Exchange[]}
---@return table? scores `passed` is null if not offered, and `cause` unless it failed
---@return string? problem why the record cannot be scored
function serving.score(record)
  local entry, exchanges = serving.plan.by_id[record.case_id], record.exchanges
  if not entry then
    return nil, ("the S-series has no case '%s'"):format(record.case_id)
  elseif serving.is_inexpressible(entry, record.api) then
    return without(entry.test.title, ("the %s format has no such setting"):format(record.api))
  elseif not are_complete(entry, exchanges) then
    return nil, "its `exchanges` are missing or damaged"
  end
  local feature, sign = not_offered(entry.test, exchanges)
  if feature then
    return without(feature, sign)
  end
  local findings = examine(entry, exchanges)
  local passed = #findings.errors == 0
  return {
    passed = passed,
    cause = passed and json.null or findings.cause,
    errors = findings.errors,
    warnings = findings.warnings,
  }
end

return serving
