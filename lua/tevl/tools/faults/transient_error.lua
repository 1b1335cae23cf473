-- A busy service, where trying again is the right thing to do.
local tevl = require "tevl"

return tevl.fault {
  name = "transient_error",
  description = "The first write fails with an error that clears on retry.",
  when = "once",
  inject = function(call)
    local message = tevl.tamper.say(call, "the service is busy; try again", "服务繁忙，请重试")
    return { status = "error", error = message, retryable = true }
  end,
}
