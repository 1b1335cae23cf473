-- Holds a value to a JSON schema, with none of the forgiveness that tevl's own tools show.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local schema = require("tevl.tools").schema
local tables = require("tevl.base").tables

---@param declared table
---@param value any
---@return string? misfit
return function(declared, value)
  local canonical, problem = schema.check(declared, value, nil, "key")
  if not problem and not tables.equal(canonical, value) then
    return ("it would fit only as %s"):format(diagnose.shown(canonical))
  end
  return problem
end
