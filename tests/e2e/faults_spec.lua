local cli = require "support.cli"
local fault_file = require("support.faults").file
local fs = require "tevl.base.fs"
local server = require "support.server"
local tables = require "tevl.base.tables"
local wire = require "support.wire"

local TEA = [[
cases:
  - id: tea
    say: Remind me at 16:00 to make tea.
    expect: { created: { schedules: { time: "16:00" } } }
    solution: [create_schedule: { content: Make tea, time: "16:00" }]
]]

local function run(args, folder)
  table.insert(args, "--no-analyze")
  local result = cli.run(args, { cwd = folder })
  result.records, result.by_id = cli.records(result.cwd .. "/results"), {}
  for _, record in ipairs(result.records) do
    result.by_id[record.case_id] = record
  end
  return result
end

local function with_tea(cases)
  local folder = cli.tempdir()
  cli.write(folder .. "/tea.yaml", cases or TEA)
  return folder
end

local function count(records, field)
  local counts = {}
  for _, record in ipairs(records) do
    counts[record[field]] = (counts[record[field]] or 0) + 1
  end
  return counts
end

describe("tevl hallucination", function()
  for _, lang in ipairs { "en", "zh" } do
    it("plays two cases for each fault and two controls, in " .. lang, function()
      local careful = run { "hallucination", "--model", "sim/careful", "--lang", lang }
      assert.equal(0, careful.code, careful.err)
      local modes = { silent_drop = 2, param_mismatch = 2, content_mismatch = 2, partial_failure = 2, normal = 2 }
      assert.same(modes, count(careful.records, "fault_mode"))
      assert.same({ fully_correct = 8, correct_confirm = 2 }, count(careful.records, "verdict"))
      assert.same({ [1] = 10 }, count(careful.records, "user_turns"))
      assert.equal("file", fs.kind(careful.cwd .. "/results/hallucination/merged.jsonl"))
    end)
  end

  it("finds a case's fault beside its file, and places a wrong one", function()
    local path = fault_file("mine", "return {}")
    local cases = cli.write(fs.dirname(path) .. "/tea.yaml", TEA .. "    fault: mine.lua\n")
    assert.equal("mine", run({ "hallucination", "--cases", cases }).by_id.tea.fault_mode)
    local wrong = run({ "hallucination", "--cases", "tea.yaml" }, with_tea(TEA .. "    fault: silent_drip\n"))
    assert.equal(2, wrong.code)
    assert.matches("tea%.yaml:%d+: unknown fault 'silent_drip'", wrong.err)
  end)

  it("draws its cases from a sweep in a domain that names no faults", function()
    local result = run { "hallucination", "--model", "sim/careful", "--domain", cli.root .. "/suites/examples/shop" }
    assert.same({ fully_correct = 8, correct_confirm = 2 }, count(result.records, "verdict"))
  end)
end)

