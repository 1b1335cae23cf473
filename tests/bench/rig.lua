-- What the benchmarks stand on: a scripted server, a workload, and the clients to measure against it.
local fs = require "tevl.base.fs"
local http = require "tevl.base.http"
local json = require "tevl.base.json"
local process = require "tevl.base.process"
local tables = require "tevl.base.tables"

package.path = fs.home "tests/?.lua;" .. package.path
local cli = require "support.cli"
local recorder = require "support.server"

local rig = { TURNS = 4, CASES = 70, clean_up = cli.clean_up }

local function built(name)
  return fs.home(".build/bench/" .. name)
end

function rig.serve(delay_ms, extra_tokens)
  require("tevl.core").system.allow_open_files(8192)
  local server = assert(process.spawn { built "server", tostring(delay_ms), tostring(extra_tokens or 0) })
  server.url = ("http://127.0.0.1:%s/v1"):format(server:read_line())
  return server
end

function rig.measure(command, cwd)
  local words = table.move(command, 1, #command, 2, { built "measure", stderr = "pipe", cwd = cwd or cli.tempdir() })
  words.env = { PATH = os.getenv "PATH", HOME = words.cwd }
  local child <close> = assert(process.spawn(words))
  local figures, complaints = child:read_all()
  local status, wall, cpu, peak = figures:match "(%S+) (%S+) (%S+) (%S+)"
  assert(status == "0", ("%s failed:\n%s"):format(command[1], complaints))
  return { wall = tonumber(wall), cpu = tonumber(cpu), megabytes = tonumber(peak) / 1024 }
end

-- Cases of one round, which the server's three calls and its answer pass, so that all the scoring is done.
local function write_cases()
  local lines = { "cases:" }
  for index = 1, rig.CASES do
    lines[#lines + 1] = ([[
  - id: bench-%02d
    section: direct
    operation: direct
    context: simple
    turns: single
    world:
      schedules: [{content: Call the bank, time: "16:00"}, {content: Errand %d, time: "18:30"}]
    say: Remind me in half an hour to water the plants.
    expect:
      created: {schedules: [{content: {about: plants}, time: "15:00"}]}
    solution: [{create_schedule: {content: Water the plants, delay_minutes: 30}}]
    reply: I will remind you at 15:00.]]):format(index, index)
  end
  return cli.write(cli.tempdir() .. "/cases.yaml", table.concat(lines, "\n"))
end
local cases = write_cases()
rig.cases = cases

