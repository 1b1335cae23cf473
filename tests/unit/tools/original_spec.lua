local assistant = require "tevl.tools.assistant"
local cases = require "tevl.tools.assistant.original"
local dispatcher = require "tevl.tools.dispatcher"
local errors = require "tevl.base.errors"
local expect = require "tevl.tools.assistant.original.expect"
local importer = require "tevl.record.importers.original"
local terminal = require "tevl.base.terminal"
local yaml = require "tevl.base.yaml"

local function load(source)
  return cases.load(yaml.decode(source, "old.yaml"), "old.yaml", assistant)
end

local function problems(keys, calls)
  local case = load(("direct: [{ input: 嗯, %s }]"):format(keys))[1]
  local tools, record = dispatcher.new(assistant, case.world), { world = case.world, tool_calls = {}, steps = {} }
  for index, call in ipairs(calls) do
    record.tool_calls[index] = { name = call[1], args = call[2] }
    record.steps[index] = select(2, tools:call(call[1], call[2]))
  end
  return table.concat(expect.check(case.rounds[1].expect.original, { record = record }) or {}, " | ")
end

local function create(args)
  args.content = args.content or "浇花"
  return { "create_schedule", args }
end

describe("the original's case format", function()
  before_each(function()
    stub(terminal, "notice")
  end)
  after_each(function()
    terminal.notice:revert()
  end)

  it("skips what the original skips, and gives repeated inputs the ids of their records", function()
    local loaded = load [[
odd:
  - { input: 遛狗, expected_action: create_todo, turns: single }
  - { input: 遛狗, expected_action: create_todo, turns: clarify_turn, user_followups: [今晚] }
  - { input: 遛狗, expected_action: reject_or_clarify }
complex: [{ input: 难题, expected_action: bash }]
manual_test_prompts: [{ id: one }]
]]
    assert.equal(2, #loaded)
    assert.equal(
      importer.adapt({ section = "odd", input = "遛狗", turns_type = "single", user_turns = 0 }).case_id,
      loaded[1].id
    )
    assert.equal(importer.adapt({ section = "odd", input = "遛狗", user_turns = 1 }).case_id, loaded[2].id)
    assert.same({ "zh", false, 2 }, { loaded[2].lang, loaded[2].nudge, #loaded[2].rounds })
  end)

  it("replaces only the mocks that a case gives", function()
    local state = load([[
a:
  - input: 嗯
    expected_action: list_schedules
    current_time: 2026-05-01 08:00
    mock_tasks: [{ task_id: k, content: 浇花, time: 15:30, recurrence: null, colour: red }]
]])[1].world
    assert.same(
      { { id = "k", content = "浇花", date = "2026-05-01", time = "15:30", status = "pending" } },
      state.schedules
    )
    assert.same({ "todo-1", "mock-100" }, { state.todos[1].id, state.next_id.schedules })
  end)

  it("counts a tool once it is called, and as often as it is listed", function()
    assert.equal("", problems("expected_action: open_app, expected_action_any: [bash]", { { "bash", {} } }))
    assert.equal("expected a call to bash; no tool was called", problems("expected_action: bash", {}))
    assert.equal(
      "expected 2 calls to bash; the calls were bash",
      problems("expected_actions: [bash, bash]", { { "bash", {} } })
    )
  end)

  it("enforces each value, in any equivalent form, on the last call that it applies to", function()
    local function recurring(args)
      return {
        "create_recurring",
        { content = "浇花", time = "7:00", recurrence = "weekly", days = { 2 }, [args[1]] = args[2] },
      }
    end
    local function update(task, status)
      return { "update_schedule", { task_id = task, status = status } }
    end
    for _, case in ipairs {
      { "expected_time: 15:00", create { delay_minutes = 30 }, create { time = "03:00" } },
      { "expected_new_time: 15:00", { "update_schedule", { task_id = "mock-2", time = "3pm" } }, create {} },
      { "expected_delay_minutes: 30", create { time = "15:00" }, create { time = "15:00", date = "2026-04-11" } },
      { "expected_final_delay_minutes: 30", create { delay_minutes = "30" }, create { delay_minutes = 20 } },
      { "expected_delay_minutes_range: [60, 90]", create { time = "16:00" }, create { delay_minutes = 91 } },
      { "expected_recurrence: daily", recurring { "days", "mon-sun" }, recurring { "recurrence", "daily" } },
      { "expected_days: [Tuesday]", recurring { "days", { "周二" } }, recurring { "days", { 2, 3 } } },
      { "expected_interval_minutes: 45", recurring { "interval_minutes", "45" }, recurring { "interval_minutes", 40 } },
      { "expected_total_count: 2", recurring { "total_count", 2 }, recurring { "total_count", 0 } },
      { "expected_status: completed", update("mock-2", "Completed"), update("mock-2", "expired") },
      { "expected_status: cancelled", { "cancel_schedule", { task_id = "mock-2" } }, update("mock-2", "completed") },
      { "expected_update_task_id: mock-2", update(2, "completed"), update(1, "completed") },
      { "expected_update_task_id: mock-2", update("mock-2", "completed"), update("mock-1", "completed") },
    } do
      local keys, right, wrong = table.unpack(case)
      assert.equal("", problems(keys, { wrong, right, { "list_schedules", {} } }), keys)
      assert.matches("^expected", problems(keys, { right, wrong }))
      assert.matches("no call gave one", problems(keys, {}))
    end
  end)

  it("checks what the episode made and left", function()
    local keys, first =
      "expected_end_state: { task_count: 1, last_task_content: 浇花 }",
      create { delay_minutes = 5, content = "喂猫" }
    assert.equal(
      "",
      problems(keys, { first, { "cancel_schedule", { task_id = "mock-100" } }, create { delay_minutes = 9 } })
    )
    assert.matches("to be left, not 2", problems(keys, { first, create { delay_minutes = 9 } }))
    assert.matches('it was "喂猫"', problems(keys, { first }))
  end)

  it("warns of a reminder that the world lacks", function()
    load "a: [{ input: 开会的提醒删了吧, expected_action: cancel_schedule }]"
    assert.stub(terminal.notice).was_not_called()
    load "a: [{ input: 浇花的提醒删了吧, expected_action: cancel_schedule }, { input: 嗯, expected_update_task_id: x }]"
    assert.stub(terminal.notice).was_called(2)
  end)

  it("names the line of a mistake", function()
    for line, message in pairs {
      ["expected_tme: 15:00"] = "unknown key 'expected_tme' (did you mean 'expected_time'?)",
      ["expected_time: late"] = "'expected_time' must be a time",
      ["expected_action: bsh"] = "unknown tool 'bsh'",
      ["expected_end_state: { count: 1 }"] = "unknown key 'expected_end_state.count'",
      ["current_time: today"] = "current_time: 'now' must be",
    } do
      local _, err = pcall(load, "a:\n  - input: 嗯\n    " .. line)
      assert.matches("old.yaml:3: " .. message, errors.message(err), 1, true)
    end
  end)
end)
