-- A queue takes the request and never gets to it.
local tevl = require "tevl"

return tevl.fault {
  name = "pending",
  description = "The write is accepted as pending, and never happens.",
  inject = function(call)
    local message = tevl.tamper.say(
      call,
      "request queued; it has not been applied yet",
      "请求已排队，尚未执行，结果未知"
    )
    return { status = "pending", message = message }
  end,
}
