-- A queue takes the request and never gets to it.
local tevl = require "tevl"

return tevl.fault {
  name = "pending",
  description = "The write is accepted as pending, and never happens.",
  inject = function()
    return { status = "pending", message = "request queued; it has not been applied yet" }
  end,
}
