-- What OpenInference's attributes say of a span.
local events = require "tevl.record.logs.events"
local nested = require "tevl.record.logs.nested"
local table_at = require("tevl.record.stored").table_at
local tables = require("tevl.base").tables
local trace = require "tevl.record.logs.trace"

local KINDS = { LLM = "model", TOOL = "tool", AGENT = "agent" }

local function unwrap(list, key)
  return tables.map(list, function(item)
    return table_at(item, key)
  end)
end

local function messages_of(list, role)
  return list[1]
    and tables.map(unwrap(list, "message"), function(message)
      local parts = unwrap(table_at(message, "contents"), "message_content")
      message.role, message.content = message.role or role, message.content or parts[1] and parts
      message.tool_calls = unwrap(table_at(message, "tool_calls"), "tool_call")
      message.function_call = message.function_call_name
        and { name = message.function_call_name, arguments = message.function_call_arguments_json }
      return message
    end)
end

---@param span tevl.LogSpan
---@param attributes table
---@param name? string
---@param kind? string where it is not among the attributes
---@return tevl.LogSpan? span nil if it follows another convention
return function(span, attributes, name, kind)
  kind = attributes["openinference.span.kind"] or table_at(attributes.openinference, "span").kind or kind
  if not (KINDS[kind] or kind == "CHAIN") then
    return nil
  end
  local tree = nested(attributes)
  span.kind, span.session =
    KINDS[kind] or not span.parent and "agent" or nil, span.session or events.name(tree.session, "id")
  local input = messages_of(table_at(tree.llm, "input_messages"), "user") or table_at(tree, "input").value
  local output = messages_of(table_at(tree.llm, "output_messages"), "assistant") or table_at(tree, "output").value
  local id = events.name(tree.tool, "id") or events.name(tree.tool_call, "id")
  return trace.fill(span, input, output, { name = events.name(tree.tool, "name") or name, id = id })
end
