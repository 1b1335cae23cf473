-- Runs coroutines on the event loop. A task parks until something wakes it, and may be woken for nothing:
-- whoever parks checks again what it was waiting for.
local core = require "tevl.core"
local errors = require "tevl.base.errors"

local scheduler = {}

---@class tevl.Task
---@field ticket integer by which the event loop wakes it
---@field thread thread
---@field locals table
---@field busy_limit number? CPU seconds that users' code in it may use without waiting
---@field deadline { at: number, message: string }?
---@field outcome table? once it has ended: whether it finished, then its results or its error
---@field watchers tevl.Task[]? woken when it ends
---@field ended tevl.Task[]? a list to add it to when it ends
---@field queued boolean?
---@field behind tevl.Task? the next in the queue
---@field parked boolean? it yielded in order to wait
---@field nested boolean? it waits without having yielded
---@field doomed any the error to end it with, once it can be closed

-- How long ready tasks may keep the loop from reading replies, whose latency that would add to.
local POLL_INTERVAL = 0.001

-- Tasks that give way go on this many at a time, since one at a time takes a sixth more CPU: the caches go cold. Others
-- that are always ready hold a batch up for only so many seconds.
local BATCH, MOST_GIVING_WAY = 64, 0.25

local now = core.loop.now
local tasks, listeners = {}, setmetatable({}, { __mode = "v" })
local first, last ---@type tevl.Task?, tevl.Task? the ends of the queue of tasks that are ready
local tickets, last_ticket, polled_at = {}, 0, 0
local giving_way, giving_way_since = {}, 0

---@type tevl.Task
scheduler.current = nil

---What Ctrl-C does just now.
---@type fun()?
scheduler.on_interrupt = nil

---@param task tevl.Task
function scheduler.wake(task)
  if task.queued or task.outcome then
    return
  elseif last then
    last.behind = task
  else
    first = task
  end
  task.queued, last = true, task
end

---A ticket whose news goes to `listener:notify_all()`, for as long as someone else holds the listener.
---@param listener tevl.Signal
---@return integer
function scheduler.listen(listener)
  last_ticket = last_ticket + 1
  listeners[last_ticket] = listener
  return last_ticket
end

local function finish(task, outcome)
  task.outcome, tasks[task.ticket] = outcome, nil
  if task.ended then
    table.insert(task.ended, task)
  end
  for _, watcher in ipairs(task.watchers or {}) do
    scheduler.wake(watcher)
  end
end

---Ends a task by closing its coroutine, which no pcall in it can prevent.
---@param task tevl.Task
---@param err any
function scheduler.kill(task, err)
  if task.outcome then
    return
  elseif coroutine.status(task.thread) ~= "suspended" then
    task.doomed = err
    return scheduler.wake(task)
  end
  finish(task, { false, err, n = 2 })
  coroutine.close(task.thread)
end

local function kill_in_place(task, message, line)
  local place = errors.user_place(task.thread, line)
  scheduler.kill(task, place and ("%s: %s"):format(place, message) or message)
end

---@param fn function
---@param ... any
---@return tevl.Task
function scheduler.start(fn, ...)
  local parent, arguments = scheduler.current or {}, table.pack(...)
  last_ticket = last_ticket + 1
  local task = {
    ticket = last_ticket,
    locals = core.tables.merge(parent.locals),
    busy_limit = parent.busy_limit,
    queued = false,
    parked = false,
  }
  task.thread = coroutine.create(function()
    finish(task, table.pack(xpcall(fn, errors.locate, table.unpack(arguments, 1, arguments.n))))
  end)
  tasks[task.ticket] = task
  scheduler.wake(task)
  return task
end

local function resume(task)
  if task.doomed then
    return scheduler.kill(task, task.doomed)
  elseif task.deadline and now() >= task.deadline.at then
    return kill_in_place(task, task.deadline.message)
  end
  local outer = scheduler.current
  scheduler.current = task
  local state, detail = core.watchdog.resume(task.thread, task.busy_limit, errors.OWN_SOURCE)
  scheduler.current = outer
  if state == "overran" then
    local message = ("ran for %g seconds without finishing: is this an endless loop?"):format(task.busy_limit)
    kill_in_place(task, message, detail)
  elseif state == "failed" then
    finish(task, { false, detail, n = 2 })
  elseif state == "preempted" or (state == "waiting" and not task.parked) then
    scheduler.wake(task)
  end
end

local function poll(block)
  local count, alive, interrupted = core.loop.run(block, tickets)
  polled_at = now()
  for index = 1, count do
    local ticket = tickets[index]
    if tasks[ticket] then
      scheduler.wake(tasks[ticket])
    elseif listeners[ticket] then
      listeners[ticket]:notify_all()
    end
  end
  if interrupted and scheduler.on_interrupt then
    scheduler.on_interrupt()
  end
  assert(alive or interrupted or not block, "every task is waiting for another")
end

local function step()
  if not first or now() - polled_at > POLL_INTERVAL then
    poll(not (first or giving_way[1]))
    if giving_way[1] and (not first or polled_at - giving_way_since > MOST_GIVING_WAY) then
      for _ = 1, math.min(#giving_way, BATCH) do
        scheduler.wake(table.remove(giving_way, 1))
      end
      giving_way_since = polled_at
    end
  end
  local task = first
  if task then
    first, last = task.behind, task.behind and last
    task.queued, task.behind = false, nil
    if task.nested then
      task.nested = false
    elseif not task.outcome then
      resume(task)
    end
  end
end

---Lets other tasks run until this one is woken.
function scheduler.park()
  local task = scheduler.current
  local _ <close> = task.deadline and core.loop.timer(task.deadline.at - now(), task.ticket)
  if coroutine.running() == task.thread and coroutine.isyieldable() then
    task.parked = true
    coroutine.yield()
    task.parked = false
    return
  end
  -- Inside `require`, a sort or the user's own coroutine, a yield would not reach the scheduler: run it here.
  task.nested = true
  while task.nested do
    step()
  end
  if task.doomed then
    error(task.doomed, 0)
  elseif task.deadline and now() >= task.deadline.at then
    error(task.deadline.message, 0)
  end
end

---Lets other tasks run until none is ready. It goes before long work that no server is waiting for.
function scheduler.give_way()
  giving_way_since = giving_way[1] and giving_way_since or now()
  table.insert(giving_way, scheduler.current)
  scheduler.park()
end

---Runs the loop until the task has ended.
---@param task tevl.Task
function scheduler.run(task)
  while not task.outcome do
    step()
  end
end

return scheduler
