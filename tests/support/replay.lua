-- A model for a loopback server: it says what a scripted model said at the same point of the same conversation.

local cli = require "support.cli"
local json = require "tevl.base.json"
local tables = require "tevl.base.tables"
local wire = require "support.wire"

local replay = {}

local function key_of(messages, count)
  local parts = {}
  for index = 1, count do
    local message = messages[index]
    parts[#parts + 1] = message.role ~= "assistant" and message.content or nil
    for _, call in ipairs(message.tool_calls or {}) do
      parts[#parts + 1] = call["function"].name
    end
  end
  return table.concat(parts, "\n")
end

local function turn_of(message)
  local calls = tables.map(message.tool_calls or {}, function(call)
    return { name = call["function"].name, args = call["function"].arguments }
  end)
  return { text = message.content, calls = calls }
end

---Runs `tevl ARGS` on sim/hasty, which gets some cases right and some wrong. The function returned gives the turn that
---answers a request and its place in the conversation, or nil for a conversation that never took place.
function replay.learn(args)
  local run = cli.run { "--model", "sim/hasty", "--no-analyze", "-j", "1", table.unpack(args) }
  assert(run.code == 0, run.err)
  local turns = {}
  for _, record in ipairs(cli.records(run.cwd .. "/results")) do
    for index, message in ipairs(record.conversation) do
      local key = key_of(record.conversation, index - 1)
      turns[key] = turns[key] or (message.role == "assistant" and turn_of(message) or nil)
    end
  end
  return function(request)
    local messages = wire.messages(request)
    local key = key_of(messages, #messages)
    return turns[key], key
  end
end

---All that a record says of the model, and nothing that it says of the wire.
function replay.verdict(record)
  local fields =
    { "status", "passed", "errors", "verdict", "behavior_pass", "outcome_pass", "tool_calls", "text_reply" }
  return json.encode(tables.map(fields, function(field)
    return { record[field] }
  end))
end

return replay
