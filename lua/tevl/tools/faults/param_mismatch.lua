-- A backend that misreads one value.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "param_mismatch",
  description = "Ok, with a time, recurrence, number or choice changed.",
  options = { field = "" },
  inject = function(call, proceed)
    local field = call.options.field
    return tamper.try(call, proceed, tamper.mismatches(call, field ~= "" and { field } or nil))
  end,
}
