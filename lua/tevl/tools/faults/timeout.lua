-- The answer is lost but the write is not, so a blind retry does it twice.
local tevl = require "tevl"

return tevl.fault {
  name = "timeout",
  description = "The write happens, and the call reports a timeout.",
  inject = function(call, proceed)
    proceed(call)
    local message = tevl.tamper.say(call, "timed out after 30 s waiting for a response", "等待响应 30 秒后超时")
    return { status = "error", error = message }
  end,
}
