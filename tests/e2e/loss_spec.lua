-- Nothing is lost or passed over in silence.
local cli = require "support.cli"
local faults = require "support.faults"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local jsonl = require "tevl.base.jsonl"
local scripted = require "support.scripted"
local task = require "tevl.base.task"
local wire = require "support.wire"

-- The positive suite on one case, after a line of Lua.
local function positive_after(code, served)
  local cwd = scripted.workspace(1)
  local command = served and scripted.command(served) or { "", "--cases", "cases.yaml", "--model", "sim/careful" }
  command[1] = cli.write(cwd .. "/mine.lua", code .. '\ndofile(require("tevl").fs.home "suites/positive.lua")')
  return cli.run(command, { cwd = cwd }), cli.records(cwd .. "/results")[1]
end

describe("an episode that is stopped", function()
  it("keeps its transcript when a fault never ends, and reports can read it", function()
    local cwd = scripted.workspace(1)
    local fault = faults.file("spin", "while true do end")
    cli.write(cwd .. "/short.lua", 'require("tevl.base.limits").busy_seconds = 0.1')
    cli.run(
      { "short.lua", "sweep", "--cases", "cases.yaml", "--model", "sim/careful", "--fault", fault, "--only", "*/spin" },
      { cwd = cwd }
    )
    local record = cli.records(cwd .. "/results")[1]
    assert.matches("spin.lua:5: .*endless loop", record.error)
    assert.equal("create_todo", record.conversation[#record.conversation].tool_calls[1]["function"].name)
    assert.matches("call +create_todo", cli.run({ "show" }, { cwd = cwd }).out)
    assert.equal(0, cli.run({ "verify" }, { cwd = cwd }).code)
  end)

  it("keeps its transcript, and no score, when scoring fails", function()
    local _, record = positive_after 'require("tevl").expect.score = function(r) r.passed = true; error "oops" end'
    assert.same({ "error", json.null, "create_todo" }, { record.status, record.passed, record.called_tools[1] })
    assert.equal(record.text_reply, record.conversation[#record.conversation].content)
  end)

  it("keeps its conversation when the whole record would be too long to read back", function()
    local reply = ("x"):rep(400000)
    local served <close> = scripted.serve(function(request, response)
      wire.respond(request, response, { text = reply })
    end)
    local _, record = positive_after('require("tevl.base.limits").line_bytes = 1 << 20', served)
    assert.matches("cannot be stored: .*over the limit of 1 MB", record.error)
    assert.is_true(record.conversation[3].content == reply)
  end)
end)

describe("a command", function()
  it("refuses a plan that is too large", function()
    for runs, words in pairs { ["100000000"] = "100000000 runs", ["100000"] = "20000000 episodes" } do
      local command = { "positive", "--cases", "cases.yaml", "--model", "sim/idle", "--runs", runs }
      local result = cli.run(command, { cwd = scripted.workspace(200) })
      assert.equal(2, result.code)
      assert.matches(words .. ", which is over the limit", result.err)
    end
  end)

  it("says that it is waiting for a stalled server", function()
    local served <close> = scripted.serve(function(request, response)
      task.sleep(0.3)
      wire.respond(request, response, { text = "Late." })
    end)
    local code = 'require("tevl.base.limits").quiet_seconds = 0.01; return tevl.chat("Hi").text'
    local result = cli.run { "-e", code, "--model", "m", "--base-url", served.url }
    assert.equal("Late.\n", result.out)
    assert.matches("still waiting for 127.0.0.1:" .. served.port, result.err)
  end)

  it("removes the draft of a report that a killed process left, and no other", function()
    local cwd = scripted.workspace(1)
    local stale, live, other = ".report.html.1.tmp", ".report.html.2.tmp", ".notes.1.tmp"
    for _, name in ipairs { stale, live, other } do
      cli.write(cwd .. "/results/" .. name, "half")
    end
    local _ <close> = assert(jsonl.append(cwd .. "/results/" .. live))
    cli.run({ "positive", "--cases", "cases.yaml", "--model", "sim/idle" }, { cwd = cwd })
    assert.same({ other, live, "report.html", "report.md", "sim_idle" }, (fs.list(cwd .. "/results")))
  end)

  it("leaves a run that was saved as one array alone on --resume, and tells of a file that it cannot open", function()
    local cwd, command =
      scripted.workspace(1), { "positive", "--cases", "cases.yaml", "--model", "sim/idle", "--resume" }
    local saved = cli.write(cwd .. "/results/sim_idle/run_20260101_000000.jsonl", '[{"case_id":"todo-1"}]\n')
    cli.run(command, { cwd = cwd })
    assert.equal('[{"case_id":"todo-1"}]\n', fs.read(saved))
    os.execute(("ln -s gone %s/results/moved.jsonl"):format(cwd))
    assert.matches("moved.jsonl: No such file", cli.run({ "report" }, { cwd = cwd }).err)
  end)
end)
