-- Cases in the original's format are scored by its rules, over the whole episode.
local original = require("tevl.tools").original
local tables = require("tevl.base").tables

---@param record table
---@return { kind: string, message: string }[]? failures nil for a case in tevl's own format
return function(record)
  for _, round in ipairs(record.rounds) do
    if round.expect and round.expect.original then
      local problems = original.check(round.expect.original, { record = record })
      return tables.map(problems or {}, function(problem)
        return { kind = "original", message = problem }
      end)
    end
  end
end
