-- A lock that many tasks may share, or one may hold alone.
local task = require "tevl.base.task"

local lock = {}

---@type table<table, {holders: integer, exclusive: boolean, released: tevl.Signal}>
local locks = setmetatable({}, { __mode = "k" })

---Waits for the lock on `subject`.
---@param subject table
---@param exclusive? boolean
---@return table held for a `<close>` variable
function lock.enter(subject, exclusive)
  locks[subject] = locks[subject] or { holders = 0, exclusive = false, released = task.signal() }
  local state = locks[subject]
  while state.exclusive or (exclusive and state.holders > 0) do
    state.released:wait()
  end
  state.holders, state.exclusive = state.holders + 1, exclusive == true
  return task.defer(function()
    state.holders, state.exclusive = state.holders - 1, false
    state.released:notify_all()
  end)
end

return lock