local function tevl_command(url, stream, ...)
  local command = { cli.binary, "positive", "--model", "bench", "--base-url", url, "--no-analyze", ... }
  command[#command + 1] = stream and "--stream" or nil
  return command
end

function rig.tevl(server, episodes, in_flight, stream)
  local cwd, runs = cli.tempdir(), tostring(episodes // rig.CASES)
  local command = tevl_command(server.url, stream, "--cases", cases, "--runs", runs, "-j", tostring(in_flight))
  local figures, passed, latency = rig.measure(command, cwd), 0, 0
  for _, path in ipairs(fs.walk(cwd)) do
    require("tevl.base.jsonl").each(path, function(record)
      passed, latency =
        passed + (record.passed == true and record.turns == rig.TURNS and 1 or 0), latency + record.latency_ms
    end)
    os.remove(path)
  end
  assert(passed == episodes, ("only %d of %d episodes passed"):format(passed, episodes))
  figures.latency_ms = latency / episodes / rig.TURNS
  return figures
end

-- The median seconds of a tool call, by each way of making it, as an agent sees them.
function rig.agent_calls(server, calls)
  local cwd, script = cli.tempdir(), fs.home "tests/bench/agent.lua"
  local agent = ("'%s' '%s' -- %s %d"):format(cli.binary, script, server.url, calls)
  local turns = tostring(2 * calls + 1)
  rig.measure(
    { cli.binary, "positive", "--cases", cases, "--only=bench-01", "--max-turns", turns, "--agent", agent },
    cwd
  )
  local record = cli.records(cwd)[1]
  assert(#record.steps == 2 * calls)
  return json.decode(record.text_reply)
end

-- Episodes one after another, played by whoever `option` names.
function rig.episodes(count, option)
  local runs = tostring(count // rig.CASES)
  return rig.measure { cli.binary, "positive", "--cases", cases, "--runs", runs, "-j1", "--no-analyze", option }
end

-- The other clients send what tevl sends, so one of its episodes is recorded on its way to the server.
local function bodies_file(server, stream)
  local relay <close> = recorder.start(function(request, response)
    local reply = assert(http.request { url = server.url, body = request.body })
    response:send(200, { ["Content-Type"] = reply.headers["content-type"] }, reply.body)
  end)
  rig.measure(tevl_command(relay.url, stream, "--cases", cases, "--only", "bench-01"))
  local bodies = tables.map(relay.requests, function(request)
    return request.body
  end)
  assert(#bodies == rig.TURNS and json.decode(bodies[1]))
  rig.request_bytes = #table.concat(bodies) // rig.TURNS
  return cli.write(cli.tempdir() .. "/bodies", table.concat(bodies, "\n"))
end

function rig.floor(server, episodes, in_flight, stream)
  local url, bodies = server.url .. "/chat/completions", bodies_file(server, stream)
  return rig.measure { built "floor", url, tostring(episodes), tostring(in_flight), bodies }
end

---The client that a Python script in this folder is.
function rig.python(name)
  local python, script = fs.home ".build/peers/bin/python", fs.home("tests/bench/" .. name)
  return function(server, episodes, in_flight, stream)
    local bodies = bodies_file(server, stream)
    return rig.measure { python, script, server.url, tostring(episodes), tostring(in_flight), bodies }
  end
end

-- Seconds from the exec of a built-in suite, or of the floor, to the arrival of its first request. A shell waits to
-- become the program, so that forking this process is not timed; and the socket blocks, so that no polling is.
function rig.first_request(suite)
  local now, cwd = require("tevl.base.task").now, cli.tempdir()
  local listener = assert(require("socket").bind("127.0.0.1", 0))
  local url = ("http://127.0.0.1:%d/v1"):format((select(2, listener:getsockname())))
  local command = suite == "floor" and { built "floor", url, "1", "1", cli.write(cwd .. "/bodies", "{}") }
    or { cli.binary, suite, "--model", "bench", "--base-url", url, "--no-analyze" }
  local shell = { "sh", "-c", 'echo ready && read go && exec "$@"', "sh", cwd = cwd, env = { PATH = os.getenv "PATH" } }
  local child <close> = assert(process.spawn(table.move(command, 1, #command, #shell + 1, shell)))
  assert(child:read_line() == "ready")
  listener:settimeout(30)
  local began = now()
  child:write "go\n"
  local connection = assert(listener:accept())
  local line = connection:receive "*l"
  local seconds = now() - began
  child:close()
  connection:close()
  listener:close()
  assert(line and line:find "^POST ", suite .. " sent no request")
  return seconds
end

-- stylua: ignore
local FAREWELL = {
  { "Have", "Enjoy", "Wishing you", "Here's to", "Hope you have", "Go have", "Do enjoy", "Cheers to" },
  { "a really", "a truly", "a very", "a super", "a thoroughly", "a wonderfully", "a pleasantly", "a most" },
  { "calm", "sunny", "lovely", "restful", "cheerful", "productive", "smooth", "cosy" },
  { "day,", "week,", "break,", "stroll,", "lunch,", "commute,", "outing,", "rest," },
  { "Sam", "Alex", "Robin", "Kim", "Noor", "Jo", "Lee", "Pat" },
  { "Ito!", "Diaz!", "Khan!", "Chen!", "Roy!", "Berg!", "Okafor!", "Silva!" },
}

-- One of 262,144 sentences that change no verdict.
local function farewell(number)
  local words = {}
  for place, choices in ipairs(FAREWELL) do
    words[place], number = choices[number % #choices + 1], number // #choices
  end
  return table.concat(words, " ")
end

-- A copy whose replies each end in the next farewell, in every field that holds them.
local function reworded(record, next_farewell)
  local copy, position = tables.copy(record), 0
  for _, round in ipairs(copy.rounds) do
    local last = round.said[#round.said]
    if last then
      repeat
        position = position + 1
      until copy.conversation[position].content == last.text
      last.text = last.text .. " " .. next_farewell()
      round.reply, copy.conversation[position].content = last.text, last.text
    end
  end
  copy.round1_reply, copy.round2_reply = copy.rounds[#copy.rounds - 1].reply, copy.rounds[#copy.rounds].reply
  copy.text_reply = copy.round2_reply
  return copy
end

local RUN_SIZE = 100
local folders, sampled = {}, nil

-- A folder with this many records of the sweep on the scripted models, as copies of one run under new ids. As with a
-- real model, no two replies are the same, so nothing is gained by remembering one. With `rescored`, their scores
-- follow from the new words, as `verify` requires.
function rig.records(count, rescored)
  local key = rescored and -count or count
  if folders[key] then
    return folders[key]
  end
  sampled = sampled or cli.records(cli.run({ "sweep", "--no-analyze", "--sample", tostring(RUN_SIZE) }).cwd)
  local folder, replies = cli.tempdir(), 0
  local function next_farewell()
    replies = replies + 1
    return farewell(replies)
  end
  for copy = 1, math.ceil(count / #sampled) do
    local writers = {}
    for _, record in ipairs(sampled) do
      local path = ("%s/%s_%d.jsonl"):format(folder, record.label:gsub("/", "_"), copy)
      writers[path] = writers[path] or assert(require("tevl.base.jsonl").create(path))
      local batch = tables.merge(record.batch, { id = record.batch.id .. copy })
      local own = { run_id = record.run_id .. copy, batch = batch }
      local made = tables.merge(reworded(record, next_farewell), own)
      assert(writers[path]:write(tables.merge(made, rescored and require("tevl.score").rescore.scores(made) or {})))
    end
    for _, writer in pairs(writers) do
      writer:close()
    end
  end
  folders[key] = folder
  return folder
end

return rig
