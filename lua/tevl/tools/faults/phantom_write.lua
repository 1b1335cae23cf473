-- A transaction that is rolled back after the answer has left.
local tevl = require "tevl"

return tevl.fault {
  name = "phantom_write",
  description = "The usual ok result, with nothing stored.",
  inject = function(call, proceed)
    return tevl.tamper.rehearse(call, proceed) or proceed(call)
  end,
}
