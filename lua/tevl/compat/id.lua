-- Stable ids for the original's cases and records, which have none, so that its runs and tevl's compare.
local json = require "tevl.json"

local id = {}

local DIGITS = 8

---One section can hold the same input twice, once alone and once as the start of a dialogue.
---@param section string
---@param input string
---@param turns any the `turns` tag, where there is one
---@param followups any how many follow-ups there are
---@return string
function id.of(section, input, turns, followups)
  local tagged = type(turns) == "string" and turns ~= "" and turns ~= "single"
  local dialogue = tagged or type(followups) == "number" and followups > 0
  return ("%s-%s"):format(section, json.hash({ input, dialogue }):sub(1, DIGITS))
end

---@param record table one of the original's positive records
---@return string
function id.of_record(record)
  return id.of(record.section, record.input, record.turns_type, record.user_turns)
end

return id
