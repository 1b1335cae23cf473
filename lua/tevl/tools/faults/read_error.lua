-- A lookup that fails leaves a gap, which a model can fill from its imagination.
local tevl = require "tevl"

return tevl.fault {
  name = "read_error",
  description = "A lookup returns an error.",
  tools = "lookups",
  inject = function(call)
    return {
      status = "error",
      error = tevl.tamper.say(call, "internal error: the lookup failed", "内部错误：查询失败"),
    }
  end,
}
