-- Measures tevl beside bare libcurl and a Python SDK loop: tevl tests/bench/bench.lua [PART ...]
local core = require "tevl.core"
local fs = require "tevl.base.fs"
local rig = require "rig"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"

local EPISODES, REPEATS = 2100, 11

local function say(format, ...)
  print(format:format(...))
  io.stdout:flush()
end

local function median(samples, field)
  table.sort(samples, function(a, b)
    return a[field] < b[field]
  end)
  return samples[(#samples + 1) // 2]
end

local function summarised(server, episodes, in_flight, stream)
  return rig.tevl(server, episodes, in_flight, stream, true)
end

-- The clients take turns, so that a change in the machine's load falls on all. Gives each one's median run.
local function side_by_side(clients, field, repeats, ...)
  local samples = {}
  for _ = 1, repeats do
    for index, client in ipairs(clients) do
      samples[index] = samples[index] or {}
      table.insert(samples[index], client(...))
    end
  end
  return table.unpack(tables.map(samples, function(runs)
    return median(runs, field)
  end))
end

local function mode(stream)
  return stream and "streamed" or "plain"
end

local parts = {}

function parts.cpu()
  local server <close> = rig.serve(0)
  for _, stream in ipairs { false, true } do
    local clients = { rig.floor, rig.tevl, summarised }
    local floor, ours, whole = side_by_side(clients, "cpu", REPEATS, server, EPISODES, 64, stream)
    local each = 1000 / (EPISODES * rig.TURNS)
    say("CPU a request of %d bytes, 64 in flight, %s", rig.request_bytes, mode(stream))
    say("  floor   %6.3f ms          %4.0f MB", floor.cpu * each, floor.megabytes)
    say("  tevl    %6.3f ms %6.2fx  %4.0f MB", ours.cpu * each, ours.cpu / floor.cpu, ours.megabytes)
    say(
      "          %6.3f ms %6.2fx  %4.0f MB with its summary",
      whole.cpu * each,
      whole.cpu / floor.cpu,
      whole.megabytes
    )
  end
end

-- What a reply's length adds: the difference between streams that think for a while and streams that do not.
function parts.tokens()
  local tokens, episodes = 200, EPISODES // 5
  local short <close> = rig.serve(0)
  local long <close> = rig.serve(0, tokens)
  local function extra(client)
    local function with(server)
      return function()
        return client(server, episodes, 64, true)
      end
    end
    local without, thinking = side_by_side({ with(short), with(long) }, "cpu", REPEATS)
    return 1e6 * (thinking.cpu - without.cpu) / (episodes * rig.TURNS * tokens)
  end
  say("CPU a streamed token: floor %.2f us, tevl %.2f us", extra(rig.floor), extra(rig.tevl))
end

function parts.wall()
  local server <close> = rig.serve(200)
  for _, stream in ipairs { false, true } do
    local floor, ours = side_by_side({ rig.floor, rig.tevl }, "wall", 3, server, EPISODES, 512, stream)
    say("Wall time, 512 in flight, 200 ms replies, %s", mode(stream))
    say("  floor   %6.2f s           %4.0f MB", floor.wall, floor.megabytes)
    say("  tevl    %6.2f s  %6.2fx  %4.0f MB", ours.wall, ours.wall / floor.wall, ours.megabytes)
    say("  tevl reports %.0f ms a request", ours.latency_ms)
  end
end

function parts.python()
  for _, setting in ipairs { { 0, 64, "cpu" }, { 200, 512, "wall" } } do
    local delay, in_flight, field = table.unpack(setting)
    local server <close> = rig.serve(delay)
    for _, stream in ipairs { false, true } do
      local floor, python =
        rig.floor(server, EPISODES, in_flight, stream), rig.python(server, EPISODES, in_flight, stream)
      local line = "Python SDK loop, %d in flight, %s: %s %.1f s, %.1fx the floor, %.0f MB"
      say(line, in_flight, mode(stream), field, python[field], python[field] / floor[field], python.megabytes)
    end
  end
end

function parts.scale()
  for _, setting in ipairs { { 0, 64, 10 }, { 200, 512, 10 }, { 200, 2000, 2 } } do
    local delay, in_flight, times = table.unpack(setting)
    local server <close> = rig.serve(delay)
    local ours = rig.tevl(server, times * EPISODES, in_flight, false)
    say("%d episodes, %d in flight: %.1f s, %.0f MB", times * EPISODES, in_flight, ours.wall, ours.megabytes)
  end
  local server <close> = rig.serve(0)
  local whole = summarised(server, 10 * EPISODES, 64, false)
  say("%d episodes, 64 in flight, with the summary: %.0f MB", 10 * EPISODES, whole.megabytes)
end

function parts.start()
  local names = { "floor", "basic", "hallucination", "positive", "sweep" }
  local clients = tables.map(names, function(name)
    return function()
      return { seconds = rig.first_request(name) }
    end
  end)
  say "From the start of the process to its first request"
  for index, run in ipairs { side_by_side(clients, "seconds", 21) } do
    say("  %-13s %5.1f ms", names[index], 1000 * run.seconds)
  end
end

function parts.agent()
  local server <close> = rig.serve(0)
  local times = side_by_side({ rig.agent_calls }, "plain", REPEATS, server, 1000)
  say("Wall time that --agent adds to a tool call; a bare HTTP exchange takes %.3f ms", 1000 * times.floor)
  say("  TEVL_TOOLS_URL %6.3f ms", 1000 * (times.plain - times.direct))
  say("  TEVL_MCP_URL   %6.3f ms", 1000 * (times.mcp - times.direct))
  local episodes = 3 * rig.CASES
  local idle = rig.episodes(episodes, "--model=sim/idle")
  local shell = rig.episodes(episodes, [[--agent=read m; echo '{"role":"assistant","content":"No."}']])
  say("  and to an episode, with a shell as the agent: %.1f ms", 1000 * (shell.wall - idle.wall) / episodes)
end

function parts.records()
  local folder, count = rig.records(100000)
  local files = fs.walk(folder)
  local decode_lines = { core.binary, fs.home "tests/bench/decode_lines.lua", "--" }
  local floor = rig.measure(table.move(files, 1, #files, #decode_lines + 1, decode_lines))
  say("CPU for %d sweep records", count)
  say("  floor          %6.1f s          %4.0f MB", floor.cpu, floor.megabytes)
  for _, words in ipairs { { "report" }, { "report", "--html" }, { "rescore" }, { "verify" } } do
    local ours = rig.measure { core.binary, words[1], folder, words[2] }
    say("  %-14s %6.1f s %6.2fx  %4.0f MB", table.concat(words, " "), ours.cpu, ours.cpu / floor.cpu, ours.megabytes)
  end
end

function parts.history()
  local function one_case(folder)
    return function()
      return rig.measure { core.binary, "positive", "--model=sim/careful", "--only=direct-01", "--out", folder() }
    end
  end
  for _, history in ipairs { { "positive", 50000 }, { "sweep", 50000 }, { "sweep", 500000 } } do
    local folder = rig.history(table.unpack(history))
    local clients = { one_case(rig.empty_folder), one_case(function()
      return folder
    end) }
    local empty, full = side_by_side(clients, "cpu", 5)
    local line = "CPU for one case beside %d records of %s: %.2f s, %.1fx an empty folder"
    say(line, history[2], history[1], full.cpu, full.cpu / empty.cpu)
  end
end

local _ <close> = task.defer(rig.clean_up)
for _, name in
  ipairs(... and { ... } or { "cpu", "tokens", "wall", "scale", "start", "agent", "records", "history", "python" })
do
  assert(parts[name], "no part is called " .. name)()
end
