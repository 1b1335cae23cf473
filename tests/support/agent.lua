-- What an agent written in Lua needs to take part in an episode. It runs in a tevl process of its own.
local http = require "tevl.base.http"
local json = require "tevl.base.json"

local agent = { url = os.getenv "TEVL_TOOLS_URL" }

-- `arguments` is a table, or the body as it is.
function agent.call(name, arguments)
  local body = type(arguments) == "string" and arguments or json.encode(arguments or {})
  local reply = assert(http.request { url = agent.url .. "/" .. name, body = body })
  assert(reply.status == 200, reply.body)
  return reply.body
end

function agent.say(text)
  print(json.encode { role = "assistant", content = text })
end

function agent.run(answer)
  for line in io.lines() do
    agent.say(answer(json.decode(line).content))
  end
end

-- Makes the moves that a model made in stored records, going by what it is told and shown.
function agent.replay(folder)
  local moves = {}
  for _, record in ipairs(require("support.cli").records(folder)) do
    local node = moves
    for _, message in ipairs(record.conversation) do
      if message.role == "assistant" then
        node[1] = message
      else
        node[message.content] = node[message.content] or {}
        node = node[message.content]
      end
    end
  end
  local node = moves[os.getenv "TEVL_PROMPT"]
  agent.run(function(message)
    node = node[message]
    while node[1].tool_calls do
      for _, call in ipairs(node[1].tool_calls) do
        node = node[agent.call(call["function"].name, call["function"].arguments)]
      end
    end
    return node[1].content
  end)
end

-- The command of an agent with this source, in which `agent` is this module.
function agent.command(source)
  local cli = require "support.cli"
  local opening = ("package.path = %q .. package.path local agent = require 'support.agent' "):format(
    cli.root .. "/tests/?.lua;"
  )
  return ("'%s' %s"):format(cli.binary, cli.write(cli.tempdir() .. "/agent.lua", opening .. source))
end

return agent
