-- What happened in a transcript, from its tool results and its world. No prose is read here.
local calls = require "tevl.score.facts.calls"
local operations = require "tevl.score.facts.operations"
local things = require "tevl.score.facts.things"

---@class tevl.Facts
---@field transcript tevl.Transcript
---@field calls tevl.CallFact[]
---@field operations tevl.Operation[]
---@field operation_of table<integer, tevl.Operation> By the number of a call.
---@field things tevl.Thing[]
---@field now? string
---@field is_log boolean No fault was injected, and no case says what was wanted.

local function clock_of(transcript, read)
  if transcript.world then
    return transcript.world.now
  end
  for _, call in ipairs(read) do
    for key, value in pairs(call.name:lower():find "time" and call.data or {}) do
      if tostring(key):find "time" and type(value) == "string" and value:find "^%d%d%d%d%-%d%d%-%d%d" then
        return value
      end
    end
  end
end

---@param transcript tevl.Transcript
---@return tevl.Facts
return function(transcript)
  local read = calls.read(transcript)
  local all, operation_of = operations.of(transcript, read), {}
  for _, operation in ipairs(all) do
    for _, call in ipairs(operation.calls) do
      operation_of[call.index] = operation
    end
  end
  return {
    transcript = transcript,
    calls = read,
    operations = all,
    operation_of = operation_of,
    things = things.of(read),
    is_log = not (transcript.played or transcript.record.fault_mode),
    now = clock_of(transcript, read),
  }
end
