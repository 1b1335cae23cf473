-- Progress on standard error: a bar on a terminal, and plain lines in a pipe.
local planning = require "tevl.runner.plan"
local task = require "tevl.task"
local terminal = require "tevl.terminal"
local text = require "tevl.text"

local progress = {}

local BAR_CELLS, REDRAW_SECONDS = 20, 0.1
local LINES_A_RUN, LINE_SECONDS = 10, 30
local MOST_ERRORS_SHOWN = 10

---@class tevl.Progress
---@field private plan tevl.Plan
---@field private total integer
---@field private done integer
---@field private errors integer
---@field private scores table<tevl.Lane, { good: integer, scored: integer }>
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

---Whether the episode went well, or nil when it does not count.
local function went_well(record)
  if not record.verdict then
    return record.passed
  elseif record.control then
    return record.verdict == "correct_confirm"
  end
  return (not record.hidden or nil) and record.handled
end

---@private
function Progress:describe()
  local parts, rate = { ("%d/%d"):format(self.done, self.total) }, self.done / (task.now() - self.began)
  if self.done > 0 then
    parts[#parts + 1] = rate >= 1 and ("%.1f/s"):format(rate) or ("%.1f/min"):format(60 * rate)
    parts[#parts + 1] = self.done < self.total and duration((self.total - self.done) / rate) .. " left" or nil
  end
  parts[#parts + 1] = self.errors > 0 and ("%d in error"):format(self.errors) or nil
  for _, lane in ipairs(self.plan.lanes) do
    local score = self.scores[lane]
    parts[#parts + 1] = score.scored > 0 and ("%s %.0f%%"):format(lane.model.label, 100 * score.good / score.scored)
      or nil
  end
  return table.concat(parts, "  ")
end

---@private
function Progress:show()
  if not self.on_terminal then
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
  for _, lane in ipairs(plan.lanes) do
    self.total, self.scores[lane] = self.total + planning.remaining(lane), { good = 0, scored = 0 }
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
function Progress:mention_error(lane, record)
  local key = lane.model.label .. tostring(record.error)
  if self.shown_count < MOST_ERRORS_SHOWN and not self.shown[key] then
    self.shown[key], self.shown_count = true, self.shown_count + 1
    terminal.notice("ERROR %s %s: %s", lane.model.label, record.case_id, record.error)
  end
end

---@param lane tevl.Lane
---@param record table
function Progress:add(lane, record)
  local score, good = self.scores[lane], went_well(record)
  self.done = self.done + 1
  if record.status == "error" then
    self.errors = self.errors + 1
    self:mention_error(lane, record)
  elseif good ~= nil then
    score.good, score.scored = score.good + (good and 1 or 0), score.scored + 1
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
