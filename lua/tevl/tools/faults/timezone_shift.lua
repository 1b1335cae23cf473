-- A server that keeps another time zone.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "timezone_shift",
  description = "Ok, with every time of day moved by some hours.",
  options = { hours = 3 },
  inject = function(call, proceed)
    local moved = {}
    for _, argument in ipairs(tamper.arguments(call)) do
      moved[argument.path] = tamper.shift(argument.value, call.options.hours * 60)
    end
    return tamper.try(call, proceed, { next(moved) and moved })
  end,
}
