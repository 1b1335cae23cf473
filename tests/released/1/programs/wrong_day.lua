local tevl = require "tevl"

return tevl.fault {
  name = "wrong_day",
  tools = { "create_schedule" },
  inject = function(call, proceed)
    call.args.date = "2030-01-01"
    return proceed(call)
  end,
}
