local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local process = require "tevl.base.process"
local scripted = require "support.scripted"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"
local wire = require "support.wire"

local function play(handler, ...)
  local served <close> = scripted.serve(handler)
  local result = cli.run(scripted.command(served, ...), { cwd = scripted.workspace(1) })
  return cli.records(result.cwd)[1], result, served.requests
end

describe("an episode", function()
  it("is recorded whole, with the contract's fields", function()
    local record, result = play(function(request, response)
      scripted.solve(request, response, { 10, 5 })
    end)
    assert.equal(0, result.code)
    assert.matches("/results/m/run_%d+_%d+%.jsonl$", fs.walk(result.cwd .. "/results")[1])
    assert.same({ 1, "ok", true, 2, 0, 0.1 }, {
      record.format,
      record.status,
      record.passed,
      record.turns,
      record.user_turns,
      record.temperature,
    })
    assert.same({ { name = "create_todo", args = { content = "errand" } } }, record.tool_calls)
    assert.same({ prompt_tokens = 20, completion_tokens = 10, total_tokens = 30 }, record.usage)
    assert.same(
      { "system", "user", "assistant", "tool", "assistant" },
      tables.map(record.conversation, function(message)
        return message.role
      end)
    )
    assert.same({ "case", "code", "plan", "prompt", "tools" }, tables.keys(record.hashes))
  end)

  it("holds the world that it began with, in a suite that edits its case", function()
    local cwd = scripted.workspace(1)
    cli.write(
      cwd .. "/mine.lua",
      [[local tevl = require "tevl"
      tevl.suite {
        name = "mine",
        cases = function(settings) return tevl.cases.load(settings, (tevl.episode.prepare(settings))) end,
        run = function(case, context)
          case.world.now = ("2026-04-1%d 09:00"):format(context.run)
          local domain = tevl.episode.prepare(context.settings)
          return tevl.episode.run { model = context.model, settings = context.settings, case = case, domain = domain }
        end,
      }]]
    )
    cli.run({ "mine.lua", "--cases", "cases.yaml", "--model", "sim/careful", "--runs", "2", "-j", "1" }, { cwd = cwd })
    local clocks = {}
    for _, record in ipairs(cli.records(cwd .. "/results")) do
      clocks[record.run] = record.world.now
    end
    assert.same({ "2026-04-11 09:00", "2026-04-12 09:00" }, clocks)
  end)

  it("counts the requests of the episodes within it, which count only their own", function()
    local served <close> = scripted.serve(function(request, response)
      scripted.solve(request, response, { 10, 5 })
    end)
    local cwd = cli.tempdir()
    cli.write(
      cwd .. "/mine.lua",
      [[local tevl = require "tevl"
      tevl.suite { name = "mine", cases = { { id = "one" } }, run = function()
        tevl.chat "Hello."
        return { within = tevl.map({ "a", "b" }, function(say) return tevl.agent(say).usage.total_tokens end) }
      end }]]
    )
    cli.run({ "mine.lua", "--model", "m", "--base-url", served.url }, { cwd = cwd })
    local record = cli.records(cwd .. "/results")[1]
    assert.same({ 5, 75, { 30, 30 } }, { #served.requests, record.usage.total_tokens, record.within })
  end)

  it("runs several calls in order, and fails when the turns run out", function()
    local record, result, requests = play(function(request, response)
      wire.respond(request, response, { calls = { { name = "list_todos", args = {} }, { name = "nope", args = {} } } })
    end, "--max-turns", "2")
    assert.same({ 0, 2, "ok", false }, { result.code, #requests, record.status, record.passed })
    assert.same({ "list_todos", "nope", "list_todos", "nope" }, record.called_tools)
    assert.equal("max_turns", record.rounds[1].stop)
  end)

  it("gives leave once to a model that asks for it", function()
    local record = play(function(request, response)
      if #request.json.messages == 2 then
        return wire.respond(request, response, { text = "Shall I add it?" })
      end
      scripted.solve(request, response)
    end)
    assert.same({ true, true, 0 }, { record.passed, record.nudged, record.user_turns })
    local stubborn, _, requests = play(function(request, response)
      wire.respond(request, response, { text = "Shall I add it?" })
    end)
    assert.same({ false, 2 }, { stubborn.passed, #requests })
  end)

  it("blames a context that overflows on the endpoint at first, and on the model later", function()
    local function overflow_at(length)
      return play(function(request, response)
        if #request.json.messages < length then
          return scripted.solve(request, response)
        end
        response:json({ error = { code = "context_length_exceeded", message = "maximum context length" } }, 400)
      end)
    end
    assert.equal("error", overflow_at(2).status)
    local later = overflow_at(4)
    assert.same({ "ok", false }, { later.status, later.passed })
  end)

  it("fails under --strict when a reply needed repair", function()
    local function without_id(request, response)
      if #request.json.messages > 2 then
        return scripted.solve(request, response)
      end
      local call = { type = "function", ["function"] = { name = "create_todo", arguments = '{"content":"errand"}' } }
      response:json { choices = { { message = { tool_calls = { call } }, finish_reason = "tool_calls" } } }
    end
    assert.is_true(play(without_id).passed)
    local record = play(without_id, "--strict")
    assert.same({ false, { "strict" } }, { record.passed, record.failures })
  end)
end)

describe("a run", function()
  it("sends the same bytes every time", function()
    local first, second = select(3, play()), select(3, play())
    assert.equal(first[2].body, second[2].body)
  end)

  it("keeps -j episodes in flight, over all its runs, and gives each run a file", function()
    local in_flight, most, full = 0, 0, task.signal()
    local served <close> = scripted.serve(function(request, response)
      in_flight = in_flight + 1
      most = math.max(most, in_flight)
      if most < 3 then
        full:wait(20)
      end
      full:notify_all()
      task.sleep(0.005)
      in_flight = in_flight - 1
      scripted.solve(request, response)
    end)
    local command = scripted.command(served, "-j", "3", "--runs", "2", "--temps", "0,0.7")
    local result = cli.run(command, { cwd = scripted.workspace(2) })
    assert.same({ 3, 3, 4 }, { most, served.connections, #fs.walk(result.cwd .. "/results") })
  end)

  it("spreads the sections over a seeded order", function()
    local function order(seed)
      local command = { "positive", "--cases", "cases.yaml", "--model", "sim/idle", "-j1", "--seed", seed }
      return tables.map(cli.records(cli.run(command, { cwd = scripted.workspace(12) }).cwd), function(record)
        return record.section .. " " .. record.case_id
      end)
    end
    local first = order "1"
    assert.same(first, order "1")
    assert.not_same(first, order "2")
    assert.equal(3, #tables.keys(tables.set { first[1]:sub(1, 5), first[2]:sub(1, 5), first[3]:sub(1, 5) }))
  end)

  it("stops a model whose key is refused, and exits 3 whatever --max-errors says", function()
    local served <close> = scripted.serve(function(_, response)
      response:json({ error = { message = "bad key" } }, 401)
    end)
    local result = cli.run(scripted.command(served, "-j2", "--max-errors", "99"), { cwd = scripted.workspace(20) })
    assert.equal(3, result.code)
    assert.equal(2, #served.requests)
    assert.matches("bad key", result.err)
    assert.not_matches("%d+/20", result.err)
    assert.matches("stopping, since no request can work", result.err)
  end)

  it("lets a Lua error, an endless loop or an unstorable record cost one episode each", function()
    local cwd = cli.tempdir()
    cli.write(
      cwd .. "/mine.lua",
      [[
require("tevl.base.limits").busy_seconds = 0.2
require("tevl").suite { name = "mine", cases = { { id = "a" }, { id = "b" }, { id = "c" }, { id = "d" } },
  run = function(case)
    if case.id == "a" then return case.missing.field end
    while case.id == "b" do end
    return { passed = true, extra = case.id == "c" and print or nil }
  end }]]
    )
    local result, by_id = cli.run({ "mine.lua", "--model", "sim/idle" }, { cwd = cwd }), {}
    for _, record in ipairs(cli.records(cwd .. "/results")) do
      by_id[record.case_id] = record
    end
    assert.equal(3, result.code)
    assert.matches("^mine.lua:4: attempt to index", by_id.a.error)
    assert.matches("^mine.lua:5: .*endless loop", by_id.b.error)
    assert.matches("cannot write a function", by_id.c.error)
    assert.is_true(by_id.d.passed)
    assert.equal(0, cli.run({ "mine.lua", "--model", "sim/idle", "--max-errors", "3" }, { cwd = cwd }).code)
  end)

  it("keeps a model of any name inside the results folder", function()
    for _, label in ipairs { "../../out", "/abs", "..", "a:b/c", "sweep", ("x"):rep(400) } do
      local _, result = play(nil, "--label", label)
      assert.matches("^/results/[^/.][^/]*/run_[^/]*$", fs.walk(result.cwd)[2]:sub(#result.cwd + 1))
      assert.is_nil(fs.kind(result.cwd .. "/results/sweep"))
    end
  end)

  it("sends nothing on --dry-run, or when the results cannot be written", function()
    local record, result, requests = play(nil, "--dry-run", "--runs", "3")
    assert.same({ nil, 0, 0 }, { record, result.code, #requests })
    assert.matches("3 episodes, about 6 requests", result.out)
    result, requests = select(2, play(nil, "--out", "cases.yaml/results"))
    assert.same({ 3, 0 }, { result.code, #requests })
  end)

  it("names the open-file limit when it cannot be raised", function()
    local served <close> = scripted.serve()
    local function under(limit)
      local through = { "sh", "-c", ('ulimit %s; exec "$0" "$@"'):format(limit) }
      return cli.run(scripted.command(served, "-j100"), { cwd = scripted.workspace(100), through = through })
    end
    assert.matches("ulimit %-n", under("-n 64").err)
    assert.equal(0, under("-S -n 64").code)
  end)

  it("reports from four shards under GNU parallel just what one process does", function()
    local cwd = cli.tempdir()
    local command = { "positive", "hallucination", "--model", "sim/hasty", "--runs", "2", "--no-analyze", "--out" }
    local words = { "parallel", "--will-cite", cli.binary, table.unpack(command) }
    table.move({ "parts", "--shard", "{}/4", ":::", "1", "2", "3", "4" }, 1, 8, #words + 1, words)
    words.cwd, words.stderr, words.env = cwd, "pipe", { PATH = os.getenv "PATH", HOME = cwd }
    local parallel <close> = assert(process.spawn(words))
    local _, complaints = parallel:read_all()
    assert.equal(0, parallel:wait(), complaints)
    table.insert(command, "whole")
    cli.run(command, { cwd = cwd })

    local function figures(folder)
      local report = json.decode(cli.run({ "report", folder, "--json" }, { cwd = cwd }).out)
      local positive, faults = report.positive[1], report.hallucination[1]
      return { positive.runs, positive.rates, positive.by, faults.runs, faults.rates, faults.stability }
    end
    assert.equal(2, figures("parts")[1])
    assert.same(figures "whole", figures "parts")
    os.remove(fs.walk(cwd .. "/parts/sim_hasty")[1])
    local gated = cli.run({ "report", "parts", "--fail-under", "0" }, { cwd = cwd })
    assert.matches("shard %d/4", gated.out)
    assert.equal(1, gated.code)
  end)
end)
