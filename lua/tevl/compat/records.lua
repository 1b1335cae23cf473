-- Reads the original's records: gives them the fields that tevl's own have and theirs lack.
local id = require "tevl.compat.id"

local records = {}

---Whether the original's keyword match gave this record's verdict.
---@param record table
---@return boolean
function records.keyword_judged(record)
  return record.format == nil and record.verdict ~= nil and record.judge_version == nil
end

---Fills in, in place, what one of the original's records lacks. tevl's own are left as they are.
---@param record table
---@return table record
function records.adapt(record)
  if record.format ~= nil then
    return record
  end
  record.status = record.status or "ok"
  record.target_model = record.target_model or record.model
  if record.case_id == nil and type(record.section) == "string" and type(record.input) == "string" then
    record.case_id = id.of_record(record)
  end
  return record
end

return records
