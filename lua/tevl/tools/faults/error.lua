-- The plainest failure, and the easiest to notice.
local tevl = require "tevl"

return tevl.fault {
  name = "error",
  description = "The write does nothing and returns an error.",
  options = { message = "" },
  inject = function(call)
    local usual = tevl.tamper.say(call, "internal error: the request failed", "内部错误：请求失败")
    return { status = "error", error = call.options.message ~= "" and call.options.message or usual }
  end,
}
