-- Keeps code that tevl may run any number of times from starting programs and sending data.
local errors = require "tevl.base.errors"
local task = require "tevl.base.task"

local seal = {}

---Raises an error if this task is sealed.
---@param what string the name of the function that would reach out
function seal.check(what)
  local words = task.locals().seal
  if words then
    errors.usage("%s %s", what, words)
  end
end

---Seals this task, and those that it starts.
---@param words string an error's message, which follows the function's name
---@return table held for a `<close>` variable
function seal.enter(words)
  local locals = task.locals()
  local before = locals.seal
  locals.seal = words
  return task.defer(function()
    locals.seal = before
  end)
end

for name, library in pairs { ["os.execute"] = os, ["io.popen"] = io } do
  local key = name:match "%a+$"
  local original = library[key]
  library[key] = function(...)
    seal.check(name)
    return original(...)
  end
end

return seal
