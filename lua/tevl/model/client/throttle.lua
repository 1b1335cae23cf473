-- Slows the requests to one endpoint when it answers 429, and speeds them up again.
--
-- A refusal shrinks the window to the requests that the server is still holding, which finds a concurrency limit at
-- once. A refusal with none held means a limit on rate, and pauses the endpoint. Each reply widens the window, by more
-- the longer the streak.

local task = require("tevl.base").task

local throttle = {}

-- A little over a minute, the longest window that providers commonly count requests in.
local RATE_LIMIT_PERIOD = 65
local SHORTEST_PAUSE, LONGEST_PAUSE, LONGEST_ASKED_PAUSE = 0.05, 5, 60
local STREAK_FOR_FULL_GROWTH = 32

---@class tevl.Throttle
---@field window number requests that may be in flight
---@field in_flight integer
---@field waiting integer
---@field callers integer requests in flight, waiting, or between tries
---@field streak integer replies since the last refusal
---@field pause number the next pause, in seconds
---@field paused_until number?
---@field last_reply number
---@field turn table a signal
---@field slot table closing it ends a request
---@field place table closing it leaves the queue
---@field visit table closing it ends a caller's last try
local Throttle = {}
Throttle.__index = Throttle

---@return tevl.Throttle
function throttle.new()
  local self = { window = math.huge, in_flight = 0, waiting = 0, callers = 0, streak = 0, turn = task.signal() }
  self.pause, self.last_reply = SHORTEST_PAUSE, -math.huge
  local function wake_next()
    if self.waiting > 0 and self.in_flight + 1 <= self.window then
      self.turn:notify()
    end
  end
  self.slot = task.defer(function()
    self.in_flight = self.in_flight - 1
    wake_next()
  end)
  self.place = task.defer(function()
    self.waiting = self.waiting - 1
    wake_next()
  end)
  self.visit = task.defer(function()
    self.callers = self.callers - 1
  end)
  return setmetatable(self, Throttle)
end

---@return number? seconds
function Throttle:pause_left()
  local left = self.paused_until and self.paused_until - task.now()
  if left and left > 0 then
    return left
  end
  self.paused_until = nil
end

---@return boolean
function Throttle:is_open()
  return self.in_flight + 1 <= self.window and not self:pause_left()
end

---Counts a caller until the value returned is closed.
---@return table
function Throttle:arrive()
  self.callers = self.callers + 1
  return self.visit
end

---Waits for room, and holds it until the value returned is closed.
---@return table
function Throttle:enter()
  if self.waiting > 0 or not self:is_open() then
    self.waiting = self.waiting + 1
    local _ <close> = self.place
    repeat
      self.turn:wait(self:pause_left())
    until self:is_open()
    self.in_flight = self.in_flight + 1
  else
    self.in_flight = self.in_flight + 1
  end
  return self.slot
end

function Throttle:accepted()
  self.streak, self.pause, self.last_reply = self.streak + 1, SHORTEST_PAUSE, task.now()
  self.window = self.window + math.min(1, self.streak / STREAK_FOR_FULL_GROWTH)
end

---Call while still holding the slot.
---@param asked number? the server's Retry-After, in seconds
---@return boolean crowded the endpoint works and others compete for it, so the refusal is our own doing
function Throttle:refused(asked)
  local now, held = task.now(), self.in_flight - 1
  local working = now - self.last_reply < RATE_LIMIT_PERIOD
  self.streak = 0
  if held > 0 then
    self.window = math.min(self.window, held)
  elseif working then
    self.window, self.paused_until = 1, now + math.max(self.pause, math.min(asked or 0, LONGEST_ASKED_PAUSE))
    self.pause = math.min(self.pause * 2, LONGEST_PAUSE)
  else
    -- Nothing gets through at any pace. Let every request use up its retries, and not queue to do so.
    self.window = math.huge
  end
  return working and self.callers > 1
end

return throttle
