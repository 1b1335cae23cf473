-- Langfuse: a trace with its observations, or observations alone.
local events = require "tevl.record.logs.events"
local table_at = require("tevl.record.stored").table_at
local tables = require("tevl.base").tables
local trace = require "tevl.record.logs.trace"

local field, name_in = events.field, events.name

local KINDS = { GENERATION = "model", TOOL = "tool", AGENT = "agent" }

local function span_of(observation, whole)
  local output = events.decoded(observation.output)
  local span = {
    trace = name_in(observation, "traceId", "trace_id") or whole.trace,
    id = name_in(observation, "id"),
    parent = name_in(observation, "parentObservationId", "parent_observation_id") or whole.id,
    session = name_in(observation, "sessionId", "session_id") or whole.session,
    start = trace.time(field(observation, "startTime", "start_time")),
    stop = trace.time(field(observation, "endTime", "end_time")),
    -- Before it had a type for tools, their spans were plain ones.
    kind = KINDS[observation.type] or field(output, "tool_call_id") and "tool",
    failure = observation.level == "ERROR" and (name_in(observation, "statusMessage", "status_message") or "error")
      or nil,
  }
  return trace.fill(span, observation.input, output, { name = name_in(observation, "name") })
end

---@type tevl.Importer
return function(value)
  if type(value.observations) ~= "table" then
    local is_observation = field(value, "traceId", "trace_id") and value.level and tostring(value.type):find "^%u+$"
    return is_observation and { span_of(value, {}) } or nil
  end
  local head = type(value.trace) == "table" and value.trace or value
  local observations = tables.filter(table_at(value, "observations"), function(observation)
    return type(observation) == "table"
  end)
  local id = name_in(head, "id") or name_in(observations[1], "traceId", "trace_id") or error("the trace has no id", 0)
  local whole = { trace = id, id = "trace " .. id, kind = "agent", session = name_in(head, "sessionId", "session_id") }
  local spans = { trace.fill(whole, head.input, head.output) }
  for index, observation in ipairs(observations) do
    spans[index + 1] = span_of(observation, whole)
  end
  -- A list of traces gives only the ids of their observations.
  for index = #observations + 1, #value.observations do
    spans[index + 1] = { trace = id, id = "absent " .. index, kind = "model" }
  end
  return spans
end
