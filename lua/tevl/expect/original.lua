-- Cases in the original's format are scored by its rules, over the whole episode.

---@param record table
---@return { kind: string, message: string }[]? failures nil for a case in tevl's own format
return function(record)
  for _, round in ipairs(record.rounds) do
    if round.expect and round.expect.original then
      return require("tevl.compat.expect").failures(record)
    end
  end
end
