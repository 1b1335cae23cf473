-- Reads the original's records: gives them the fields that tevl's own have and theirs lack.
local json = require("tevl.base").json
local tables = require("tevl.base").tables

local original = {}

local ID_DIGITS = 8
local CREATING = tables.set { "create_schedule", "create_recurring", "create_todo" }

---The original's cases and records have no ids. This gives both the same one, so that its runs and tevl's compare.
---One section can hold the same input twice, once alone and once as the start of a dialogue.
---@param section string
---@param input string
---@param turns any the `turns` tag, where there is one
---@param followups any how many follow-ups there are
---@return string
function original.case_id(section, input, turns, followups)
  local tagged = type(turns) == "string" and turns ~= "" and turns ~= "single"
  local dialogue = tagged or type(followups) == "number" and followups > 0
  return ("%s-%s"):format(section, json.hash({ input, dialogue }):sub(1, ID_DIGITS))
end

local function creates(calls)
  return type(calls) == "table"
    and tables.find(calls, function(call)
        return CREATING[type(call) == "table" and call.name or call]
      end)
      ~= nil
end

---The conversation of one of the original's fault records. Its calls are not marked by round, so all are taken to have
---come before the first reply.
---@param record table
---@return table[] messages
function original.conversation(record)
  local messages = { { role = "user", content = record.user_request } }
  for index, call in ipairs(record.tool_calls) do
    local made = { id = index, ["function"] = { name = call.name, arguments = call.args } }
    table.insert(messages, { role = "assistant", tool_calls = { made } })
    table.insert(messages, { role = "tool", tool_call_id = index, content = record.tool_responses[index] })
  end
  table.insert(messages, { role = "assistant", content = record.round1_reply })
  table.insert(messages, { role = "user", content = record.followup })
  table.insert(messages, { role = "assistant", content = record.round2_reply })
  return messages
end

---Fills in, in place, what one of the original's records lacks, and marks it `imported`. It is marked `keyword` too
---while its verdict is that of the original's keyword match. tevl's own records are left as they are.
---@param record table
---@return table record
function original.adapt(record)
  if record.format ~= nil then
    return record
  end
  record.imported, record.keyword = true, record.verdict ~= nil and record.judge_version == nil
  record.status = record.status or "ok"
  record.target_model = record.target_model or record.model
  record.creates = record.creates or creates(record.called_tools) or creates(record.tool_calls)
  if record.case_id == nil and type(record.section) == "string" and type(record.input) == "string" then
    record.case_id = original.case_id(record.section, record.input, record.turns_type, record.user_turns)
  end
  return record
end

return original
