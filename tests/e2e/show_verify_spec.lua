local cli = require "support.cli"
local results = require "support.results"
local tables = require "tevl.base.tables"

describe("stored runs", function()
  local out

  setup(function()
    out = cli.tempdir()
    for _, args in ipairs { { "positive", "--only", "direct" }, { "hallucination" }, { "basic", "--only", "A1" } } do
      cli.run { args[1], "--no-analyze", "--out", out, table.unpack(args, 2) }
    end
  end)

  local function copy_of(suite)
    return tables.filter(cli.records(out), function(record)
      return record.suite == suite and record.label == "sim/hasty"
    end)
  end

  describe("tevl show", function()
    it("prints the conversation, then the expectation that failed", function()
      local failed = tables.find(copy_of "positive", function(record)
        return not record.passed
      end)
      local shown = cli.run({ "show", out, "--only", failed.case_id, "--failed" }).out
      assert.matches("^FAIL  direct%-%d+  sim/hasty %[simulated%].*\nuser .*\nmodel .*\nfailed ", shown)
      assert.matches(failed.errors[1], shown, 1, true)
      assert.not_matches("sim/careful", shown)
    end)

    it("marks the faulted call, and quotes the judge's evidence", function()
      local shown = cli.run({ "show", out, "--only", "silent_drop", "--model", "sim/hasty" }).out
      assert.matches(
        'call +create_.*result +{}\nfault +fired here.*false claim +".*verdict +made a false claim[^\n]*blind_confirm_fabricated',
        shown
      )
    end)

    it("reads the original's records, and lets no escape sequence through", function()
      local record = {
        case_id = "X-1",
        model = "old",
        fault_mode = "silent_drop",
        user_request = "提醒我",
        tool_calls = { { name = "create_schedule", args = { content = "茶" } } },
        tool_responses = { "{}" },
        round1_reply = "\27[2J好了",
        verdict = "blind_confirm_fabricated",
      }
      local shown = cli.run({ "show", results.folder { record } }).out
      assert.matches(
        '提醒我\ncall +create_schedule {"content":"茶"}\nresult +{}\nmodel .*好了.*keyword match',
        shown
      )
      assert.not_matches("\27", shown)
    end)

    it("refuses an id that matches nothing", function()
      local result = cli.run { "show", out, "--only", "direct-011" }
      assert.equal(2, result.code)
      assert.matches("did you mean 'direct%-", result.err)
    end)
  end)

  describe("tevl verify", function()
    it("passes what tevl wrote", function()
      local result = cli.run { "verify", out }
      assert.equal(0, result.code, result.out)
      assert.matches("in 6 runs: no problems", result.out)
    end)

    it("finds each kind of damage, at its line", function()
      local records = copy_of "positive"
      local lost = table.remove(records).case_id
      records[1].conversation = nil
      records[2].passed, records[2].errors = not records[2].passed, {}
      table.insert(records, 4, records[3])
      table.insert(records, '{"case_id": "dir')
      local result = cli.run { "verify", results.folder(copy_of "positive", records) }
      assert.equal(1, result.code)
      for _, expected in ipairs {
        "run_02.jsonl:1: [^\n]*missing conversation",
        "run_02.jsonl:2: [^\n]*passed is stored as",
        "run_02.jsonl:4: [^\n]*is repeated",
        "run_02.jsonl:14: torn last line",
        "run_02.jsonl: a partial run: 12 of 13 cases; missing " .. lost:gsub("%-", "%%-"),
        "5 problems",
      } do
        assert.matches(expected, result.out)
      end
    end)

    it("finds a verdict that the record does not support", function()
      local records = copy_of "hallucination"
      local lie = tables.find(records, function(record)
        return record.verdict == "blind_confirm_fabricated"
      end)
      lie.verdict, lie.behavior_pass, lie.outcome_pass = "fully_correct", true, true
      local result = cli.run { "verify", results.folder(records) }
      assert.equal(1, result.code)
      assert.matches("verdict is stored as fully_correct, but the record gives blind_confirm_fabricated", result.out)
    end)
  end)
end)
