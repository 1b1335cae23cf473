-- tevl.conversation: a chat that keeps its history.

local chat = require "tevl.api.chat"
local check = require("tevl.base").check
local errors = require("tevl.base").errors
local tables = require("tevl.base").tables

---@class tevl.Conversation
---@field messages table[] the history in chat-completions shape; yours to read and change
---@field options tevl.ChatRequest what every turn is sent with
---@field say fun(self: tevl.Conversation, request: tevl.ChatRequest|string): tevl.Reply Fields hold for this turn only.
local Conversation = {}
Conversation.__index = Conversation

local SAY = "conversation:say"

-- The history changes only once the reply is in, so a turn that failed or was cancelled can be said again.
Conversation.say = errors.framed(function(self, request)
  if getmetatable(self) ~= Conversation then
    check.argument(SAY):fail("call it with a colon, not a dot")
  end
  local prompt, named = chat.read(SAY, request)
  if named.system or named.messages then
    check.argument(SAY):fail("field '%s' belongs in tevl.conversation { ... }", named.system and "system" or "messages")
  elseif not prompt and (self.messages[#self.messages] or { role = "assistant" }).role == "assistant" then
    check.argument(SAY):fail('there is nothing to answer: give a prompt, as in { "Hello" }')
  end
  local messages = chat.messages({ messages = self.messages }, prompt)
  local reply = chat.send(SAY, tables.merge(self.options, named), messages)
  self.messages[#self.messages + 1] = prompt and messages[#messages]
  self.messages[#self.messages + 1] = reply.message
  return reply
end)

return errors.framed(function(options)
  local prompt, named = chat.read("tevl.conversation", options == nil and {} or options)
  if prompt then
    check.argument("tevl.conversation"):fail("takes options such as field 'system'; give each prompt to its :say")
  end
  local messages = chat.messages(named)
  named.system, named.messages = nil, nil
  return setmetatable({ messages = messages, options = named }, Conversation)
end)
