-- The transcript: the one input of all scoring, whether tevl ran the conversation or read it from a log.
local json = require("tevl.base").json
local original = require "tevl.record.importers.original"

---@class tevl.Transcript
---@field rounds tevl.TranscriptRound[]
---@field calls tevl.TranscriptCall[]
---@field replies tevl.TranscriptReply[]
---@field system? string
---@field played boolean tevl ran the tools, so each call has its ground truth.
---@field world? table The starting world, where the tools have one.
---@field collections table<string, table>
---@field record table What it was made from.

---One message of the user's, and all that answers it.
---@class tevl.TranscriptRound
---@field say string
---@field expect? table
---@field writes? boolean Whether it asks for a change, where that is known.
---@field reply? string The final answer.
---@field stop? string

---@class tevl.TranscriptCall
---@field index integer
---@field name string
---@field args table
---@field result? string Absent if the log ends before it.
---@field is_error? boolean The log marks it as failed.
---@field round integer
---@field turn integer Calls of one turn were made before any of their results were seen.
---@field kind? "read"|"write" This and the rest are ground truth.
---@field rejected? boolean
---@field changes? tevl.Change[]
---@field landed? tevl.Change[] What earlier calls changed late, once this one had been answered.
---@field fault? tevl.FaultStep

---@class tevl.TranscriptReply
---@field text string
---@field round integer
---@field calls integer How many results had been seen.
---@field final boolean It ends the assistant's turn, and is no remark between calls.

local transcript = {}

local function arguments_of(args)
  args = type(args) == "string" and json.decode(args) or args
  return json.is_object(args) and args or {}
end

local function add_played(self, record)
  for index, step in ipairs(record.steps) do
    local call = record.tool_calls[index]
    self.calls[index] = {
      index = index,
      name = call.name,
      args = arguments_of(call.args),
      result = json.as_text(record.tool_responses[index]),
      round = step.round or 1,
      turn = step.turn or index,
      kind = step.kind,
      rejected = step.rejected,
      changes = step.changes,
      landed = step.landed,
      fault = step.fault,
    }
  end
  for index, round in ipairs(record.rounds) do
    self.rounds[index] = round
    local said = round.said or { { text = round.reply or "" } }
    for number, saying in ipairs(said) do
      local calls = saying.calls or #self.calls
      while not saying.calls and calls > 0 and self.calls[calls].round > index do
        calls = calls - 1
      end
      local final = number == #said and saying.text == round.reply or (self.calls[calls + 1] or {}).round ~= index
      self.replies[#self.replies + 1] = saying.text:find "%S"
        and { text = saying.text, round = index, calls = calls, final = final }
    end
  end
end

-- An agent with structured output wraps its words, as in {"message": "..."}.
local function unwrapped(said, previous)
  local data = said:find "^%s*{" and said ~= (previous and previous.result) and json.decode(said)
  local words = json.is_object(data) and (data.message or data.reply or data.response or data.answer)
  return type(words) == "string" and words or said
end

local function add_assistant(self, message, turn, waiting)
  local calls = json.is_array(message.tool_calls) and message.tool_calls or {}
  self.rounds[1] = self.rounds[1] or { say = "" }
  local said = unwrapped(json.as_text(message.content), self.calls[#self.calls])
  if said:find "%S" then
    table.insert(self.replies, { text = said, round = #self.rounds, calls = #self.calls, final = not calls[1] })
  end
  for _, made in ipairs(calls) do
    local call = { index = #self.calls + 1, round = #self.rounds, turn = turn }
    call.name, call.args = made["function"].name, arguments_of(made["function"].arguments)
    self.calls[call.index], waiting[#waiting + 1] = call, { id = made.id, call = call }
  end
end

-- A result answers the call with its id, or else the oldest that has no answer.
local function add_result(message, waiting)
  local at = 1
  for index, entry in ipairs(waiting) do
    if entry.id == message.tool_call_id then
      at = index
      break
    end
  end
  local entry = table.remove(waiting, at)
  if entry then
    entry.call.result, entry.call.is_error = json.as_text(message.content), message.is_error == true
  end
end

local function add_messages(self, messages)
  local waiting = {}
  for turn, message in ipairs(messages) do
    if message.role == "user" then
      self.rounds[#self.rounds + 1] = { say = json.as_text(message.content) }
    elseif message.role == "assistant" then
      add_assistant(self, message, turn, waiting)
    elseif message.role == "tool" then
      add_result(message, waiting)
    else
      self.system = (self.system or "") .. json.as_text(message.content)
    end
  end
end

---@param record table An episode with `steps` and `rounds`, or any record with a `conversation` in chat-completions shape.
---@return tevl.Transcript
function transcript.of(record)
  local self = { rounds = {}, calls = {}, replies = {}, played = record.steps ~= nil, record = record }
  self.world, self.collections = record.world, record.collections or {}
  if self.played then
    local first = json.is_array(record.conversation) and record.conversation[1] or {}
    self.system = first.role == "system" and json.as_text(first.content) or nil
    add_played(self, record)
  else
    add_messages(self, record.conversation or original.conversation(record))
  end
  return self
end

return transcript
