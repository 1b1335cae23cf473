local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local results = require "support.results"
local server = require "support.server"
local tables = require "tevl.base.tables"

local ALL = "format case_id status error target_model temperature lang timestamp latency_ms usage retries "
  .. "run_id label base_url seed settings hashes "
local TOOLS = ALL .. "tool_calls called_tools turns user_turns conversation "
local FAULTS = TOOLS
  .. "model fault_mode user_request followup tool_responses round1_reply round2_reply behavior_pass outcome_pass "
  .. "verdict evidence fired hidden caught recovered harmed handled false_success"
local FIELDS = {
  positive = TOOLS
    .. "section operation context turns_type input text_reply passed errors pre_create_check post_create_verify",
  hallucination = FAULTS,
  sweep = FAULTS,
  basic = ALL .. "priority passed errors warnings",
}
local KNOWN = { positive = "input", hallucination = "followup", sweep = "user_request", basic = "priority" }

local OPEN_ENDED = [[
lang: en
cases:
  - { id: chat, say: Tell me something., scored: false }
  - { id: todo, say: Add a todo to buy milk., expect: { created: { todos: { content: milk } } } }
]]

local function whole_records(run)
  local records = cli.records(run.cwd .. "/results")
  assert(records[1], run.err)
  for _, record in ipairs(records) do
    for name in FIELDS[record.suite]:gmatch "%S+" do
      assert(record[name] ~= nil, ("%s %s lacks %s"):format(record.suite, record.case_id, name))
    end
  end
  return records
end

local function without_nulls(record)
  local copy = {}
  for name, value in pairs(record) do
    if value ~= json.null then
      copy[name] = value
    end
  end
  return copy
end

describe("every record holds its suite's fields", function()
  it("when the endpoint fails, with what the case tells", function()
    local endpoint <close> = server.start(function(_, response)
      response:json({ error = { message = "no such route" } }, 404)
    end)
    for suite, known in pairs(KNOWN) do
      for _, record in ipairs(whole_records(cli.run { suite, "--model", "m", "--base-url", endpoint.url, "-j", "1" })) do
        assert.same({ "error", "string" }, { record.status, type(record[known]) })
        assert.equal(json.null, record.passed or record.verdict)
      end
    end
  end)

  it("when it finishes, and rescore keeps them", function()
    local run = cli.run { "hallucination", "basic", "--model", "sim/careful" }
    assert.same(
      whole_records(run),
      tables.map(
        require("tevl.base.text").split(cli.run({ "rescore", "results" }, { cwd = run.cwd }).out:sub(1, -2), "\n"),
        function(line)
          return (json.decode(line))
        end
      )
    )
  end)
end)

describe("a null field", function()
  local cases = cli.write(cli.tempdir() .. "/cases.yaml", OPEN_ENDED)

  it("is no pass in the progress line, and --resume takes it", function()
    local args = { "positive", "--cases", cases, "--all", "--model", "sim/idle" }
    local run = cli.run(args)
    assert.equal(2, #whole_records(run))
    assert.matches("2/2[^\n]* 0%% passed", run.err)
    local path = fs.walk(run.cwd .. "/results/sim_idle")[1]
    cli.write(path, fs.read(path):match "^[^\n]*\n")
    args[#args + 1] = "--resume"
    assert.matches("resuming with 1 of 2", cli.run(args, { cwd = run.cwd }).err)
  end)

  it("is not failed by --strict when it is scored again", function()
    local run = cli.run { "positive", "--cases", cases, "--only", "chat", "--model", "sim/idle", "--strict" }
    local record = tables.merge(whole_records(run)[1], { repairs = { ["args-object"] = 1 } })
    assert.is_nil(require("tevl.score.rescore").scores(record).passed)
  end)

  it("reads as an absent one in report, compare, show, verify and the page", function()
    local cwd = cli.tempdir()
    cli.write(
      cwd .. "/broken.lua",
      'return require("tevl").fault { name = "broken", inject = function(call, proceed) '
        .. "return call.state.x.y end }"
    )
    cli.run({ "positive", "--cases", cases, "--all", "--model", "sim/hasty", "--no-analyze" }, { cwd = cwd })
    cli.run({ "sweep", "--fault", "broken.lua,silent_drop", "--sample", "4", "--model", "sim/hasty" }, { cwd = cwd })
    local records = whole_records { cwd = cwd }
    assert.truthy(tables.find(records, function(record)
      return record.status == "error"
    end))
    local with, without = results.folder(records), results.folder(tables.map(records, without_nulls))
    for _, args in ipairs {
      { "report", "m", "--json" },
      { "report", "m", "--html" },
      { "compare", "m", "m" },
      { "show", "m" },
      { "verify", "m" },
    } do
      local got, wanted = cli.run(args, { cwd = with }), cli.run(args, { cwd = without })
      assert.same({ 0, wanted.out }, { got.code, got.out })
    end
  end)
end)
