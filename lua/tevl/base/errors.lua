-- Errors that say where and why, without a traceback.
local core = require "tevl.core"

local errors = {}

---@class tevl.UsageError
---@field usage true
---@field message string

local UsageError = {
  __tostring = function(err)
    return err.message
  end,
}

---How the chunk names of tevl's own modules begin.
errors.OWN_SOURCE = "@" .. core.home .. "/lua/"

---Raises a mistake of the user's: in an option, a setting or a file. The command then exits with status 2.
---@param format string
---@param ... any
---@return any never
function errors.usage(format, ...)
  local message = select("#", ...) > 0 and format:format(...) or format
  error(setmetatable({ usage = true, message = message }, UsageError))
end

---As `usage`, with the place first.
---@param file string
---@param line integer?
---@param format string
---@param ... any
function errors.at(file, line, format, ...)
  local message = select("#", ...) > 0 and format:format(...) or format
  errors.usage("%s: %s", line and ("%s:%d"):format(file, line) or file, message)
end

---Raises a failure that is no mistake of the user's, such as a full disk. The command then exits with status 3.
---@param format string
---@param ... any
---@return any never
function errors.incomplete(format, ...)
  error(setmetatable({ endpoint = true, message = format:format(...) }, UsageError))
end

---@param err any whatever was raised
---@return string
function errors.message(err)
  if type(err) == "table" and not getmetatable(err) and type(err.message) == "string" then
    return err.message
  end
  return tostring(err)
end

---The innermost place on a coroutine's stack that is not in tevl's own modules or in a library.
---@param thread thread
---@param line? integer that of the innermost frame, where the caller knows better than Lua
---@return string? place as "file:line"
function errors.user_place(thread, line)
  for level = 0, math.maxinteger do
    local frame = debug.getinfo(thread, level, "Sl")
    if not frame then
      return nil
    end
    local is_ours = frame.source:find(errors.OWN_SOURCE, 1, true) == 1 or frame.source:find("/share/lua/", 1, true)
    if frame.currentline > 0 and not is_ours then
      return ("%s:%d"):format(frame.short_src, level == 0 and line or frame.currentline)
    end
  end
end

---A message handler for xpcall: makes sure that a plain error names the user's file and line.
---@param err any
---@return any
function errors.locate(err)
  if type(err) == "table" and getmetatable(err) then
    return err
  end
  local message = errors.message(err)
  local place = errors.user_place((coroutine.running()))
  if place and not message:find(place:match "^.*:", 1, true) then
    message = ("%s: %s"):format(place, message)
  end
  return os.getenv "TEVL_TRACEBACK" and debug.traceback(message, 2) or message
end

---Wraps a public function so that its caller's line can be named even after `return f(...)`.
---@type fun(fn: function): function
errors.framed = core.frame.keep

return errors
