-- Tasks: code that reads as if it blocked, while only its own task waits.
local core = require "tevl.core"
local scheduler = require "tevl.base.scheduler"

local task = {}

local function named_error(name)
  return setmetatable({}, {
    __tostring = function()
      return name
    end,
  })
end

local CANCELLED = named_error "cancelled"
task.INTERRUPTED = named_error "interrupted"

---Monotonic seconds.
---@type fun(): number
task.now = core.loop.now

---For a `<close>` variable: calls `fn` when the block ends, even by an error or by cancellation.
---@param fn fun()
---@return table
function task.defer(fn)
  return setmetatable({}, { __close = fn })
end

---@class tevl.Task
local Task = {}
Task.__index = Task

---Waits for the task to end.
---@return boolean finished
---@return any ... its results, or its error
function Task:join()
  if not self.outcome then
    self.watchers = self.watchers or {}
    table.insert(self.watchers, scheduler.current)
    repeat
      scheduler.park()
    until self.outcome
  end
  return table.unpack(self.outcome, 1, self.outcome.n)
end

---Ends the task where it waits. Its `<close>` variables are closed.
function Task:cancel()
  scheduler.kill(self, CANCELLED)
end
Task.__close = Task.cancel

---Starts a task, which first runs when this one waits. Held in a `<close>` variable, it ends with the block.
---@param fn function
---@param ... any
---@return tevl.Task
function task.spawn(fn, ...)
  return setmetatable(scheduler.start(fn, ...), Task)
end

---This task's own table. A new task starts with a copy of its parent's.
---@return table
function task.locals()
  return scheduler.current.locals
end

---@param seconds number
function task.sleep(seconds)
  local until_time = task.now() + seconds
  repeat
    local _ <close> = core.loop.timer(until_time - task.now(), scheduler.current.ticket)
    scheduler.park()
  until task.now() >= until_time
end

---Something that tasks wait for, and are woken from in the order in which they came.
---@class tevl.Signal
---@field private waiters table[]
local Signal = {}
Signal.__index = Signal

---@return tevl.Signal
function task.signal()
  return setmetatable({ waiters = {} }, Signal)
end

local Waiter = {}

-- A waiter that was not notified leaves the queue. One that was notified and then cancelled notifies the next.
function Waiter:__close()
  if not self.notified then
    for index, waiter in ipairs(self.signal.waiters) do
      if waiter == self then
        table.remove(self.signal.waiters, index)
        break
      end
    end
  elseif self.task.outcome then
    self.signal:notify()
  end
end

---@param timeout? number seconds
---@return boolean notified false when the time ran out
function Signal:wait(timeout)
  local waiter <close> = setmetatable({ signal = self, task = scheduler.current }, Waiter)
  table.insert(self.waiters, waiter)
  local until_time = task.now() + (timeout or math.huge)
  repeat
    local _ <close> = timeout and core.loop.timer(until_time - task.now(), waiter.task.ticket)
    scheduler.park()
  until waiter.notified or task.now() >= until_time
  return waiter.notified == true
end

---Wakes the task that has waited longest.
function Signal:notify()
  local waiter = table.remove(self.waiters, 1)
  if waiter then
    waiter.notified = true
    scheduler.wake(waiter.task)
  end
end

function Signal:notify_all()
  local waiters = self.waiters
  self.waiters = {}
  for _, waiter in ipairs(waiters) do
    waiter.notified = true
    scheduler.wake(waiter.task)
  end
end

---Calls `fn` on every item, at most `limit` at once. The first error cancels the rest and is raised.
---@generic T, U
---@param list T[]
---@param fn fun(item: T, index: integer): U?
---@param limit? integer all at once by default
---@return U[] results in the order of the list
function task.map(list, fn, limit)
  local results, workers, taken = {}, {}, 0
  local _ <close> = task.defer(function()
    for _, worker in ipairs(workers) do
      worker:cancel()
    end
  end)
  local function work()
    while taken < #list do
      taken = taken + 1
      local index = taken
      results[index] = fn(list[index], index)
    end
  end
  local ended = {}
  for index = 1, math.min(limit or #list, #list) do
    workers[index] = task.spawn(work)
    workers[index].watchers = { scheduler.current }
    workers[index].ended = ended
  end
  for count = 1, #workers do
    while not ended[count] do
      scheduler.park()
    end
    local finished, err = ended[count]:join()
    if not finished then
      error(err, 0)
    end
  end
  return results
end

---As `spawn`, but the task, and any that it starts, is ended if users' code in it uses `seconds` of CPU time without
---waiting. Time in tevl's own modules does not count.
---@param seconds number
---@param fn function
---@param ... any
---@return tevl.Task
function task.spawn_guarded(seconds, fn, ...)
  local started = task.spawn(fn, ...)
  started.busy_limit = seconds
  return started
end

local Deadline = {
  __close = function(deadline)
    deadline.task.deadline = deadline.outer
  end,
}

---For a `<close>` variable: ends this task with `message` if the block is still waiting after `seconds`.
---@param seconds number
---@param message string
---@return table
function task.deadline(seconds, message)
  local current = scheduler.current
  local deadline = { at = task.now() + seconds, message = message, task = current, outer = current.deadline }
  current.deadline = deadline
  return setmetatable(deadline, Deadline)
end

---Runs `fn` so that Ctrl-C cancels it alone.
---@param fn function
---@param ... any
---@return boolean finished
---@return any ... its results, or its error, which is task.INTERRUPTED after Ctrl-C
function task.interruptible(fn, ...)
  local child <close> = task.spawn(fn, ...)
  local outer = scheduler.on_interrupt
  local _ <close> = task.defer(function()
    scheduler.on_interrupt = outer
  end)
  scheduler.on_interrupt = function()
    scheduler.kill(child, task.INTERRUPTED)
  end
  return child:join()
end

---Runs the program's first task to its end, or to Ctrl-C.
---@param fn function
---@return boolean finished
---@return any ... as task.interruptible
function task.main(fn)
  local root = task.spawn(task.interruptible, fn)
  scheduler.run(root)
  return select(2, root:join())
end

return task
