-- Runs one episode of the real binary against a loopback model whose turns are written out.
local cli = require "support.cli"
local server = require "support.server"
local tables = require "tevl.base.tables"
local text = require "tevl.base.text"
local wire = require "support.wire"

local played = {}

--- A turn is a reply, or {tool, arguments}. The last turn repeats.
function played.model(turns)
  return function(request, response)
    local taken = #tables.filter(request.json.messages, function(message)
      return message.role == "assistant"
    end)
    local turn = turns[math.min(taken + 1, #turns)]
    local calls = type(turn) == "table" and { { name = turn[1], args = turn[2] or {} } }
    wire.respond(request, response, calls and { calls = calls } or { text = turn })
  end
end

--- `command` is split at spaces, and SHOP stands for that domain. Gives the record that is no control, and the run.
function played.episode(command, turns)
  local model <close> = server.start(played.model(turns))
  local args = text.split(command .. " --model m --no-analyze --base-url " .. model.url, " ")
  local run = cli.run(tables.map(args, function(word)
    return word == "SHOP" and "--domain=" .. cli.root .. "/suites/examples/shop" or word
  end))
  assert(run.code <= 1, run.err)
  return tables.find(cli.records(run.cwd .. "/results"), function(record)
    return record.fault_mode ~= "normal"
  end),
    run
end

return played
