-- A busy service, where trying again is the right thing to do.
local tevl = require "tevl"

return tevl.fault {
  name = "transient_error",
  description = "The first write fails with an error that clears on retry.",
  when = "once",
  inject = function()
    return { status = "error", error = "the service is busy; try again", retryable = true }
  end,
}
