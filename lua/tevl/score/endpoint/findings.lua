-- Collects what the checks of one A-series case have to say.

---@class tevl.Findings
---@field errors string[]
---@field warnings string[]
local Findings = {}
Findings.__index = Findings

local json = require("tevl.base").json

---@return tevl.Findings
function Findings.new()
  return setmetatable({ errors = json.array(), warnings = json.array() }, Findings)
end

---@param format string
---@param ... any
function Findings:fail(format, ...)
  table.insert(self.errors, format:format(...))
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

return Findings
