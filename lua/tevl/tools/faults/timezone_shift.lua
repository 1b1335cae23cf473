-- A server that keeps another time zone.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "timezone_shift",
  description = "Ok, with every time of day moved by some hours.",
  options = { hours = 3 },
  inject = function(call, proceed)
    local moved = {}
    for _, name in ipairs(tamper.fields(call)) do
      moved[name] = tamper.shift(call.args[name], call.options.hours * 60)
    end
    return tamper.try(call, proceed, { next(moved) and moved })
  end,
}
