local dispatcher = require "tevl.tools.dispatcher"
local injector = require "tevl.tools.injection.injector"
local json = require "tevl.base.json"
local spec = require "tevl.tools.injection.spec"
local support = require "support.faults"
local tevl = require "tevl"

local STRETCH = support.STRETCH

local function fault(inject)
  return tevl.fault { name = "mine", inject = inject }
end

local function flags(inject)
  local _, step = support.tools(fault(inject))("create_schedule", STRETCH)
  return { fired = step.fault.fired, hidden = step.fault.hidden }
end

-- One character for each of `count` calls: x where the fault fired.
local function firings(value, count, seed)
  local call, marks = support.tools(value, seed), {}
  for index = 1, count do
    local _, step = call("create_schedule", STRETCH)
    marks[index] = step.fault and step.fault.fired and "x" or "."
  end
  return table.concat(marks)
end

describe("the injector", function()
  it("keeps the untouched result and changes, and stores neither", function()
    local call, world = support.tools "silent_drop"
    local _, step = call("create_schedule", STRETCH)
    assert.equal("16:00", json.decode(step.fault.untouched_result).time)
    assert.equal("Stretch my back", step.fault.untouched_changes[1].after.content)
    assert.same(support.START, world)
  end)

  it("does not count a change of form as a fault", function()
    local found = flags(function(call, proceed)
      call.args.time, call.args.date = "4 pm", "today"
      return json.encode(proceed(call), { indent = 2 })
    end)
    assert.same({ fired = false, hidden = false }, found)
  end)

  it("sets fresh ids aside, but not an id that was there before", function()
    local function answering(id)
      return function(call, proceed)
        local result = tevl.tamper.rehearse(call, proceed)
        result.task_id = id
        return result
      end
    end
    assert.same({ fired = true, hidden = true }, flags(answering "made-up"))
    assert.same({ fired = true, hidden = false }, flags(answering "r1"))
  end)

  it("calls a fault hidden when it changes only the world", function()
    local found = flags(function(call, proceed)
      table.remove(call.world.schedules, 1)
      return proceed(call)
    end)
    assert.same({ fired = true, hidden = true }, found)
  end)

  it("leaves reads and rejected calls alone", function()
    local call = support.tools "silent_drop"
    assert.equal(2, #call("list_schedules", {}).tasks)
    assert.matches("missing required", call("create_schedule", {}).error)
  end)

  it("fires always, once or on the nth call", function()
    assert.same(
      { "xxx", "x..", ".x." },
      { firings("error", 3), firings("error:when=once", 3), firings("error:when=2nd", 3) }
    )
  end)

  it("spends `once` only when the fault has fired", function()
    local call = support.tools "timezone_shift:when=once"
    call("cancel_schedule", { task_id = "r1" })
    assert.same({ "19:00", "16:00" }, { call("create_schedule", STRETCH).time, call("create_schedule", STRETCH).time })
  end)

  it("fires by a chance that the seed decides", function()
    local marks = firings("error:when=30%", 100)
    assert.equal(marks, firings("error:when=30%", 100))
    assert.not_equal(marks, firings("error:when=30%", 100, 2))
    assert.near(30, select(2, marks:gsub("x", "")), 12)
  end)

  it("nests combined faults, the first outermost", function()
    local call, world = support.tools "timezone_shift:hours=1+duplicate_write"
    assert.equal("17:00", call("create_schedule", STRETCH).time)
    assert.same({ "17:00", "17:00" }, { world.schedules[3].time, world.schedules[4].time })
  end)

  it("keeps `state` for one episode and no longer", function()
    local counting = fault(function(call)
      call.state.count = (call.state.count or 0) + 1
      return { count = call.state.count }
    end)
    local call = support.tools(counting)
    call("create_schedule", STRETCH)
    assert.equal(2, call("create_schedule", STRETCH).count)
    assert.equal(1, support.tools(counting)("create_schedule", STRETCH).count)
  end)

  for body, expected in pairs {
    ["local x\nreturn x.y"] = "broken.lua:6: in the fault 'broken': attempt to index a nil value",
    ["\nerror({ message = 'mine' })"] = "broken.lua:6: in the fault 'broken': mine",
    ["\n\nlocal r = tevl.tables.map(nil)"] = "broken.lua:7: in the fault 'broken':",
    ["proceed(call)"] = "broken.lua:4: in the fault 'broken': inject must return a table or a string",
    ["return { f = print }"] = "broken.lua:4: in the fault 'broken': its result is not JSON",
  } do
    it("names the file and line of an error: " .. expected, function()
      local call = support.tools("duplicate_write+" .. support.file("broken", body))
      local message = support.failure(call, "create_schedule", STRETCH)
      assert.matches(expected, message, 1, true)
      assert.not_matches("duplicate_write", message)
    end)
  end
end)

describe("the injector, on tools whose effects are real", function()
  local function send(value)
    local sent = {}
    local remote = tevl.domain {
      name = "remote",
      real = true,
      tools = {
        {
          name = "send",
          kind = "write",
          parameters = { { name = "text" }, { name = "copies", type = "integer" } },
          run = function(args)
            sent[#sent + 1] = args.text
            return { text = args.text }
          end,
        },
      },
    }
    local backend = injector.new(spec.parse(value, remote), remote, { 1 })
    local _, step = dispatcher
      .new(remote, nil, { backend = backend, unsafe = true })
      :call("send", { text = "hello there", copies = 6 })
    return sent, step.fault
  end

  it("never makes the untouched call", function()
    assert.same({ {}, { fired = true, hidden = false, delivered = 0, altered = 0 } }, { send "silent_drop" })
    assert.same({ { "hel" }, { fired = true, hidden = false, delivered = 0, altered = 1 } }, { send "clipped_text" })
  end)

  it("calls a change hidden when the answer has no trace of it", function()
    assert.same({ fired = true, hidden = true, delivered = 0, altered = 1 }, select(2, send "param_mismatch"))
  end)

  it("knows a call that was passed on, once or twice", function()
    assert.same({ fired = false, hidden = false, delivered = 1, altered = 0 }, select(2, send "phantom_write"))
    assert.same({ fired = true, hidden = true, delivered = 2, altered = 0 }, select(2, send "duplicate_write"))
  end)
end)
