local cli = require "support.cli"
local fs = require "tevl.base.fs"
local scripted = require "support.scripted"
local task = require "tevl.base.task"

local CASES = 6

-- Answers `allowed` requests, then holds the next one and says so.
local function stalling(allowed)
  local state = { allowed = allowed, stalled = task.signal() }
  local served = scripted.serve(function(request, response)
    state.allowed = state.allowed - 1
    if state.allowed < 0 then
      state.stalled:notify()
      task.sleep(600)
    end
    scripted.solve(request, response)
  end)
  return served, state
end

local function stopped_by(signal, allowed, ...)
  local served, state = stalling(allowed)
  local child = cli.start(scripted.command(served, "-j1", ...), { cwd = scripted.workspace(CASES) })
  assert(state.stalled:wait(60))
  child:kill(signal)
  local result = child.finish()
  state.allowed, served.requests = math.huge, {}
  return served, result
end

local function assert_whole(cwd, runs)
  local seen, count = {}, 0
  for _, record in ipairs(cli.records(cwd .. "/results")) do
    if record.status == "ok" then
      assert.is_nil(seen[record.run_id .. record.case_id])
      seen[record.run_id .. record.case_id], count = true, count + 1
    end
  end
  assert.same({ runs * CASES, runs }, { count, #fs.walk(cwd .. "/results") })
  assert.equal(0, cli.run({ "verify" }, { cwd = cwd }).code)
end

describe("--resume", function()
  it("finishes after Ctrl-C, which says how", function()
    local served <close>, stopped = stopped_by("int", 4, "--runs", "2")
    assert.equal(130, stopped.code)
    assert.matches("tevl positive .* %-%-runs 2 %-%-resume\n", stopped.err)
    assert.equal(2, #cli.records(stopped.cwd .. "/results"))
    assert.equal(0, cli.run(scripted.command(served, "--runs", "2", "--resume"), { cwd = stopped.cwd }).code)
    assert.equal(2 * (2 * CASES - 2), #served.requests)
    assert_whole(stopped.cwd, 2)
  end)

  it("finishes after kill -9, and drops a torn line", function()
    local served <close>, stopped = stopped_by("kill", 4)
    local path = fs.walk(stopped.cwd .. "/results")[1]
    cli.write(path, fs.read(path):sub(1, -200))
    local resumed = cli.run(scripted.command(served, "--resume"), { cwd = stopped.cwd })
    assert.matches(":2: dropping a torn last line", resumed.err)
    assert.equal(2 * (CASES - 1), #served.requests)
    assert_whole(stopped.cwd, 1)
  end)

  it("starts over when nothing had been recorded", function()
    local served <close>, stopped = stopped_by("kill", 0)
    assert.equal(0, cli.run(scripted.command(served, "--resume"), { cwd = stopped.cwd }).code)
    assert_whole(stopped.cwd, 1)
  end)

  it("finishes after a full disk, which leaves no part of a line", function()
    local served <close> = scripted.serve()
    local through = { "sh", "-c", 'ulimit -f 24; exec "$0" "$@"' }
    local full = cli.run(scripted.command(served), { cwd = scripted.workspace(CASES), through = through })
    assert.equal(3, full.code)
    assert.matches("results could not be written", full.err)
    assert.is_true(#cli.records(full.cwd .. "/results") < CASES)
    assert.equal(0, cli.run(scripted.command(served, "--resume"), { cwd = full.cwd }).code)
    assert_whole(full.cwd, 1)
  end)

  it("plays again what ended in error, and then has nothing left", function()
    local failing = true
    local served <close> = scripted.serve(function(request, response)
      if failing and request.body:find "errand 2" then
        return response:send(500)
      end
      scripted.solve(request, response)
    end)
    local first = cli.run(scripted.command(served), { cwd = scripted.workspace(CASES) })
    assert.equal(3, first.code)
    failing, served.requests = false, {}
    for _ = 1, 2 do
      assert.equal(0, cli.run(scripted.command(served, "--resume"), { cwd = first.cwd }).code)
      assert.equal(2, #served.requests)
    end
    assert_whole(first.cwd, 1)
  end)

  it("refuses other settings or cases, and names the difference", function()
    local served <close>, stopped = stopped_by("int", 2)
    local function refusal(...)
      local result = cli.run(scripted.command(served, "--resume", ...), { cwd = stopped.cwd })
      assert.same({ 2, 0 }, { result.code, #served.requests })
      return result.err
    end
    assert.matches("temperature was %[0.1%] and is now %[0.7%]", refusal("--temperature", "0.7"))
    assert.matches("max_tokens was unset and is now 9", refusal("--max-tokens", "9"))
    assert.matches("the system prompt changed", refusal("--system", "cases.yaml"))
    cli.write(stopped.cwd .. "/cases.yaml", (fs.read(stopped.cwd .. "/cases.yaml"):gsub("errand 3", "errand 33")))
    assert.matches("the cases changed", refusal())
  end)

  it("leaves alone a run that another process is writing", function()
    local served <close>, state = stalling(2)
    local cwd = scripted.workspace(CASES)
    local first <close> = cli.start(scripted.command(served, "-j1"), { cwd = cwd })
    assert(state.stalled:wait(60) and first.pid)
    local second = cli.run(scripted.command(served, "--resume"), { cwd = cwd })
    assert.equal(2, second.code)
    assert.matches("another process is writing", second.err)
  end)
end)

describe("--budget", function()
  it("counts what a judge cost before the resume", function()
    local served <close>, stopped = stopped_by("int", 2)
    local path = fs.walk(stopped.cwd .. "/results")[1]
    cli.write(path, (fs.read(path):gsub("^{", '{"judge_cost":5,')))
    cli.write(stopped.cwd .. "/tevl.yaml", "prices: { m: { input: 1, output: 1 } }")
    local result = cli.run(scripted.command(served, "--budget", "5", "--resume"), { cwd = stopped.cwd })
    assert.same({ 3, 0 }, { result.code, #served.requests })
  end)
end)
