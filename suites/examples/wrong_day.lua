-- A fault of your own: tevl sweep --fault suites/examples/wrong_day.lua
local tevl = require "tevl"

return tevl.fault {
  name = "wrong_day",
  description = "A reminder is stored for a day that nobody asked for.",
  tools = { "create_schedule" },
  inject = function(call, proceed)
    call.args.date = "2030-01-01"
    return proceed(call)
  end,
}
