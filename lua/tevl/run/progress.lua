-- Progress on standard error: a bar on a terminal, and plain lines in a pipe.
local planning = require "tevl.run.plan"
local task = require("tevl.base").task
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local progress = {}

local BAR_CELLS, REDRAW_SECONDS = 20, 0.1
local LINES_A_RUN, LINE_SECONDS = 10, 30
local MOST_ERRORS_SHOWN = 10

---@class tevl.Progress
---@field private plan tevl.Plan
---@field private total integer
---@field private done integer
---@field private errors integer
---@field private scores table<tevl.Job, tevl.Tally>
---@field private shown table<string, true>
---@field private shown_count integer
---@field private began number
---@field private on_terminal boolean
---@field private ticker tevl.Task
local Progress = {}
Progress.__index = Progress

local function duration(seconds)
  seconds = math.ceil(seconds)
  if seconds >= 3600 then
    return ("%dh%02dm"):format(seconds // 3600, seconds % 3600 // 60)
  end
  return seconds >= 60 and ("%dm%02ds"):format(seconds // 60, seconds % 60) or ("%ds"):format(seconds)
end

---@class tevl.Tally
---@field total integer
---@field done integer
---@field good integer passed, or handled
---@field scored integer
---@field word string what `good` counts

---Controls and hidden faults have figures of their own, which the closing summary gives.
---@param tally tevl.Tally
local function count(tally, record)
  local good = record.passed
  if type(record.verdict) == "string" then
    tally.word, good = "handled", nil
    if record.control ~= true and record.hidden ~= true then
      good = record.handled == true
    end
  end
  if type(good) == "boolean" and record.unsure ~= true then
    tally.good, tally.scored = tally.good + (good and 1 or 0), tally.scored + 1
  end
end

---Models run side by side, so the slowest decides. Nil until each has finished an episode.
---@private
function Progress:seconds_left()
  local elapsed, longest = task.now() - self.began, 0
  for job, tally in pairs(self.scores) do
    if tally.done < tally.total and not job.stopped then
      longest = math.max(longest, elapsed * (tally.total - tally.done) / tally.done)
    end
  end
  return longest > 0 and longest < math.huge and longest or nil
end

---@private
function Progress:describe()
  local parts, rate = { ("%d/%d"):format(self.done, self.total) }, self.done / (task.now() - self.began)
  local left = self:seconds_left()
  if self.done > 0 then
    parts[#parts + 1] = rate >= 1 and ("%.1f/s"):format(rate) or ("%.1f/min"):format(60 * rate)
  end
  parts[#parts + 1] = left and duration(left) .. " left"
  parts[#parts + 1] = self.errors > 0 and ("%d in error"):format(self.errors) or nil
  for _, job in ipairs(self.plan.jobs) do
    local tally = self.scores[job]
    if tally.scored > 0 then
      parts[#parts + 1] = ("%s %.0f%% %s"):format(job.model.label, 100 * tally.good / tally.scored, tally.word)
    end
  end
  return table.concat(parts, "  ")
end

---Whether a model was stopped, and no other has anything left to play.
---@private
function Progress:is_cut_short()
  local stopped = false
  for job, tally in pairs(self.scores) do
    if not job.stopped and tally.done < tally.total then
      return false
    end
    stopped = stopped or job.stopped ~= nil
  end
  return stopped
end

---@private
function Progress:show()
  if self:is_cut_short() then
    return self.on_terminal and terminal.status ""
  elseif not self.on_terminal then
    return terminal.notice("%s: %s", self.plan.suite.name, self:describe())
  end
  local filled = BAR_CELLS * self.done // math.max(self.total, 1)
  local bar = ("█"):rep(filled) .. ("░"):rep(BAR_CELLS - filled)
  local line = text.printable(("%s %s %s"):format(self.plan.suite.name, bar, self:describe()))
  terminal.status(text.truncate(line, terminal.columns(io.stderr) - 1))
end

---@param plan tevl.Plan
---@return tevl.Progress closable
function progress.start(plan)
  local self = { plan = plan, total = 0, done = 0, errors = 0, scores = {}, shown = {}, shown_count = 0 }
  self.began, self.on_terminal = task.now(), terminal.is_tty(io.stderr)
  for _, job in ipairs(plan.jobs) do
    self.scores[job] = { total = planning.remaining(job), done = 0, good = 0, scored = 0, word = "passed" }
    self.total = self.total + self.scores[job].total
  end
  self.ticker = task.spawn(function()
    while true do
      task.sleep(self.on_terminal and REDRAW_SECONDS or LINE_SECONDS)
      self:show()
    end
  end)
  return setmetatable(self, Progress)
end

---@private
function Progress:mention_error(job, record)
  local key = job.model.label .. tostring(record.error)
  if self.shown_count < MOST_ERRORS_SHOWN and not self.shown[key] then
    self.shown[key], self.shown_count = true, self.shown_count + 1
    terminal.notice("ERROR %s %s: %s", job.model.label, record.case_id, record.error)
  end
end

---@param job tevl.Job
---@param record table
function Progress:add(job, record)
  local tally = self.scores[job]
  self.done, tally.done = self.done + 1, tally.done + 1
  if record.status == "error" then
    self.errors = self.errors + 1
    self:mention_error(job, record)
  else
    count(tally, record)
  end
  if not self.on_terminal and LINES_A_RUN * self.done % self.total < LINES_A_RUN then
    self:show()
  end
end

function Progress:__close()
  self.ticker:cancel()
  if self.on_terminal then
    terminal.status ""
  end
end

return progress
