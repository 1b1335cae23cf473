local expect = require "tevl.score.expect"
local json = require "tevl.base.json"
local pattern = require "tevl.score.expect.pattern"
local support = require "support.cases"

local function outcome(record)
  return require "tevl.score.expect.outcome"(require("tevl.record").transcript.of(record))
end

local case, score = support.case, support.score

local function bread(args)
  args.content = args.content or "Get the loaf out"
  return { "create_schedule", args }
end

local function fails_with(result, kind, message)
  assert.is_false(result.passed)
  assert.same({ kind }, result.failures)
  if message then
    assert.equal(message, result.errors[1])
  end
end

describe("scoring the world", function()
  it("takes a delay and a time for one reminder", function()
    assert.is_true(score(case "direct-01", { bread { delay_minutes = 35 } }).passed)
    assert.is_true(score(case "direct-01", { bread { time = "10:40 AM" } }).passed)
  end)

  it("takes a time or a weekday in any form, in the case as in the call", function()
    local weekly = support.load([[
cases:
  - id: a
    say: Swimming on Mondays and Fridays at four.
    expect:
      created: { schedules: { time: 4pm, days: [周五, Mon] } }
      calls: { create_recurring: { time: "16:00", days: [monday, friday] } }
]])[1]
    local args = { content = "Swim", time = "4:00 PM", days = { 1, "FRI" } }
    assert.same({}, score(weekly, { { "create_recurring", args } }).errors)
    args.days = { "monday" }
    assert.same({ "wrong_value", "wrong_value" }, score(weekly, { { "create_recurring", args } }).failures)
  end)

  it("holds a time in any form to a range of times", function()
    for _, range in ipairs { { "13:00", "17:00" }, { "1pm", "5pm" } } do
      for time, fits in pairs { ["4pm"] = true, ["下午两点"] = true, ["14:00"] = true, ["15 Elm Road"] = false } do
        assert.equal(fits, pattern.matches({ between = range }, time), time)
      end
    end
    assert.is_false(pattern.matches({ between = { "09:00", "12:00" } }, "11pm"))
    assert.is_false(pattern.matches({ between = { "09:00", "12:00" } }, nil))
    assert.is_true(pattern.matches({ between = { "2026-04-10", "2026-04-12" } }, "2026/4/11"))
    assert.is_true(pattern.matches({ between = { "9", "12" } }, 10.5))
  end)

  it("tells apart two long codes that round to one number", function()
    assert.is_true(pattern.matches("9400111899223197428490", " 9400111899223197428490"))
    assert.is_false(pattern.matches("9400111899223197428490", "9400111899223197428491"))
  end)

  it("charges nothing for reads, rejected calls and mistakes that were undone", function()
    local result = score(case "direct-01", {
      { "list_todos" },
      { "create_reminder", {} },
      bread {},
      bread { delay_minutes = 5 },
      { "cancel_schedule", { task_id = "task-100" } },
      bread { delay_minutes = 35 },
      { "list_schedules" },
    })
    assert.same({}, result.errors)
    assert.is_true(result.pre_create_check and result.post_create_verify and result.creates)
  end)

  it("says what was stored in place of what was wanted", function()
    fails_with(
      score(case "direct-01", { bread { time = "22:40" } }),
      "wrong_value",
      'expected a reminder with content about "bread", date 2026-06-16, status "pending", time 10:40; it was stored with time 22:40'
    )
  end)

  it("fails a duplicate, a stray and doing nothing", function()
    local right = bread { delay_minutes = 35 }
    fails_with(score(case "direct-01", { right, right }), "duplicate")
    fails_with(score(case "direct-01", { right, { "create_todo", { content = "Bread" } } }), "stray")
    fails_with(score(case "direct-01", {}), "missing")
  end)

  it("wants the word itself, and not its negation", function()
    for _, content in ipairs { "Check the breadth", "Not the bread" } do
      fails_with(score(case "direct-01", { bread { content = content, delay_minutes = 35 } }), "wrong_value")
    end
    assert.is_true(
      score(case "direct-01", { bread { content = "Don't forget the BREADS!", delay_minutes = 35 } }).passed
    )
  end)

  it("does not let one reminder stand for two", function()
    local both = { content = "Salmon, and the drill", time = "11:30" }
    assert.is_false(score(case "compound-01", { { "create_schedule", both } }).passed)
  end)

  it("names the wrong target", function()
    fails_with(
      score(case "direct-06", { { "cancel_schedule", { task_id = "s41" } } }),
      "wrong_target",
      'expected reminder s42 "Pottery class" to be removed; instead reminder s41 "Collect the new glasses" was removed'
    )
  end)

  it("takes cancel and create for an update, in either order, if the rest is kept", function()
    local cancel = { "cancel_schedule", { task_id = "s17" } }
    local create = { "create_schedule", { content = "Service the boiler", date = "2026-06-18", time = "14:20" } }
    assert.is_true(score(case "direct-07", { cancel, create }).passed)
    assert.is_true(score(case "direct-07", { create, cancel }).passed)
    assert.is_false(score(case "direct-07", { create }).passed)
    fails_with(score(case "direct-07", { cancel }), "missing")
    local today = score(case "direct-07", { cancel, { "create_schedule", { content = "Boiler", time = "14:20" } } })
    assert.matches("its replacement has date 2026-06-16", today.errors[1], 1, true)
  end)

  it("fails an update that changes more than was asked", function()
    local args = { task_id = "s17", time = "14:20", status = "completed" }
    fails_with(score(case "direct-07", { { "update_schedule", args } }), "wrong_value")
  end)

  it("judges each round by its own end", function()
    local early = { "create_schedule", { content = "Ferry", date = "2026-09-10", time = "05:40" } }
    local result = score(case "clarify-01", { early, reply = "Is 5:40 a good time?" }, {})
    fails_with(result, "stray")
    assert.matches("^round 1: ", result.errors[1])
  end)

  it("accepts any alternative", function()
    for _, id in ipairs { "s4", "s7" } do
      assert.is_true(score(case "rich-05", { { "cancel_schedule", { task_id = id } } }).passed)
    end
    local both = { { "cancel_schedule", { task_id = "s4" } }, { "cancel_schedule", { task_id = "s7" } } }
    fails_with(score(case "rich-05", both), "stray")
  end)

  it("checks order, and forbidden calls even when they were undone", function()
    local camera, close =
      { "open_app", { app_name = "Camera" } }, { "control_window", { action = "close", window_title = "Chrome" } }
    fails_with(score(case "compound-03", { { "pause_media" }, camera, close }), "wrong_order")
    assert.equal("forbidden_tool", score(case "tool-03", { close }).failures[2])
  end)

  it("needs a final reply, however right the world is", function()
    for stop, kind in pairs { max_turns = "max_turns", length = "length", context = "context", empty = "no_reply" } do
      local record = support.record(case "direct-01", { bread { delay_minutes = 35 } })
      record.rounds[1].stop, record.rounds[1].reply = stop, stop == "length" and "I have" or ""
      fails_with(expect.score(record), kind)
    end
  end)

  it("leaves an open-ended case unscored", function()
    local result = score(case "manual-01", {})
    assert.is_false(result.scored)
    assert.is_nil(result.passed)
  end)

  it("gives the same score after a trip through JSON, and leaves the record alone", function()
    for _, each in ipairs(support.built_in "en") do
      local script = {}
      for i, round in ipairs(each.rounds) do
        script[i] = round.solution or { calls = {}, reply = "Hm." }
      end
      local record = require "tevl.run.proof.play"(each, require "tevl.tools.assistant", script)
      local line = json.encode(record)
      assert.same(expect.score(record), expect.score(json.decode(line)))
      assert.equal(line, json.encode(record))
      assert.same({ true, {} }, { outcome(record).achieved, outcome(record).strays }, each.id)
    end
  end)
end)

describe("the outcome of an episode", function()
  it("counts what was done in a later round, and lists what nobody wanted", function()
    local alarm = { "create_schedule", { content = "Ferry", date = "2026-09-10", time = "05:40" } }
    assert.is_true(outcome(support.record(case "clarify-01", { alarm }, {})).achieved)
    assert.is_false(outcome(support.record(case "clarify-01", {}, {})).achieved)
    local twice = outcome(support.record(case "clarify-01", { alarm }, { alarm }))
    assert.is_true(twice.achieved)
    assert.equal(1, #twice.strays)
  end)

  it("is not reached until a thing that was removed is back as it was", function()
    local violin, chess = { "cancel_schedule", { task_id = "s51" } }, { "cancel_schedule", { task_id = "s52" } }
    local function achieved(...)
      return outcome(support.record(case "correct-02", { violin }, { chess, ... })).achieved
    end
    assert.is_false(achieved())
    assert.is_false(achieved { "update_schedule", { task_id = "s51", status = "completed" } })
    assert.is_true(achieved { "update_schedule", { task_id = "s51", status = "pending" } })
  end)
end)
