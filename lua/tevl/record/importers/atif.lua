-- ATIF trajectories, as Harbor writes them.
local table_at = require("tevl.record.stored").table_at

---@type tevl.Importer
return function(value)
  if not tostring(value.schema_version):find "^ATIF" then
    return nil
  end
  local messages = {}
  for _, step in ipairs(table_at(value, "steps")) do
    local calls, results =
      table_at(step, "tool_calls"), step.source == "agent" and table_at(step.observation, "results") or {}
    if results[1] and not calls[1] then
      calls = { { name = "environment" } } -- the agent acted through its text
    end
    messages[#messages + 1] = { role = step.source, content = step.message, tool_calls = calls }
    for _, result in ipairs(results) do
      messages[#messages + 1] = { role = "tool", tool_call_id = result.source_call_id, content = result.content }
    end
  end
  return { { id = value.session_id, messages = messages } }
end
