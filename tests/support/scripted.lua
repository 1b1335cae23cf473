-- A small suite and a model on loopback that can solve it, for testing what surrounds an episode.
local cli = require "support.cli"
local server = require "support.server"
local wire = require "support.wire"

local scripted = {}

-- A folder that holds `count` cases, each of which asks for one todo.
function scripted.workspace(count)
  local lines, cwd = { "cases:" }, cli.tempdir()
  for index = 1, count do
    lines[#lines + 1] = ([[
  - id: todo-%d
    section: part%d
    say: "Add a todo: errand %d"
    expect: { created: { todos: { content: errand } } }
    solution: [{ create_todo: { content: errand } }]
]]):format(index, index % 3, index)
  end
  cli.write(cwd .. "/cases.yaml", table.concat(lines, "\n"))
  return cwd
end

function scripted.solve(request, response, usage)
  local messages = request.json.messages
  local call = { name = "create_todo", args = { content = "errand" } }
  local reply = messages[#messages].role == "tool" and { text = "Added." } or { calls = { call } }
  reply.usage = usage
  wire.respond(request, response, reply)
end

function scripted.serve(handler)
  return server.start(handler or scripted.solve)
end

function scripted.command(served, ...)
  return { "positive", "--cases", "cases.yaml", "--model", "m", "--base-url", served.url, "--no-analyze", ... }
end

return scripted
