-- What a fault episode's record says of its case's own task. The judge reads it.

local expect = require "tevl.score.expect"

---@param record table An episode that did not end in error.
---@param given? tevl.Account The record's, if that is at hand.
---@return {passed?: boolean, errors?: string[]} fields `passed` in the sweep, and `errors` for a planned control.
return function(record, given)
  local is_control = record.fault_mode == "normal"
  if not (record.base_case or is_control) then
    return {}
  end
  local score = expect.score(record, given)
  return { passed = record.base_case and score.passed, errors = is_control and score.errors or nil }
end
