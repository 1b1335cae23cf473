-- Whole conversations: a list of messages, bare or under a key, or one message on each line.
local events = require "tevl.record.logs.events"
local json = require("tevl.base").json

local function is_message(value)
  local kind = events.name(value, "type") or ""
  return events.name(value, "role") ~= nil or kind:find "^function_call" or kind == "human" or kind == "reasoning"
end

---@type tevl.Importer
return function(value)
  if json.is_array(value) then
    return is_message(value[1]) and not events.session(value[1]) and { { messages = value } } or nil
  elseif is_message(value) then
    return { { id = events.session(value), messages = { value }, append = true } }
  end
  local messages = events.field(value, "messages", "conversation", "traj", "trajectory", "transcript")
  if not messages and type(value.items) == "table" and is_message(value.items[1]) then
    messages = value.items
  end
  messages = events.decoded(messages)
  if json.is_array(messages) and messages[1] and events.field(value, "system") then
    table.insert(messages, 1, { role = "system", content = value.system })
  end
  local id = events.name(value, "id", "case_id", "task_id")
  return messages and { { id = id, session = events.session(value), messages = messages } }
end
