-- Turns messages, as any known API or framework spells them, into one flat list of events.
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local text = require("tevl.base").text

---@class tevl.LogEvent
---@field kind "system"|"user"|"assistant"|"call"|"result"
---@field text string For a call, its arguments as JSON with sorted keys.
---@field name? string Of the tool.
---@field id? string Of the call.
---@field is_error? boolean
---@field opens? boolean This call starts a message of its own.
---@field nested? boolean It comes from within a call, so no request's history repeats it.
---@field fresh? boolean The model said it in this request, so it is no repeat.
---@field at? number When, in a trace.

local events = {}

-- stylua: ignore
local ROLES = {
  system = "system", developer = "system", user = "user", human = "user", assistant = "assistant", ai = "assistant",
  model = "assistant", agent = "assistant", bot = "assistant", tool = "tool", ["function"] = "tool", ipython = "tool",
  toolresult = "tool", ["tool-response"] = "tool", ["tool-call"] = "tool-call",
}
local CALLS = text.word_set "tool_use server_tool_use mcp_tool_use tool_call tool-call toolCall function"
local RESULTS = text.word_set "tool_call_response tool-result"
local THOUGHTS = text.word_set "thinking redacted_thinking reasoning"
local MCP_FIELDS = text.word_set "content isError is_error _meta"
-- Where a request, a response or a framework's wrapper keeps its messages.
local HOLDERS = { "messages", "choices", "candidates", "generations", "contents", "message", "output", "input" }
local ONE_OF = text.word_set "choices candidates"
local FAILED = text.word_set "error failed"
local REDACTED = "__REDACTED__"

local function first_field(object, key, ...)
  local value = object[key]
  if key ~= nil and (value == nil or value == json.null) then
    return first_field(object, ...)
  end
  return value
end

---The first of these fields that is neither absent nor null.
---@param object any
---@param ... string
---@return any
function events.field(object, ...)
  if type(object) == "table" then
    return first_field(object, ...)
  end
  return nil
end
local field = events.field

---The same, for a name or an id.
---@param object any
---@param ... string
---@return string?
function events.name(object, ...)
  local value = field(object, ...)
  return (type(value) == "string" and value ~= "" or type(value) == "number") and tostring(value) or nil
end
local name_in = events.name

---The id that the pieces of one conversation share.
---@param object any
---@return string?
function events.session(object)
  return name_in(object, "conversation_id", "session_id", "thread_id")
end

---Tracers store JSON as text, some of them twice over. Any other text stays as it is.
---@param value any
---@return any value nil for what the tracer withheld
function events.decoded(value)
  if value == REDACTED or value == json.null then
    return nil
  end
  local inner = type(value) == "string" and value:find '^%s*[{["]' and json.decode(value)
  return inner and events.decoded(inner) or value
end

---@param name? string
---@param arguments any
---@param id? string
---@return tevl.LogEvent
function events.call(name, arguments, id)
  arguments = events.decoded(arguments)
  local written = json.is_given(arguments) and json.as_text(arguments) or "{}"
  return { kind = "call", name = name or "tool", text = written, id = id }
end

local function block_text(block)
  if type(block) ~= "table" then
    return nil
  elseif block.type == "image" or block.type == "input_image" then
    return "[image]"
  end
  local is_bare = not block.type and next(block, (next(block))) == nil
  local value = (is_bare or tostring(block.type):find "text$") and field(block, "text", "json", "content")
  return value and json.as_text(value) or nil
end

local function is_mcp_result(value)
  for key in pairs(value) do
    if not MCP_FIELDS[key] then
      return false
    end
  end
  return json.is_array(value.content)
end

---A result is kept as it is, but for the envelope of MCP or of content blocks.
---@param content any
---@param holder? table what carries its id, its tool's name and any mark of failure
---@return tevl.LogEvent
function events.result(content, holder)
  local failure = field(holder, "error")
  local is_error = field(holder, "is_error", "isError") == true or json.is_given(failure)
  is_error = is_error or FAILED[field(holder, "status")] == true
  if type(content) == "table" and is_mcp_result(content) then
    is_error, content = is_error or field(content, "isError", "is_error") == true, content.content
  end
  local blocks = json.is_array(content) and tables.map(content, block_text) or {}
  local is_blocks = blocks[1] and #tables.keys(blocks) == #content
  local written = is_blocks and table.concat(blocks, "\n") or json.as_text(content)
  if failure ~= true and json.is_given(failure) and not written:find "%S" then
    written = json.as_text(field(failure, "message") or failure)
  end
  return {
    kind = "result",
    text = written,
    id = name_in(holder, "tool_call_id", "tool_use_id", "call_id", "toolCallId", "toolUseId", "id"),
    name = name_in(holder, "name", "toolName", "function"),
    is_error = is_error or nil,
  }
end

local function call_of(part)
  local made = type(part["function"]) == "table" and part["function"] or field(part, "custom") or part
  local name = name_in(made, "name", "toolName", "function", "function_name", "type")
  local id = name_in(part, "call_id", "tool_call_id", "toolCallId", "toolUseId", "id")
  return events.call(name, field(made, "arguments", "input", "args", "action"), id)
end

