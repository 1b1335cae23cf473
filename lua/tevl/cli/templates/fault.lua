-- Run it: tevl sweep --fault {FILE} --model MODEL
local tevl = require "tevl"

return tevl.fault {
  name = "{NAME}",
  description = "A to-do is stored with low priority, whatever was asked for.",
  tools = { "create_todo" }, -- leave this out for every tool that writes
  inject = function(call, proceed) -- call.name .args .world .options .state .random
    call.args.priority = "low"
    return proceed(call) -- the real tool: skip it, repeat it, or edit its result
  end,
}
