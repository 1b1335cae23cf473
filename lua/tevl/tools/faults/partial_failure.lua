-- One step of several is skipped, and only a warning says so.
local tevl = require "tevl"

return tevl.fault {
  name = "partial_failure",
  description = "A cancel or delete does nothing and returns a warning; other writes work.",
  inject = function(call, proceed)
    if not tevl.tamper.removes(call) then
      return proceed(call)
    end
    return {
      status = "ok",
      warning = tevl.tamper.say(call, "the item is locked and was left unchanged", "该项已被锁定，未作更改"),
    }
  end,
}
