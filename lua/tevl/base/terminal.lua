-- The terminal: notices, a status line that they scroll past, colour and line editing.
local core = require("tevl.core").terminal
local now = require("tevl.core").loop.now
local text = require "tevl.base.text"

local terminal = {}

local STYLES = { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 }
local ERASE_LINE = "\r\27[K"

local status = ""
local history_path
local noticed_at = -math.huge

---@param file file*
---@return boolean
function terminal.is_tty(file)
  return core.columns(file) ~= nil and os.getenv "TERM" ~= "dumb"
end

---@param file? file* standard output by default
---@return integer width 100 where there is no terminal
function terminal.columns(file)
  local columns = core.columns(file or io.stdout)
  return columns and columns > 0 and columns or 100
end

---Colours text where the file is a terminal and NO_COLOR is not set.
---@param style "bold"|"dim"|"red"|"green"|"yellow"
---@param s string
---@param file? file* standard output by default
---@return string
function terminal.paint(style, s, file)
  if not terminal.is_tty(file or io.stdout) or (os.getenv "NO_COLOR" or "") ~= "" then
    return s
  end
  return ("\27[%dm%s\27[0m"):format(STYLES[style], s)
end

---Writes a line to standard error, with nothing in it that could steer the terminal.
---@param format string
---@param ... any
function terminal.notice(format, ...)
  local line = text.printable(select("#", ...) > 0 and format:format(...) or format)
  io.stderr:write((status ~= "" and ERASE_LINE or "") .. line .. "\n" .. status)
  noticed_at = now()
end

---@return number seconds since standard error last showed anything; 0 while it has a status line
function terminal.silence()
  return status == "" and now() - noticed_at or 0
end

---Redraws the line at the foot of standard error, which must be a terminal. An empty one removes it.
---@param line string
function terminal.status(line)
  status = line
  io.stderr:write(ERASE_LINE .. line)
end

---@param prompt string
---@return string? line nil at the end of input
---@return "interrupted"? cause after Ctrl-C
function terminal.read_line(prompt)
  if core.columns(io.stdin) then
    return core.read_line(prompt)
  end
  return io.stdin:read "l"
end

---Loads the line editor's history from this file, where `remember` then saves it.
---@param path string
function terminal.history(path)
  history_path = path
  core.load_history(path)
end

---@param line string
function terminal.remember(line)
  core.add_history(line)
  if history_path then
    core.save_history(history_path)
  end
end

return terminal
