local errors = require "tevl.base.errors"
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

  it("starts the successors of a crowd's first tasks before its last have ended", function()
    local signal, waiters, ended, ended_at_first_start = task.signal(), 0, 0, nil
    local _ <close> = task.spawn(function()
      repeat
        task.sleep(0)
      until waiters == 500
      signal:notify_all()
    end)
    task.map(text.split(("x"):rep(499), "x"), function()
      local waiting = task.spawn_guarded(1, function()
        waiters = waiters + 1
        signal:wait()
        ended = ended + 1
      end)
      waiting:join()
      local successor = task.spawn_guarded(1, function()
        ended_at_first_start = ended_at_first_start or ended
      end)
      successor:join()
    end)
    assert.equal(500, ended)
    assert.is_true(ended_at_first_start < 100)
  end)

  it("gives others a turn beside many tasks that never wait", function()
    local slept, rounds = false, 0
    local _ <close> = task.spawn(function()
      task.sleep(0.001)
      slept = true
    end)
    task.map(text.split(("x"):rep(199), "x"), function()
      while not slept and rounds < 200000 do
        rounds = rounds + 1
        task.spawn_guarded(1, math.abs, 1):join()
      end
    end)
    assert.is_true(slept)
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
