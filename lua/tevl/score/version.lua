-- Names all that decides a score, since reports never pool two versions.

-- Raised whenever a change to the facts, the reader or the judge can change a score.
local OWN = "5"

---@param record table
---@param custom? tevl.CustomJudge
---@return string version such as "5", or "5+openai/NAME" where a model read the replies
return function(record, custom)
  local parts = { OWN }
  for _, part in ipairs { record.readings or false, record.outcomes or false, custom or false } do
    if part then
      parts[#parts + 1] = part.reader or part.version
    end
  end
  return table.concat(parts, "+")
end
