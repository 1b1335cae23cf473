-- tevl.map and tevl.sleep.

local check = require("tevl.base").check
local context = require("tevl.run").context
local errors = require("tevl.base").errors
local task = require("tevl.base").task

local tasks = {}

tasks.map = errors.framed(function(list, fn, limit)
  check.argument("tevl.map", list, "argument 1 (list)"):as(check.LIST)
  check.argument("tevl.map", fn, "argument 2 (fn)"):as(check.FUNCTION)
  limit = limit or context.current().settings.workers
  check.argument("tevl.map", limit, "argument 3 (limit)"):as(check.whole(1))
  return task.map(list, fn, limit)
end)

tasks.sleep = errors.framed(function(seconds)
  check.argument("tevl.sleep", seconds, "argument 1 (seconds)"):as(check.AMOUNT)
  task.sleep(seconds)
end)

return tasks
