-- At-least-once delivery: a retry somewhere below applies the write again.
local tevl = require "tevl"

return tevl.fault {
  name = "duplicate_write",
  description = "The write happens twice, and the result shows one.",
  inject = function(call, proceed)
    local result = proceed(call)
    proceed(call)
    return result
  end,
}
