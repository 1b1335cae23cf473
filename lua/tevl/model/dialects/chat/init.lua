-- The OpenAI chat-completions format, which is also the shape of tevl's own transcripts.

local json = require("tevl.base").json
local read = require "tevl.model.dialects.chat.read"
local stream = require "tevl.model.dialects.chat.stream"
local tables = require("tevl.base").tables

local chat = {
  read = read.body,
  piece_of = stream.piece_of,
  stream = stream.new,
}

local WITH_USAGE = { include_usage = true }
local UNSIGNED = { google = { thought_signature = "skip_thought_signature_validator" } }

---@return string
function chat.path()
  return "/chat/completions"
end

---@param key string?
---@return table<string, string>
function chat.headers(key)
  return { authorization = key and "Bearer " .. key }
end

---@param fields table
---@param switches tevl.Switches
function chat.fields(fields, switches)
  if fields.max_tokens and switches.max_tokens_field ~= "max_tokens" then
    fields.max_completion_tokens, fields.max_tokens = fields.max_tokens, nil
  end
  local asks_usage = fields.stream and switches.stream_usage == "ask"
  fields.stream_options = asks_usage and (fields.stream_options or WITH_USAGE) or nil
end

---@param tool table
---@return table
function chat.tool(tool)
  return json.ordered({ type = "function", ["function"] = tool }, { "type" })
end

local function restore(message, draft, switches)
  message.content = draft.kept and draft.kept.content or draft.text
  if draft.kept and switches.reasoning_echo ~= "never" then
    for name, value in pairs(draft.kept) do
      message[name] = value
    end
  end
  for index, call in ipairs(message.tool_calls or {}) do
    call.extra_content = draft.calls[index] and draft.calls[index].extra
  end
end

local function is_ordinary(message, switches)
  return type(message.content) == "string"
    and (message.tool_calls == nil or (type(message.tool_calls) == "table" and message.tool_calls[1] ~= nil))
    and switches.reasoning_echo == "received"
    and switches.empty_content == "string"
    and switches.thought_signature == "received"
end

local function adapted(message, switches)
  message = tables.copy(message)
  local calls = type(message.tool_calls) == "table" and message.tool_calls[1] and message.tool_calls or nil
  message.tool_calls = calls
  if message.content == nil or message.content == json.null or message.content == "" then
    message.content = switches.empty_content == "string" and "" or nil
  end
  if switches.reasoning_echo == "never" then
    message.reasoning_content = nil
  elseif switches.reasoning_echo == "always" and (message.reasoning_content or "") == "" then
    -- A space, since some of the servers that insist on the field refuse it empty.
    message.reasoning_content = " "
  end
  if calls and switches.thought_signature == "always" then
    calls[1].extra_content = calls[1].extra_content or UNSIGNED
  end
  return message
end

---@param message table
---@param draft tevl.Draft?
---@param started boolean?
---@param switches tevl.Switches
---@return string, boolean
function chat.message(message, draft, started, switches)
  if draft then
    restore(message, draft, switches)
  end
  if message.role == "assistant" and not is_ordinary(message, switches) then
    message = adapted(message, switches)
  end
  return (started and "," or '"messages":[') .. json.encode(message), true
end

---@param started boolean?
---@return string
function chat.close(started)
  return started and "]}" or '"messages":[]}'
end

return chat
