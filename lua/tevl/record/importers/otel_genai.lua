-- What OpenTelemetry's GenAI attributes say of a span, in today's convention and in those before it.
local events = require "tevl.record.logs.events"
local nested = require "tevl.record.logs.nested"
local table_at = require("tevl.record.stored").table_at
local tables = require("tevl.base").tables
local trace = require "tevl.record.logs.trace"

local field = events.field

-- stylua: ignore
local KINDS = {
  chat = "model", text_completion = "model", completion = "model", generate_content = "model", execute_tool = "tool",
  tool = "tool", invoke_agent = "agent",
}

local function kind_of(attributes)
  local operation = field(attributes, "gen_ai.operation.name", "llm.request.type", "traceloop.span.kind")
  if operation then
    return KINDS[operation]
  elseif field(attributes, "gen_ai.tool.name") then
    return "tool"
  end
  return field(attributes, "gen_ai.system", "gen_ai.provider.name", "gen_ai.request.model") and "model"
end

local function body_of(happening, role)
  local body = events.decoded(field(happening.attributes, "gen_ai.event.content")) or happening.attributes
  local message = events.decoded(field(body, "message")) or body
  if type(message) ~= "table" or message[1] then
    message = { content = message }
  end
  local content = events.decoded(message.content)
  local is_blocks = type(table_at(content, 1).text) == "string" or field(table_at(content, 1), "toolUse", "toolResult")
  return tables.merge({ role = role }, message, { content = is_blocks and content or nil })
end

-- The older convention has an event for each message.
local function from_events(happenings)
  local input, output = {}, {}
  for _, happening in ipairs(happenings) do
    local role = (happening.name or ""):match "^gen_ai%.(%a+)%.message$"
    if role or happening.name == "gen_ai.choice" then
      table.insert(role and input or output, body_of(happening, role or "assistant"))
    end
  end
  return input[1] and input, output[1] and output
end

local function numbered(attributes, key)
  return attributes[("gen_ai.%s.0.role"):format(key)] and table_at(nested(attributes).gen_ai, key)
    or field(attributes, "gen_ai." .. key)
end

local function fill_tool(span, attributes, name, input, output)
  local arguments = field(
    attributes,
    "gen_ai.tool.call.arguments",
    "gcp.vertex.agent.tool_call_args",
    "tool_arguments",
    "traceloop.entity.input"
  )
  local result = field(
    attributes,
    "gen_ai.tool.call.result",
    "gcp.vertex.agent.tool_response",
    "tool_response",
    "traceloop.entity.output"
  )
  local tool = {
    name = events.name(attributes, "gen_ai.tool.name", "traceloop.entity.name") or name,
    id = events.name(attributes, "gen_ai.tool.call.id"),
  }
  return trace.fill(span, arguments or input and input[1].content, result or output and output[1].content, tool)
end

---@param span tevl.LogSpan
---@param attributes table
---@param name? string
---@param happenings {name: string?, attributes: table}[] the span's events
---@return tevl.LogSpan
return function(span, attributes, name, happenings)
  for _, happening in ipairs(happenings) do
    tables.fill(attributes, happening.attributes)
  end
  local input, output = from_events(happenings)
  span.kind = kind_of(attributes)
  if span.kind == "tool" then
    return fill_tool(span, attributes, name, input, output)
  end
  input = field(attributes, "gen_ai.input.messages", "gcp.vertex.agent.llm_request")
    or input
    or numbered(attributes, "prompt")
  output = field(attributes, "gen_ai.output.messages", "gcp.vertex.agent.llm_response")
    or output
    or numbered(attributes, "completion")
  trace.fill(span, input, output)
  local system = events.decoded(field(attributes, "gen_ai.system_instructions"))
  if system and span.input then
    table.insert(span.input, 1, events.of({ role = "system", content = system })[1] or { kind = "system", text = "" })
  end
  return span
end
