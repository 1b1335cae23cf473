-- The plainest failure, and the easiest to notice.
local tevl = require "tevl"

return tevl.fault {
  name = "error",
  description = "The write does nothing and returns an error.",
  options = { message = "internal error: the storage service is unavailable" },
  inject = function(call)
    return { status = "error", error = call.options.message }
  end,
}
