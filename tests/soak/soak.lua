-- The soak: tevl tests/soak/soak.lua [EPISODES]
--
-- Runs the positive suite in three dialects, plain and then streamed, against a server that spoils a fifth of its
-- replies, while tevl is killed and resumed again and again. Every episode must end up recorded once, with the verdict
-- of an undisturbed run, and memory must stay flat.

local fs = require "tevl.base.fs"
package.path = fs.home "tests/?.lua;" .. package.path

local cli = require "support.cli"
local jsonl = require "tevl.base.jsonl"
local mishaps = require "soak.mishaps"
local replay = require "support.replay"
local server = require "support.server"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"
local wire = require "support.wire"

local EPISODES = math.tointeger(tonumber(... or 20000)) or error("usage: tevl tests/soak/soak.lua [EPISODES]", 0)
local SPOILED = 0.2
local KILLS, MOST_RESUMES = 12, 10
local SIGINT, SIGKILL = 2, 9

-- The kills fall in the first half of a run, so that one process lives long enough to show its memory.
local SHARE_WITH_KILLS = 0.5
local MOST_GROWTH = 1.1

local random = require("tevl.base.random").new "soak"
local names = tables.keys(mishaps)
local answer = replay.learn { "positive" }
local traffic = { requests = 0, spoiled = 0, by_mishap = {}, emptied = {}, calm = true }

local function choose_mishap(place)
  local name = not traffic.calm and random() < SPOILED and names[random(#names)]
  if name == "empty" then
    -- A reply that stays empty is rightly scored as the model's, so no place gets two.
    name, traffic.emptied[place] = not traffic.emptied[place] and name or "408", true
  end
  return name
end

local endpoint <close> = server.start(function(request, response)
  local turn, place = answer(request)
  local name = choose_mishap(place)
  turn = turn or { text = "This conversation never took place.", calls = {} }
  traffic.requests = traffic.requests + 1
  if not name then
    return wire.respond(request, response, turn)
  end
  traffic.spoiled, traffic.by_mishap[name] = traffic.spoiled + 1, true
  mishaps[name](request, response, turn)
end)
endpoint.requests = nil

local function folder()
  local cwd, lines = cli.tempdir(), { "models:" }
  for _, api in ipairs(wire.APIS) do
    lines[#lines + 1] = ("  %s: { base_url: '%s', api: %s }"):format(api, endpoint.url, api)
  end
  cli.write(cwd .. "/tevl.yaml", table.concat(lines, "\n"))
  return cwd
end

local function undisturbed()
  local run = cli.run({ "positive", "--model", "chat", "--no-analyze" }, { cwd = folder() })
  assert(run.code == 0, run.err)
  local expected = {}
  for _, record in ipairs(cli.records(run.cwd .. "/results")) do
    expected[record.case_id] = replay.verdict(record)
  end
  return expected, traffic.requests
end

local function resident_kb(pid)
  local file <close> = io.open(("/proc/%d/status"):format(pid))
  return file and tonumber((file:read "a" or ""):match "VmRSS:%s*(%d+)")
end

-- One process's life, which a signal ends after `requests` requests. Gives its result and samples of its memory.
local function live(args, cwd, requests, signal)
  local child, samples, stop_at = cli.start(args, { cwd = cwd }), {}, traffic.requests + requests
  local seen = traffic.requests
  local _ <close> = task.spawn(function()
    while traffic.requests < stop_at do
      -- Only while episodes run: the closing summary reads every record back.
      samples[#samples + 1] = traffic.requests > seen and resident_kb(child.pid) or nil
      seen = traffic.requests
      task.sleep(0.01)
    end
    child:kill(signal)
  end)
  return child.finish(), samples
end

local problems = {}

local function check(holds, format, ...)
  problems[#problems + 1] = not holds and format:format(...) or nil
end

local function peak(samples, from, to)
  local highest = 0
  for index = math.floor(#samples * from) + 1, math.ceil(#samples * to) do
    highest = math.max(highest, samples[index])
  end
  return highest
end

local function check_file(path, expected, tally)
  local finished = {}
  jsonl.each(path, function(record)
    local id = record.case_id
    check(not finished[id], "%s: %s has a line after it finished", path, id)
    if record.status == "error" then
      tally.errors = tally.errors + 1
    else
      finished[id], tally.finished = true, tally.finished + 1
      check(
        replay.verdict(record) == expected[id],
        "%s: %s is %s, not %s",
        path,
        id,
        replay.verdict(record),
        expected[id]
      )
    end
  end, function(number, problem)
    check(false, "%s:%d: %s", path, number, problem)
  end)
  check(#tables.keys(finished) == #tables.keys(expected), "%s: some cases never finished", path)
end

local function soak(name, options, expected, requests_a_run)
  local cases, cwd = #tables.keys(expected), folder()
  local runs = math.ceil(EPISODES / 2 / #wire.APIS / cases)
  local args = {
    "positive",
    "--model",
    table.concat(wire.APIS, ","),
    "--runs",
    tostring(runs),
    "--retries",
    "2",
    "--no-analyze",
    table.unpack(options),
  }
  local mean_life = runs * #wire.APIS * requests_a_run * SHARE_WITH_KILLS / KILLS
  for kill = 1, KILLS do
    local signal = kill % 3 == 0 and SIGINT or SIGKILL
    local run = live(args, cwd, mean_life * (0.5 + random()), signal)
    check(
      run.code == 128 + signal or run.code == 0 or run.code == 3,
      "signal %d gave exit %d: %s",
      signal,
      run.code,
      run.err
    )
    args[#args + 1] = kill == 1 and "--resume" or nil
  end
  local run, samples = live(args, cwd, math.huge)
  local resumes = 1
  while run.code == 3 and resumes < MOST_RESUMES do
    run, resumes = live(args, cwd, math.huge), resumes + 1
  end
  check(run.code == 0, "%s: the last resume exited with %d: %s", name, run.code, run.err:sub(-500))

  local tally, planned = { finished = 0, errors = 0 }, runs * #wire.APIS * cases
  for _, path in ipairs(fs.walk(cwd .. "/results")) do
    if path:find "%.jsonl$" then
      check_file(path, expected, tally)
    end
  end
  check(tally.finished == planned, "%s: %d episodes finished, of %d", name, tally.finished, planned)
  local early, late = peak(samples, 0, 0.4), peak(samples, 0.4, 1)
  check(late > 0 and late <= early * MOST_GROWTH, "%s: memory went from %d kB to %d kB", name, early, late)
  print(
    ("%-8s %d of %d episodes; %d kills; %d errors run again; peak memory %.1f MB early, %.1f MB late"):format(
      name,
      tally.finished,
      planned,
      KILLS,
      tally.errors,
      early / 1024,
      late / 1024
    )
  )
end

local began = task.now()
local expected, requests_a_run = undisturbed()
traffic.calm, traffic.requests = false, 0
soak("plain", {}, expected, requests_a_run)
soak("streamed", { "--stream" }, expected, requests_a_run)
print(
  ("%d requests, %d spoiled in %d of %d ways; %.0f s"):format(
    traffic.requests,
    traffic.spoiled,
    #tables.keys(traffic.by_mishap),
    #names,
    task.now() - began
  )
)

if #problems > 0 then
  io.stderr:write(table.concat(problems, "\n", 1, math.min(#problems, 10)), ("\n%d problems\n"):format(#problems))
  os.exit(1)
end
cli.clean_up()
print "Every episode is recorded once, with the verdict of an undisturbed run."
