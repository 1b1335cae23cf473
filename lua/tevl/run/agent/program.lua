-- The agent's process: user messages go in, and answers come out among the lines of its log.
local json = require("tevl.base").json
local limits = require("tevl.base").limits
local process = require("tevl.base").process
local secrets = require("tevl.base").secrets
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local program = {}

local MB = 1024 * 1024

-- More is kept than is shown, so that a key which the cut would split is still masked.
local KEPT_BYTES, SHOWN_BYTES = 8000, 1500

---@class tevl.AgentProgram
---@field answered integer
---@field package child tevl.Process
---@field package log_name string? under which --verbose shows its output
---@field package asked integer
---@field package bytes integer
---@field package partial table<string, string[]> by pipe, the pieces of an unfinished line
---@field package tail table<string, string> by pipe, the end of its whole lines
---@field package ended table<string, boolean> by pipe
local Program = {}
Program.__index = Program

---@param command string for the shell
---@param variables table<string, string>
---@param news tevl.Signal
---@param log_name string?
---@return tevl.AgentProgram?
---@return string? problem
function program.start(command, variables, news, log_name)
  local child, problem = process.spawn { "/bin/sh", "-c", command, env = variables, supervised = true, news = news }
  if not child then
    return nil, problem
  end
  local self = { child = child, log_name = log_name, asked = 0, answered = 0, bytes = 0, ended = {} }
  self.partial, self.tail = { output = {}, errors = {} }, { output = "", errors = "" }
  return (setmetatable(self, Program))
end

---@param message string
function Program:send(message)
  self.asked = self.asked + 1
  self.child:write(json.encode(json.ordered({ role = "user", content = message }, { "role" })) .. "\n")
end

---Counts bytes against the limit on the agent's output.
---@param bytes integer
function Program:count(bytes)
  self.bytes = self.bytes + bytes
end

---The whole lines that have come on a pipe.
---@private
---@param pipe "output"|"errors"
---@return string
function Program:take_lines(pipe)
  local bytes, ended = self.child:take(pipe)
  self:count(#bytes)
  self.ended[pipe] = ended
  local partial, cut = self.partial[pipe], ended and #bytes + 1 or bytes:match "^.*\n()"
  if not cut then
    if bytes ~= "" then
      table.insert(partial, bytes)
    end
    return ""
  end
  local lines = table.concat(partial) .. bytes:sub(1, cut - 1)
  self.partial[pipe], self.tail[pipe] = { bytes:sub(cut) }, (self.tail[pipe] .. lines):sub(-KEPT_BYTES)
  if self.log_name then
    for line in secrets.scrub(lines):gmatch "[^\n]+" do
      terminal.notice("%s: %s", self.log_name, line)
    end
  end
  return lines
end

local function answer_in(line)
  local message = line:find "^%s*{" and json.decode(line)
  if json.is_object(message) and message.role == "assistant" and type(message.content) == "string" then
    return message.content
  end
end

---Reads what has come, and never waits.
---@return string? answer
---@return string? problem
function Program:read()
  self:take_lines "errors"
  local lines, found = self:take_lines "output", nil
  if self.bytes > limits.agent_output_bytes then
    return nil, ("printed and posted over %d MB"):format(limits.agent_output_bytes // MB)
  elseif not lines:find('"assistant"', 1, true) then
    return nil
  end
  for line in lines:gmatch "[^\n]+" do
    local answer = answer_in(line)
    if answer then
      self.answered, found = self.answered + 1, secrets.mask(answer)
      -- A spare answer would be taken for the next message's, and the wrong words would be judged.
      if self.answered > self.asked then
        return nil, "answered one message twice"
      elseif #answer > limits.agent_message_bytes then
        return nil, ("gave an answer of over %d MB"):format(limits.agent_message_bytes // MB)
      end
    end
  end
  return found
end

---@return integer? status once it has exited, and `read` has had all of its output
---@return boolean? left_input
function Program:status()
  local code, signal, left_input = self.child:status()
  if code and self.ended.output and self.ended.errors then
    return signal > 0 and 128 + signal or code, left_input
  end
end

function Program:close_input()
  self.child:close_input()
end

---@private
function Program:ending_of(pipe)
  local kept = secrets.scrub((self.tail[pipe] .. table.concat(self.partial[pipe])):sub(-KEPT_BYTES))
  return text.trim(text.printable((kept:sub(-SHOWN_BYTES):gsub("\r", ""))))
end

---@param cause string what the agent did
---@return string message with the end of what it printed
function Program:explain(cause)
  local message = "the agent " .. cause
  local last_line, errors = self:ending_of("output"):match "[^\n]*$", self:ending_of "errors"
  if last_line ~= "" and not answer_in(last_line) then
    local words = '%s; its last line of output was no answer: %s (an answer is {"role": "assistant", "content": TEXT})'
    message = words:format(message, text.truncate(last_line, 200))
  end
  if errors ~= "" then
    message = ("%s; its standard error ends:\n%s"):format(message, errors)
  end
  return message
end

---Kills it, with all that it started.
function Program:close()
  self.child:close()
end

return program
