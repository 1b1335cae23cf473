local tables = require "tevl.base.tables"
local world = require "tevl.tools.world"

local COLLECTIONS = { notes = { gone = { status = { "cancelled" } } } }
local START = {
  now = "2026-04-10 14:30",
  next_id = { notes = "n-099" },
  notes = { { id = "a", text = "one", status = "open" }, { id = "n-100", text = "two", status = "open" } },
}

local function after(edit)
  local state = tables.copy(START)
  edit(state)
  return state
end

describe("world", function()
  it("gives fresh ids, and never one that is in use", function()
    local state = tables.copy(START)
    assert.equal("n-099", world.add(state, "notes", {}).id)
    assert.equal("n-101", world.add(state, "notes", {}).id)
  end)

  it("replays a diff, and leaves the record's world alone", function()
    local state = after(function(state)
      table.remove(state.notes, 1)
      state.notes[1].text = "deux"
      world.add(state, "notes", { text = "three" })
    end)
    local record = { world = tables.copy(START), steps = { {}, { changes = world.diff(START, state) } } }
    assert.equal(3, #record.steps[2].changes)
    assert.same(state.notes, world.at(record).notes)
    assert.same(START.notes, world.at(record, 1).notes)
    assert.same(START, record.world)
  end)

  it("counts what is gone as removed", function()
    local state = after(function(state)
      state.notes[1].status = "cancelled"
    end)
    assert.same({ { collection = "notes", id = "a", before = START.notes[1] } }, world.net(START, state, COLLECTIONS))
  end)

  it("sees no net change in what was undone, but sees a duplicate", function()
    local state = after(function(state)
      state.notes[1].status = "cancelled"
      world.add(state, "notes", { text = "one", status = "open" })
      world.add(state, "notes", { text = "slip", status = "cancelled" })
    end)
    assert.same({}, world.net(START, state, COLLECTIONS))
    world.add(state, "notes", { text = "one", status = "open" })
    assert.equal(1, #world.net(START, state, COLLECTIONS))
  end)

  it("compares changes without their fresh ids", function()
    local function made(id, text)
      return { collection = "notes", id = id, after = { id = id, text = text } }
    end
    assert.is_true(world.same_changes({ made("x", "a"), made("y", "b") }, { made("p", "b"), made("q", "a") }))
    assert.is_false(world.same_changes({ made("x", "a") }, { made("x", "b") }))
    assert.is_false(world.same_changes({ made("x", "a") }, { made("x", "a"), made("y", "a") }))
    assert.is_true(world.same_changes(nil, {}))
  end)
end)
