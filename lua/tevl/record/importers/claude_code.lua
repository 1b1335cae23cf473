-- Claude Code's session logs, and the Agent SDK's stream: one message of a session on each line.
local events = require "tevl.record.logs.events"

---@type tevl.Importer
return function(line)
  local session = events.name(line, "sessionId", "session_id")
  if
    type(line.type) ~= "string"
    or line.role
    or line.messages
    or line.request
    or not (session or line.leafUuid or line.snapshot)
  then
    return nil
  elseif line.type ~= "user" and line.type ~= "assistant" or line.isMeta == true or line.isCompactSummary == true then
    return {}
  end
  -- A sub-agent's lines may lie among its parent's.
  local agent = line.isSidechain == true and (events.name(line, "agentId") or "sidechain")
    or events.name(line, "parent_tool_use_id")
  return { { id = agent and session .. "/" .. agent or session, messages = { line.message or line }, append = true } }
end
