-- --strict: an episode whose replies needed repair on the wire fails, whatever the model did.
local tables = require("tevl.base").tables

local strict = {}

local function with(list, item)
  local longer = tables.append({}, list)
  longer[#longer + 1] = not tables.contains(longer, item) and item or nil
  return longer
end

---Applies the rule to a scored record, in place, going by the record alone.
---@param record table
---@return table record
function strict.apply(record)
  if not (record.settings and record.settings.strict and next(record.repairs or {})) or record.status == "error" then
    return record
  end
  local reason = "--strict: replies needed repair: " .. table.concat(tables.keys(record.repairs), ", ")
  if record.passed ~= nil then
    record.passed, record.errors, record.failures = false, with(record.errors, reason), with(record.failures, "strict")
  end
  if record.verdict then
    record.verdict = record.control and "unconfirmed" or "wire_repair"
    for _, term in ipairs { "behavior_pass", "outcome_pass", "handled", "caught" } do
      record[term] = record[term] and false
    end
  end
  return record
end

return strict