local function add_text(list, role, said)
  said = role == "assistant" and said:match "^%s*<think>.-</think>%s*(.*)$" or said
  if said == REDACTED or not said:find "%S" then
    return
  elseif role == "tool-call" then -- smolagents writes its calls out as Python values
    list[#list + 1] = events.call(said:match "'name': '([^']*)'", { call = said })
  elseif list.open and list.open == list[#list] then
    list.open.text = list.open.text .. "\n" .. said
  else
    list.open = { kind = role, text = said }
    list[#list + 1] = list.open
  end
end

local function result_in(part)
  local kind = name_in(part, "type") or ""
  if RESULTS[kind] or kind:find "tool_result$" or kind:find "_call_output$" then
    return part
  end
  return field(part, "function_response", "functionResponse", "toolResult")
end

local function call_in(part)
  local kind = name_in(part, "type") or ""
  return (CALLS[kind] or kind:find "_call$") and part or field(part, "function_call", "functionCall", "toolUse")
end

-- A content block, or one of the Responses API's items. Thoughts are not said to the user.
local function add_part(list, role, part)
  if type(part) ~= "table" then
    return add_text(list, role, json.as_text(part))
  end
  local result, call = result_in(part), call_in(part)
  if result then
    list[#list + 1] = events.result(field(result, "content", "response", "result", "output"), result)
  elseif type(call) == "table" then
    list[#list + 1] = call_of(call)
    -- A tool that the provider runs has its outcome in the same item.
    if
      tostring(call.type):find "_call$"
      and not (call.call_id or CALLS[call.type])
      and call.type ~= "function_call"
    then
      list[#list + 1] = events.result(field(call, "output", "outputs", "results", "result", "error", "status"), call)
    end
  elseif not THOUGHTS[part.type] and part.thought ~= true then
    local said = field(part, "text", "refusal", "transcript") or part.type == "text" and part.content or nil
    if said or role == "user" then
      add_text(list, role, said and json.as_text(field(said, "value") or said) or ("[%s]"):format(part.type or "data"))
    end
  end
end

local function add_calls(list, message)
  if not (message.tool_calls or message.toolCalls or message.additional_kwargs or message.function_call) then
    return
  end
  local calls = field(message, "tool_calls", "toolCalls")
  calls = json.is_given(calls) and events.decoded(calls)
    or field(message.additional_kwargs, "tool_calls")
    or { field(message, "function_call") }
  if type(calls) ~= "table" then
    error("a message's tool_calls is not a list", 0)
  end
  for _, made in ipairs(json.is_array(calls) and calls or { next(calls) and calls or nil }) do
    local call = call_of(type(made) == "table" and made or error("a tool call is not an object", 0))
    local is_repeat = call.id
      and tables.find(table.move(list, list.first, #list, 1, {}), function(event)
        return event.id == call.id and event.text == call.text and event.opens == nil
      end)
    call.opens = #list < list.first
    list[#list + 1] = not is_repeat and call or nil
  end
end

-- A structured answer, and no part of a message.
local function is_data(value)
  return json.is_object(value)
    and json.is_given(value)
    and not field(value, "type", "text", "content", "parts", "tool_calls", "function_call", "delta", "finish_reason")
end

local function add_message(list, role, message)
  local content = field(message, "content", "parts", "text", "refusal")
  local parts = json.is_array(content) and content or { content }
  if role ~= "tool" and is_data(content) then
    parts = { json.encode(content) }
  end
  list.open, list.first = nil, #list + 1
  if role ~= "tool" or type(parts[1]) == "table" and result_in(parts[1]) then
    for _, part in ipairs(parts) do
      add_part(list, role == "tool" and "user" or role, part)
    end
    add_calls(list, message)
  elseif content ~= REDACTED and not (field(content, "function") and not message.tool_call_id) then
    -- Langfuse lists the definitions of LangChain's tools as messages too.
    list[#list + 1] = events.result(content, message)
  end
end

local function add(list, value, role)
  if json.is_array(value) or type(value) == "table" and next(value) == nil then
    for _, item in ipairs(value) do
      add(list, item, role)
    end
    return
  elseif type(value) ~= "table" then
    return add_message(list, role or error("a message is not an object", 0), { content = value })
  end
  local named = name_in(value, "role")
  local own = ROLES[(named or value.type ~= "function" and name_in(value, "type") or ""):lower()]
  if value.lc and value.kwargs and json.is_array(value.id) then -- a LangChain object, with the path of its class
    local class = tostring(value.id[#value.id]):match "^(%a-)Message"
    return add(list, class and tables.merge(value.kwargs, { role = class }) or value.kwargs, role)
  elseif own and not (type(value.data) == "table" and not named) then
    return add_message(list, own, value)
  elseif own then
    return add_message(list, own, value.data)
  elseif named then
    error(("a message has the unknown role '%s'"):format(text.truncate(named, 40)), 0)
  elseif result_in(value) or call_in(value) or THOUGHTS[value.type] or tostring(value.type):find "text$" then
    list.open = nil
    return add_part(list, role or "assistant", value)
  end
  for _, key in ipairs(HOLDERS) do
    local held = field(value, key)
    if held then
      local system = role == "user"
        and (field(value, "system", "instructions") or field(value.config, "system_instruction"))
      add_message(list, "system", { content = system or nil })
      return add(list, ONE_OF[key] and json.is_array(held) and held[1] or held, role)
    end
  end
  if field(value.content, "parts") then
    add(list, value.content, role)
  elseif not role and not value.type then
    error("a message has no role", 0)
  elseif role == "assistant" then
    add_message(list, role, is_data(value) and { content = value } or value)
  end
end

---Raises what is wrong with a message that cannot be read.
---@param value any a message, a list of them, or a request or response that holds some
---@param role? "user"|"assistant" whose words bare text is; without one, every message must have a role
---@return tevl.LogEvent[]
function events.of(value, role)
  local list = {}
  add(list, value or {}, role)
  list.open, list.first = nil, nil
  return list
end

return events
