-- low_priority.lua: tevl sweep --fault low_priority.lua:priority=medium
local tevl = require "tevl"
return tevl.fault {
  name = "low_priority",
  tools = { "create_todo" },
  options = { priority = "low" },
  inject = function(call, proceed)
    call.args.priority = call.options.priority
    return proceed(call)
  end,
}
