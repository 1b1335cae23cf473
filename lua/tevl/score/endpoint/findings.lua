-- Collects what the checks of one case of an endpoint test have to say.

---@class tevl.Findings
---@field errors string[]
---@field warnings string[]
---@field cause? "server"|"model" of the first failure, where a test names one
local Findings = {}
Findings.__index = Findings

local exchange = require "tevl.score.endpoint.exchange"
local json = require("tevl.base").json
local tables = require("tevl.base").tables

---@return tevl.Findings
function Findings.new()
  return setmetatable({ errors = json.array(), warnings = json.array() }, Findings)
end

---@param format string
---@param ... any
function Findings:fail(format, ...)
  table.insert(self.errors, format:format(...))
end

---A failure, with its likely cause and what usually mends it.
---@param mend tevl.Mend
---@param format string
---@param ... any
function Findings:blame(mend, format, ...)
  self.cause = self.cause or mend.cause
  self:fail("likely the %s: %s. %s", mend.cause, format:format(...), mend.advice)
end

---@param format string
---@param ... any
function Findings:warn(format, ...)
  table.insert(self.warnings, format:format(...))
end

---Turns the failures so far into warnings.
---@param prefix string
function Findings:excuse(prefix)
  for _, message in ipairs(self.errors) do
    self:warn("%s%s", prefix, message)
  end
  self.errors = json.array()
end

---@param made tevl.Exchange
---@return boolean?
local function was_cut(made)
  return made.truncated
end

---A token cap that the test did not set is no fault of the endpoint's.
---@param exchanges tevl.Exchange[]
function Findings:allow_for_cap(exchanges)
  if tables.find(exchanges, exchange.is_starved) then
    self:excuse "reasoning used up the token cap, so this is unsettled (raise --max-tokens): "
  elseif #self.errors > 0 and tables.find(exchanges, was_cut) then
    self:warn "an answer was cut at the token cap, which may be why this failed"
  end
end

return Findings
