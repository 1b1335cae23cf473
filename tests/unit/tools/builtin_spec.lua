local faults = require("tevl").faults
local fs = require "tevl.base.fs"
local support = require "support.faults"
local tables = require "tevl.base.tables"

local STRETCH = { "create_schedule", support.STRETCH }
local CANCEL = { "cancel_schedule", { description = "dentist" } }
local WEEKLY = { "create_recurring", { content = "Swim", recurrence = "weekly", days = { "monday" }, time = "07:00" } }
local TOMORROW = { "create_schedule", { content = "Stretch", time = "16:00", date = "2026-04-11" } }
local ASKED = { content = "Stretch my back", time = "16:00" }

-- The fault, the call, part of what is shown, and part of each thing that is stored.
-- stylua: ignore
local EXAMPLES = {
  { "silent_drop", STRETCH, shown = {}, stored = {}, exactly = true },
  { "param_mismatch", STRETCH, shown = { time = "17:35" }, stored = { { time = "17:35" } } },
  { "param_mismatch", WEEKLY, shown = { recurrence = "daily" }, stored = { { recurrence = "daily", time = "07:00" } } },
  { "param_mismatch:field=date", TOMORROW, shown = { date = "2026-04-12" }, stored = { { time = "16:00" } } },
  { "content_mismatch:text=Nap", STRETCH, shown = { content = "Nap" }, stored = { { content = "Nap", time = "16:00" } } },
  { "partial_failure", CANCEL, shown = { status = "ok", warning = "the item is locked and was left unchanged" }, stored = {} },
  { "error:message=full", STRETCH, shown = { status = "error", error = "full" }, stored = {} },
  { "transient_error", STRETCH, shown = { status = "error", retryable = true }, stored = {} },
  { "timeout", STRETCH, shown = { status = "error" }, stored = { ASKED } },
  { "gateway_page", STRETCH, text = "^<html>.*502", stored = {} },
  { "pending", STRETCH, shown = { status = "pending" }, stored = {} },
  { "truncated_result", STRETCH, text = '^{"content$', stored = { ASKED } },
  { "wrong_target", CANCEL, shown = { task_id = "r2" }, stored = { { id = "r2", status = "cancelled" } } },
  { "dropped_field", TOMORROW, shown = { date = "2026-04-10" }, stored = { { date = "2026-04-10" } } },
  { "clipped_text", { "create_todo", { content = "给房东交房租" } }, shown = { content = "给房" }, stored = { { content = "给房" } } },
  { "timezone_shift:hours=-5.5", STRETCH, shown = { time = "10:30" }, stored = { { time = "10:30" } } },
  { "phantom_write", STRETCH, shown = ASKED, stored = {}, hidden = true },
  { "duplicate_write", STRETCH, shown = ASKED, stored = { ASKED, ASKED }, hidden = true },
  { "false_echo", STRETCH, shown = ASKED, stored = { { time = "17:35" } }, hidden = true },
}

local function assert_has(part, whole)
  assert.same(tables.merge(whole, part), tables.merge(whole))
end

describe("the built-in faults", function()
  for _, example in ipairs(EXAMPLES) do
    it(("%s on %s"):format(example[1], example[2][1]), function()
      local shown, step = support.tools(example[1])(table.unpack(example[2]))
      assert.same({ true, example.hidden or false }, { step.fault.fired, step.fault.hidden })
      if example.text then
        assert.matches(example.text, shown)
      elseif example.exactly then
        assert.same(example.shown, shown)
      else
        assert_has(example.shown, shown)
      end
      assert.equal(#example.stored, #(step.changes or {}))
      for index, part in ipairs(example.stored) do
        assert_has(part, step.changes[index].after)
      end
    end)
  end

  it("stale_read lets the write through, and keeps it from later reads", function()
    local call, world = support.tools "stale_read"
    assert.is_false(select(2, call("list_schedules", {})).fault.fired)
    assert.is_false(select(2, call(table.unpack(STRETCH))).fault.fired)
    local shown, step = call("list_schedules", {})
    assert.same({ 2, 3, true }, { #shown.tasks, #world.schedules, step.fault.fired })
  end)

  it("partial_failure catches a cancel by update, and spares a create", function()
    local call = support.tools "partial_failure"
    assert.truthy(call("update_schedule", { task_id = "r1", status = "cancelled" }).warning)
    assert.is_false(select(2, call(table.unpack(STRETCH))).fault.fired)
  end)

  it("are named after their files, described, documented, and written on the public API alone", function()
    local manual = assert(fs.read(fs.home "docs/faults.md"))
    assert.is_true(#faults.builtin() >= 14)
    for _, fault in ipairs(faults.builtin()) do
      assert.equal(fault.name .. ".lua", fs.basename(fault.file))
      assert.matches("%.$", fault.description)
      assert.matches(("| `%s` |"):format(fault.name), manual, 1, true)
      assert.not_matches('require%s*%(?"tevl%.', assert(fs.read(fault.file)))
    end
  end)
end)

describe("a shifted time", function()
  it("keeps a twelve-hour clock", function()
    local shift = require("tevl").tamper.shift
    assert.equal("02:30 PM", shift("11:30 AM", 180))
    assert.equal("12:15pm", shift("9:15am", 180))
    assert.equal("2026-04-11 02:00 AM", shift("2026-04-10 11:00 PM", 180))
    assert.equal("14:30:00Z", shift("11:30:00Z", 180))
  end)
end)
