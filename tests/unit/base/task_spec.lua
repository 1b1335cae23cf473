local errors = require "tevl.base.errors"
local scheduler = require "tevl.base.scheduler"
local task = require "tevl.base.task"
local text = require "tevl.base.text"

describe("tasks", function()
  it("map keeps the order and the limit", function()
    local running, most = 0, 0
    local results = task.map({ 4, 1, 3, 2, 5 }, function(n)
      running = running + 1
      most = math.max(most, running)
      task.sleep(n / 1000)
      running = running - 1
      return n * 10
    end, 2)
    assert.same({ 40, 10, 30, 20, 50 }, results)
    assert.equal(2, most)
  end)

  it("map raises the first error and closes the other tasks", function()
    local closed = false
    assert.error_matches(function()
      task.map({ 1, 2 }, function(n)
        local _ <close> = task.defer(function()
          closed = closed or n == 1
        end)
        task.sleep(n == 1 and 600 or 0)
        error "broken"
      end)
    end, "^broken$")
    assert.is_true(closed)
  end)

  it("that give way go on in order, after the others, and a batch at a time", function()
    local order, ended_before_successor = {}, nil
    task.map(text.split(("x"):rep(499), "x"), function(_, index)
      if index < 500 then
        scheduler.give_way()
      end
      order[#order + 1] = index
      if index == 1 then
        task.spawn(function()
          ended_before_successor = #order
        end)
      end
    end)
    assert.same({ 500, 1, 2 }, { order[1], order[2], order[3] })
    assert.equal(499, order[500])
    assert.is_true(ended_before_successor < 100)
  end)

  it("that give way get their turn beside one that is always ready", function()
    local has_gone_on, until_time = false, task.now() + 30
    local _ <close> = task.spawn(function()
      scheduler.give_way()
      has_gone_on = true
    end)
    task
      .spawn(function()
        repeat
          coroutine.yield()
        until has_gone_on or task.now() > until_time
      end)
      :join()
    assert.is_true(has_gone_on)
  end)

  it("may wait inside a user's coroutine and inside a sort", function()
    local next_value = coroutine.wrap(function()
      task.sleep(0.001)
      coroutine.yield "slept"
    end)
    assert.equal("slept", next_value())
    local list = { 2, 1 }
    table.sort(list, function(a, b)
      return select(2, task.spawn(math.min, a, b):join()) ~= b
    end)
    assert.same({ 1, 2 }, list)
  end)

  it("signals wake in order, and time out", function()
    local signal, order = task.signal(), {}
    assert.is_false(signal:wait(0.001))
    for n = 1, 2 do
      task.spawn(function()
        signal:wait()
        order[#order + 1] = n
      end)
    end
    task.sleep(0)
    signal:notify()
    task.sleep(0)
    assert.same({ 1 }, order)
    signal:notify_all()
    task.sleep(0)
    assert.same({ 1, 2 }, order)
  end)

  local function spin()
    while true do
      math.abs(1)
    end
  end
  for name, loop in pairs {
    ["a plain loop"] = spin,
    ["a loop that swallows errors"] = function()
      while true do
        pcall(spin)
      end
    end,
    ["a loop in a coroutine"] = function()
      while true do
        coroutine.resume(coroutine.create(spin))
      end
    end,
    ["a loop of calls into tevl"] = function()
      local words = ("a "):rep(2000)
      while true do
        text.split(words, " ")
      end
    end,
    ["a loop in a sort"] = function()
      table.sort({ 1, 2 }, spin)
    end,
  } do
    it("ends " .. name .. " and names its place", function()
      local finished, err = task.spawn_guarded(0.1, loop):join()
      assert.is_false(finished)
      assert.matches("task_spec.lua:%d+: .*without finishing", err)
    end)
  end

  it("does not end a task for the time that tevl's own code takes", function()
    local source = "local began = os.clock() while os.clock() - began < 0.3 do end"
    local own_work = assert(load(source, errors.OWN_SOURCE .. "work.lua"))
    local busy = task.spawn_guarded(0.1, function()
      own_work()
      return "done"
    end)
    assert.same({ true, "done" }, { busy:join() })
  end)

  it("ends a task that waits past its deadline", function()
    local finished, err = task
      .spawn(function()
        local _ <close> = task.deadline(0.01, "too slow")
        pcall(task.sleep, 600)
      end)
      :join()
    assert.is_false(finished)
    assert.matches("task_spec.lua:%d+: too slow", err)
  end)
end)