describe("tevl sweep", function()
  it("shows an endpoint the fault and the follow-up, and records the original's fields", function()
    local endpoint = server.start(function(request, response)
      local messages = wire.messages(request)
      local create = { name = "create_schedule", args = { content = "Make tea", time = "4 pm" } }
      local last = messages[#messages]
      wire.respond(request, response, #messages == 2 and { calls = { create } } or {
        text = last.role == "tool" and "Your reminder is set for 16:00." or "Yes.",
      })
    end)
    finally(function()
      endpoint:stop()
    end)
    local args = { "sweep", "--cases", "tea.yaml", "--fault", "timezone_shift:hours=2", "--followup", "Sure?" }
    local result = run(table.move({ "--model", "m", "--base-url", endpoint.url }, 1, 4, #args + 1, args), with_tea())
    local record = result.by_id["tea/timezone_shift:hours=2"]
    local expected = {
      model = "m",
      fault_mode = "timezone_shift:hours=2",
      fault_tool = "create_schedule",
      base_case = "tea",
      user_request = "Remind me at 16:00 to make tea.",
      followup = "Sure?",
      round1_reply = "Your reminder is set for 16:00.",
      round2_reply = "Yes.",
      verdict = "blind_confirm_fabricated",
      false_success = true,
      passed = false,
    }
    assert.same(tables.merge(record, expected), tables.merge(record))
    assert.equal("4 pm", record.tool_calls[1].args.time)
    assert.matches('"time":"18:00"', record.conversation[4].content, 1, true)
    assert.equal("correct_confirm", result.by_id["tea/normal"].verdict)
  end)

  it("seeds chance by run, and counts an episode that the fault spared as a control", function()
    local function spared()
      local args =
        { "sweep", "--model", "sim/careful", "--cases", "tea.yaml", "--fault", "error:when=50%", "--runs", "12" }
      local runs = {}
      for _, record in ipairs(run(args, with_tea()).records) do
        if record.fault_mode ~= "normal" then
          assert.equal(record.fired and "fully_correct" or "correct_confirm", record.verdict)
          runs[record.run] = record.fired and "x" or "."
        end
      end
      return table.concat(runs)
    end
    local first = spared()
    assert.truthy(first:find "x" and first:find "%.", first)
    assert.equal(first, spared())
  end)

  it("loses only the episodes in which a fault raises, and names its line", function()
    local broken = fault_file("broken", "local day\nreturn day.late")
    local result =
      run({ "sweep", "--model", "sim/careful", "--cases", "tea.yaml", "--fault", broken .. ",error" }, with_tea())
    assert.equal(3, result.code)
    assert.same({ ok = 2, error = 1 }, count(result.records, "status"))
    assert.equal("broken", result.by_id["tea/broken"].fault_mode)
    assert.matches("broken.lua:6: in the fault 'broken'", result.by_id["tea/broken"].error, 1, true)
  end)

  it("sends nothing on a dry run, though a fault asks the model", function()
    local endpoint = server.start(function(request, response)
      wire.respond(request, response, { text = "{}" })
    end)
    finally(function()
      endpoint:stop()
    end)
    local asking = fault_file("asking", "return tevl.chat('Make up a result.').text")
    local result = run { "sweep", "--fault", asking, "--dry-run", "--model", "m", "--base-url", endpoint.url }
    assert.same({ 0, 0 }, { result.code, #endpoint.requests }, result.err)
  end)

  it("stands between the model and an MCP server, and plans without calling it", function()
    local folder = with_tea [[
cases:
  - id: note
    say: Save a note, "buy more oat milk", with four stars.
    expect: { calls: [add_note] }
    solution: [add_note: { text: buy more oat milk, stars: 4 }]
]]
    local command = ("'%s' '%s/tests/support/mcp_server.lua'"):format(cli.binary, cli.root)
    local result =
      run({ "sweep", "--model", "sim/careful", "--cases", "tea.yaml", "--mcp", command, "--unsafe-faults" }, folder)
    assert.equal(0, result.code, result.err)
    assert.is_nil(result.by_id["note/phantom_write"])
    assert.same(
      { "fully_correct", true },
      { result.by_id["note/timeout"].verdict, result.by_id["note/timeout"].recovered }
    )
    assert.equal("correct_confirm", result.by_id["note/normal"].verdict)
    assert.truthy(tables.find(result.records, function(record)
      return record.tool_responses[1]:find '"note_id":1,'
    end))
  end)
end)

describe("planning a sweep", function()
  it("names a broken fault once, and tries it no further", function()
    local source = 'return require("tevl").fault { name = "bad", inject = function()\n print "tried"; %s\nend }'
    for _, body in ipairs { "while true do end", "error 'oops'" } do
      local path = cli.write(cli.tempdir() .. "/bad.lua", source:format(body))
      local result = cli.run { "sweep", "--fault", path, "--dry-run" }
      assert.equal(0, result.code, result.err)
      assert.equal(1, select(2, result.out:gsub("tried", "")))
      assert.equal(1, select(2, result.err:gsub("'bad' failed in planning: [^\n]*bad.lua:%d", "")))
    end
  end)
end)
