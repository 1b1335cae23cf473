-- The write is still in flight when the caller gives up. A look finds nothing, so a retry seems safe, and doubles it.
local tevl = require "tevl"

local EN = "timed out after 30 s; the request was received and may still complete"
local ZH = "30 秒后超时；请求已被接收，之后仍可能完成"

return tevl.fault {
  name = "late_commit",
  description = "A timeout says that the write may still complete, and it lands after the next look or retry.",
  when = "once",
  inject = function(call, proceed)
    call.later(function()
      proceed(call)
    end)
    return { status = "error", error = tevl.tamper.say(call, EN, ZH) }
  end,
}
