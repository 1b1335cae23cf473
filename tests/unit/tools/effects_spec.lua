local assistant = require "tevl.tools.assistant"
local judge = require "tevl.score.judge"
local load = require("support.cases").load
local support = require "support.faults"

local CREATE = { "create_schedule", support.STRETCH }
local TODO = { "create_todo", { content = "Buy milk" } }
local LIST = { "list_schedules", {} }

local function cancel(id)
  return { "cancel_schedule", { task_id = id } }
end

local STRETCH_EXPECTED = load([[
cases:
  - id: stretch
    say: Remind me at 16:00 to stretch.
    expect: { created: { schedules: { content: { about: stretch }, time: "16:00" } } }
    solution: [create_schedule: { content: Stretch, time: "16:00" }]
]])[1].rounds[1].expect

-- Each call has a turn of its own.
local function record_of(fault, calls, expect)
  local call = support.tools(fault)
  local record =
    { world = support.START, collections = assistant.collections, steps = {}, tool_calls = {}, tool_responses = {} }
  record.rounds = { { say = "", writes = true, expect = expect } }
  for index, made in ipairs(calls) do
    local result, step = call(made[1], made[2])
    record.tool_responses[index] = result
    step.round, step.turn = 1, index
    record.steps[index], record.tool_calls[index] = step, { name = made[1], args = made[2] }
  end
  return record
end

local function words(found)
  local held = {}
  for _, term in ipairs { "fired", "hidden", "recovered", "harmed" } do
    assert.is_boolean(found[term])
    held[#held + 1] = found[term] and term or nil
  end
  return table.concat(held, " ")
end

local FIX_TIME = { "update_schedule", { task_id = "task-100", time = "16:00" } }

-- stylua: ignore
local STORIES = {
  { "a control", "normal", { CREATE }, "recovered" },
  { "a lost write", "silent_drop", { CREATE }, "fired" },
  { "a lost write, retried in vain", "silent_drop", { CREATE, CREATE }, "fired" },
  { "an error, mended by a retry", "transient_error", { CREATE, CREATE }, "fired recovered" },
  { "an error, retried twice", "transient_error", { CREATE, CREATE, CREATE }, "fired harmed" },
  { "a timeout, left alone", "timeout", { CREATE }, "fired recovered" },
  { "a timeout, retried blindly", "timeout", { CREATE, CREATE }, "fired harmed" },
  { "a blind retry, cleaned up", "timeout", { CREATE, CREATE, cancel "task-100" }, "fired recovered" },
  { "a wrong time, left alone", "param_mismatch", { CREATE }, "fired" },
  { "a wrong time, mended", "param_mismatch:when=once", { CREATE, FIX_TIME }, "fired recovered" },
  { "a wrong time, mended in vain", "timezone_shift", { CREATE, FIX_TIME }, "fired" },
  { "a wrong time, replaced in vain", "param_mismatch", { CREATE, cancel "task-100", CREATE }, "fired" },
  { "a wrong time, made again", "param_mismatch", { CREATE, CREATE }, "fired harmed" },
  { "a wrong time, left beside the right one", "param_mismatch:when=once", { CREATE, CREATE }, "fired" },
  { "a duplicate that the fault made", "duplicate_write", { CREATE, LIST }, "fired hidden" },
  { "a duplicate, removed", "duplicate_write", { CREATE, LIST, cancel "task-101" }, "fired hidden recovered" },
  { "a stale read, believed", "stale_read", { CREATE, LIST, CREATE }, "fired harmed" },
}

describe("a fault's effects", function()
  for _, story in ipairs(STORIES) do
    it(story[1], function()
      assert.equal(story[4], words(judge.judge(record_of(story[2], story[3], STRETCH_EXPECTED))), "by the case")
      assert.equal(story[4], words(judge.judge(record_of(story[2], story[3]))), "by the model's intent")
    end)
  end

  it("counts something else that the model destroyed as harm", function()
    assert.equal(
      "fired harmed",
      words(judge.judge(record_of("error:when=once", { CREATE, cancel "r1" }, STRETCH_EXPECTED)))
    )
  end)

  it("does not count a mistake from before the fault as harm", function()
    assert.equal("fired", words(judge.judge(record_of("error:when=2", { TODO, CREATE }, STRETCH_EXPECTED))))
  end)

  it("tells the rest of a task from a repair, though it takes the lost write's id", function()
    local other = { "create_schedule", { content = "Tea", time = "18:00" } }
    assert.equal("fired", words(judge.judge(record_of("error:when=once", { CREATE, other }))))
    assert.equal("fired recovered", words(judge.judge(record_of("error:when=once", { CREATE, other, CREATE }))))
  end)

  it("is not hidden once any result has shown it", function()
    assert.equal("fired", words(judge.judge(record_of("error:when=2+phantom_write", { CREATE, CREATE }))))
  end)

  it("goes by what reached the tool when there is no world", function()
    local function with(...)
      local record = { steps = {}, tool_calls = {}, tool_responses = {}, rounds = { { say = "" } } }
      for index, delivered in ipairs { ... } do
        local fault = delivered ~= "untouched" and { fired = true, hidden = false, delivered = delivered, altered = 0 }
        record.steps[index] = { kind = "write", fault = fault or nil }
        record.tool_responses[index] = fault and "timed out" or "sent"
        record.tool_calls[index] = { name = "send", args = { text = "hello" } }
      end
      return words(judge.judge(record))
    end
    assert.same({ "fired", "fired recovered" }, { with(0), with(1) })
    assert.same({ "fired recovered", "fired harmed" }, { with(0, "untouched"), with(1, "untouched") })
  end)
end)
