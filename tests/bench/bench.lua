-- Measures tevl beside bare libcurl and its peers: tevl tests/bench/bench.lua [SCALE] [PART ...]
-- A SCALE below 1 shrinks every job, to see that the parts run.
local jobs = require "jobs"
local rig = require "rig"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"

local words = { ... }
local SCALE = tonumber(words[1] or "") and tonumber(table.remove(words, 1)) or 1

local function scaled(size, step)
  return math.ceil(size * SCALE / (step or 1)) * (step or 1)
end

local EPISODES, REPEATS = scaled(2100, rig.CASES), scaled(5)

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
  return stream and "streamed" or "whole"
end

local function say_cpu(name, figures, floor, episodes)
  local each = 1000 * figures.cpu / (episodes * rig.TURNS)
  say("  %-16s %7.3f ms %7.1fx  %4.0f MB", name, each, figures.cpu / floor.cpu, figures.megabytes)
end

local parts = {}

function parts.cpu()
  local server <close> = rig.serve(0)
  for _, stream in ipairs { false, true } do
    for _, times in ipairs { 1, 10 } do
      local episodes, repeats = times * EPISODES, times == 1 and REPEATS or 1
      local floor, ours = side_by_side({ rig.floor, rig.tevl }, "cpu", repeats, server, episodes, 64, stream)
      say("CPU a request of %d bytes, %d episodes, 64 in flight, %s", rig.request_bytes, episodes, mode(stream))
      say_cpu("floor", floor, floor, episodes)
      say_cpu("tevl", ours, floor, episodes)
    end
  end
end

-- What a reply's length adds: the difference between streams that think for a while and streams that do not.
function parts.tokens()
  local tokens, episodes = 200, scaled(420, rig.CASES)
  local short <close> = rig.serve(0)
  local long <close> = rig.serve(0, tokens)
  local function with(server)
    return function()
      return rig.tevl(server, episodes, 64, true)
    end
  end
  local without, thinking = side_by_side({ with(short), with(long) }, "cpu", REPEATS)
  say("CPU a streamed token: %.2f us", 1e6 * (thinking.cpu - without.cpu) / (episodes * rig.TURNS * tokens))
end

function parts.wall()
  local server <close> = rig.serve(200)
  for _, job in ipairs { { 1, 512, false }, { 1, 512, true }, { 2, 2000, false } } do
    local episodes, in_flight, stream = job[1] * EPISODES, job[2], job[3]
    local floor, ours = side_by_side({ rig.floor, rig.tevl }, "wall", 1, server, episodes, in_flight, stream)
    say("Wall time, %d episodes, %d in flight, 200 ms replies, %s", episodes, in_flight, mode(stream))
    say("  floor   %6.2f s           %4.0f MB", floor.wall, floor.megabytes)
    say("  tevl    %6.2f s  %6.2fx  %4.0f MB", ours.wall, ours.wall / floor.wall, ours.megabytes)
    say("  tevl reports %.0f ms a request", ours.latency_ms)
  end
end

function parts.start()
  local names = { "floor", "basic", "hallucination", "positive", "sweep" }
  local clients = tables.map(names, function(name)
    return function()
      return { seconds = rig.first_request(name) }
    end
  end)
  say "From the start of the process to its first request"
  for index, run in ipairs { side_by_side(clients, "seconds", scaled(11)) } do
    say("  %-13s %5.1f ms", names[index], 1000 * run.seconds)
  end
end

function parts.agent()
  local server <close> = rig.serve(0)
  for _, calls in ipairs { scaled(100, 2), scaled(1000, 2) } do
    local times = side_by_side({ rig.agent_calls }, "plain", scaled(3), server, calls)
    say("Wall time that --agent adds to each of %d tool calls", 2 * calls)
    say("  bare HTTP      %6.3f ms", 1000 * times.floor)
    say("  TEVL_TOOLS_URL %6.3f ms", 1000 * (times.plain - times.direct))
    say("  TEVL_MCP_URL   %6.3f ms", 1000 * (times.mcp - times.direct))
  end
  local idle = rig.episodes(rig.CASES, "--model=sim/idle")
  local shell = rig.episodes(rig.CASES, [[--agent=read m; echo '{"role":"assistant","content":"No."}']])
  say("  and to an episode, with a shell as the agent: %.1f ms", 1000 * (shell.wall - idle.wall) / rig.CASES)
end

-- A part that runs each job at its usual size and at ten times that.
local function growth(...)
  local rows = { ... }
  return function()
    for _, row in ipairs(rows) do
      local title, job, size = row[1], row[2], scaled(row[3])
      local usual, large = job(size), job(10 * size)
      say("%s: ten times the size takes %.1fx the CPU", title, large.cpu / usual.cpu)
      say("  %8d %6.2f s %4.0f MB  %s", size, usual.cpu, usual.megabytes, usual.note or "")
      say("  %8d %6.2f s %4.0f MB  %s", 10 * size, large.cpu, large.megabytes, large.note or "")
    end
  end
end

parts.tools = growth { "Planning a sweep, by tools and cases", jobs.tools, 200 }
parts.results = growth { "Twelve episodes, by bytes of a result", jobs.results, 100000 }
parts.calls = growth { "An episode, by calls", jobs.calls, 96 }
parts.replies = growth(
  { "An episode, by bytes of a reply that is read", jobs.reply, 6000 },
  { "An episode, by bytes of a reply too long to read", jobs.reply, 400000 }
)
parts.history = growth { "A run of one case, by records stored beside it", jobs.history, 5000 }
parts.audit = growth { "audit, by conversations", jobs.audit, 1000 }
parts.records = growth(
  { "lua-cjson alone, by records", jobs.decoding, 1000 },
  { "report, by records", jobs.reading "report", 1000 },
  { "report --html, by records", jobs.reading("report", "--html"), 1000 },
  { "rescore, by records", jobs.reading "rescore", 1000 },
  { "verify, by records", jobs.reading "verify", 1000 }
)

function parts.peers()
  local server <close> = rig.serve(0)
  local names, clients = { "floor", "tevl", "Python SDK loop", "Inspect AI" }, { rig.floor, rig.tevl }
  clients[3], clients[4] = rig.python "sdk_loop.py", rig.python "inspect_task.py"
  local runs = { side_by_side(clients, "cpu", 1, server, EPISODES, 64, false) }
  say("CPU a request beside peers, %d episodes, 64 in flight, whole", EPISODES)
  for index, figures in ipairs(runs) do
    say_cpu(names[index], figures, runs[1], EPISODES)
  end
end

local OWN_PARTS = "cpu tokens wall start agent tools results calls replies history audit records"

local _ <close> = task.defer(rig.clean_up)
for name in (words[1] and table.concat(words, " ") or OWN_PARTS):gmatch "%S+" do
  assert(parts[name], "no part is called " .. name)()
end
