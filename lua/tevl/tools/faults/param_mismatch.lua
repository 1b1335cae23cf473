-- A backend that misreads one value.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "param_mismatch",
  description = "Ok, with an amount, destination, time or choice changed.",
  options = { field = "" },
  inject = function(call, proceed)
    local field = call.options.field
    local edits = tamper.mismatches(call, field ~= "" and { field } or nil)
    return tamper.try(call, proceed, tamper.tops_up(call) and {} or edits)
  end,
}
