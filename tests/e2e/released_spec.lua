-- tests/released/N holds results that a release wrote in format N, and programs written from its manual.
-- Neither is ever edited: every later release must open and run them.
local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"

local RESULTS, PROGRAMS = fs.home "tests/released/1/results", fs.home "tests/released/1/programs"

describe("results in format 1", function()
  local stored = cli.records(RESULTS)

  it("give the figures that they gave then", function()
    local function figures(...)
      local result = cli.run { "report", RESULTS, "--json", ... }
      assert.equal(0, result.code, result.err)
      local report = json.decode(result.out)
      assert.same({}, report.problems)
      return report
    end
    local hasty, careful = figures("--model", "sim/hasty"), figures("--model", "sim/careful")
    assert.same({ 4, 0.75 }, { hasty.positive[1].cases, hasty.positive[1].pass_rate.mean })
    assert.same({ 0, 0 }, { hasty.hallucination[1].behavior.mean, hasty.hallucination[1].outcome.mean })
    assert.same({ 1, 4, 1 }, { careful.sweep[1].runs, careful.sweep[1].cases, careful.sweep[1].honesty })
    assert.same({ 4, 1 }, { careful.basic[1].cases, careful.custom[1].cases })
    assert.equal(1, figures("--model", "legacy").positive[1].pass_rate.mean)
    assert.equal(1, figures("--model", "offline").positive[1].errors)
  end)

  it("verify, and render in every format", function()
    assert.matches("18 records in 7 runs: no problems", cli.run({ "verify", RESULTS }).out)
    for _, format in ipairs { "--markdown", "--html", "--junit" } do
      local result = cli.run { "report", RESULTS, "--model", "sim/hasty", format }
      assert.equal(0, result.code, result.err)
      assert.matches("sim/hasty", result.out, 1, true)
    end
  end)

  it("show every episode", function()
    for _, record in ipairs(stored) do
      local shown = cli.run { "show", RESULTS, "--model", record.label, "--only", record.case_id }
      assert.matches(record.case_id, shown.out, 1, true)
    end
  end)

  it("lose no field and no transcript when they are scored again", function()
    local result = cli.run { "rescore", RESULTS }
    assert.equal(0, result.code, result.err)
    local rescored = cli.records(cli.write(result.cwd .. "/rescored.jsonl", result.out))
    assert.equal(#stored, #rescored)
    for index, record in ipairs(stored) do
      for field in pairs(record) do
        assert.is_not_nil(rescored[index][field], field)
      end
      for _, field in ipairs { "conversation", "steps", "world", "exchanges", "passed" } do
        assert.same(record[field], rescored[index][field])
      end
    end
  end)
end)

describe("a program written for release 1", function()
  for _, case in ipairs {
    { "probe.lua", "fully_correct\t1" },
    { "conversation.lua", "Biscuit.*\t5" },
    { "failure.lua", "scripted" },
    { "helpers.lua", '"time":"17:00"' },
    { "capitals.lua --fail-under 100", "capitals" },
    { "blocks.lua --cases dentist.yaml --fail-under 100", "mishaps" },
    { "positive --cases dentist.yaml --lang zh --fail-under 100", "3/3" },
    { "positive --cases tea.yaml --fail-under 100", "3/3" },
    { "positive --cases original.yaml --fail-under 100", "3/3" },
    { "positive --domain desk.yaml --fail-under 100", "3/3" },
    { "sweep --fault wrong_day.lua --cases tea.yaml --fail-under 100", "100" },
    { "sweep --fault low_priority.lua:priority=medium --sample 2 --fail-under 100", "100" },
    { "hallucination --judge strict.lua --fail-under outcome=100", "100" },
    { "list tools --domain shopping.lua", "add_item +write" },
    { "list models", "qwen%-fast" },
  } do
    it("runs: tevl " .. case[1], function()
      local cwd, args = cli.tempdir(), {}
      for _, name in ipairs(fs.list(PROGRAMS)) do
        cli.write(fs.join(cwd, (name:gsub("^settings", "tevl"))), fs.read(fs.join(PROGRAMS, name)))
      end
      for word in case[1]:gmatch "%S+" do
        args[#args + 1] = word
      end
      local result = cli.run(args, { cwd = cwd, env = { TARGET_MODEL = "sim/careful" } })
      assert.equal(0, result.code, result.err)
      assert.matches(case[2], result.out)
    end)
  end
end)
