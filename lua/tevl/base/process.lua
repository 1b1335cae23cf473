-- Child processes that block only the task that waits for them.
local core = require "tevl.core"
local limits = require "tevl.base.limits"
local scheduler = require "tevl.base.scheduler"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"

local process = {}

local SIGNALS = { int = 2, kill = 9, term = 15 }

---@class tevl.Process
---@field pid integer
---@field private handle any
---@field private news tevl.Signal
local Process = {}
Process.__index = Process

---@class tevl.ProcessOptions
---@field [integer] string the program and its arguments
---@field env table<string, string>? the whole environment; inherited by default
---@field cwd string?
---@field stderr "inherit"|"pipe"|nil
---@field supervised boolean? all that it starts ends with it, or with tevl, however that ends; stderr is then a pipe
---@field news tevl.Signal? notified of output and of the exit, for a task that waits for other things too

---@param options tevl.ProcessOptions
---@return tevl.Process?
---@return string? problem
function process.spawn(options)
  local news, command = options.news or task.signal(), tables.append({}, options) --[[@as table]]
  command.cwd, command.supervised = options.cwd, options.supervised
  command.capture_errors = options.supervised or options.stderr == "pipe"
  command.environment = options.env
    and tables.map(tables.keys(options.env), function(name)
      return name .. "=" .. options.env[name]
    end)
  local handle, pid = core.process.spawn(command, scheduler.listen(news), limits.process_line_bytes)
  if not handle then
    return nil, ("%s: %s"):format(options[1], pid)
  end
  return (setmetatable({ handle = handle, news = news, pid = pid }, Process))
end

---@param bytes string
function Process:write(bytes)
  self.handle:write(bytes)
end

function Process:close_input()
  self.handle:close_input()
end

---@param timeout? number seconds
---@return string? line of standard output, without its newline; nil at the end
---@return "timeout"? cause
function Process:read_line(timeout)
  local until_time = timeout and task.now() + timeout
  while true do
    local line, ended = self.handle:take("output", true)
    if line ~= "" then
      return line:sub(-1) == "\n" and line:sub(1, -2) or line
    elseif ended then
      return nil
    elseif not self.news:wait(until_time and until_time - task.now()) then
      return nil, "timeout"
    end
  end
end

---Never waits.
---@param pipe "output"|"errors"
---@return string bytes all that has come since the last time
---@return boolean ended
function Process:take(pipe)
  return self.handle:take(pipe)
end

---Never waits.
---@return integer? code nil while it runs
---@return integer signal
---@return boolean left_input it did not read all that it was sent
function Process:status()
  return self.handle:status()
end

---Reads until the child has closed its pipes.
---@return string output
---@return string errors
function Process:read_all()
  local output, errors = {}, {}
  while true do
    local output_ended, errors_ended
    output[#output + 1], output_ended = self.handle:take "output"
    errors[#errors + 1], errors_ended = self.handle:take "errors"
    if output_ended and errors_ended then
      return table.concat(output), table.concat(errors)
    end
    self.news:wait()
  end
end

---@return integer code
---@return integer signal 0 unless one ended it
function Process:wait()
  while not self.handle:status() do
    self.news:wait()
  end
  local code, signal = self.handle:status()
  return code, signal
end

---@param signal? integer|"int"|"term"|"kill"
function Process:kill(signal)
  self.handle:kill(SIGNALS[signal or "term"] or signal)
end

---Kills the child if it still runs.
function Process:close()
  self.handle:close()
end
Process.__close = Process.close

return process
