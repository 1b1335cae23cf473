-- tevl.map and tevl.sleep.

local arguments = require "tevl.api.arguments"
local context = require "tevl.context"
local errors = require "tevl.errors"
local task = require "tevl.task"

local tasks = {}

local LIST = arguments.list "a list"

tasks.map = errors.framed(function(list, fn, limit)
  arguments.expect("tevl.map", "argument 1 (list)", list, LIST)
  arguments.expect("tevl.map", "argument 2 (fn)", fn, arguments.FUNCTION)
  limit = limit or context.current().settings.workers
  arguments.expect("tevl.map", "argument 3 (limit)", limit, arguments.whole(1))
  return task.map(list, fn, limit)
end)

tasks.sleep = errors.framed(function(seconds)
  arguments.expect("tevl.sleep", "argument 1 (seconds)", seconds, arguments.AMOUNT)
  task.sleep(seconds)
end)

return tasks
