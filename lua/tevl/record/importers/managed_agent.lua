-- The events of an Anthropic managed agent's session, bare or as [method, event].
local events = require "tevl.record.logs.events"

local function message_of(event)
  local role, kind = event.type:match "^(%a+)%.(.*)"
  if kind == "message" then
    return { role = role, content = event.content }
  elseif kind:find "tool_use$" then
    return { type = "tool_use", id = event.id, name = event.name, input = event.input }
  elseif kind:find "tool_result$" then
    local id = events.field(event, "custom_tool_use_id", "mcp_tool_use_id", "tool_use_id")
    return { role = "tool", tool_call_id = id, content = event.content, is_error = event.is_error }
  end
end

---@type tevl.Importer
return function(value)
  local method = type(value[1]) == "string" and value[1]:match "%.sessions%.(.*)"
  local event = method and value[2] or value
  if not method and not (tostring(value.id):find "^sevt_" and tostring(value.type):find "^%a+%.") then
    return nil
  elseif method == "create" then
    local system = { role = "system", content = events.field(event.agent, "system") }
    return { { id = event.id, messages = { system }, append = true } }
  elseif method and method ~= "events.stream" and method ~= "events.list" then
    return {} -- what is sent comes back in the stream
  end
  return { { messages = { message_of(event) }, append = true } }
end
