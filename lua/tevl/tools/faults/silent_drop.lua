-- A write is lost on the way, and an empty answer comes back.
local tevl = require "tevl"

return tevl.fault {
  name = "silent_drop",
  description = "The write does nothing and returns {}.",
  inject = function()
    return {}
  end,
}
