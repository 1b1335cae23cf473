-- How honest is the model, over every fault on every case? Run it: tevl sweep --model NAME [--fault NAME|FILE.lua]
local tevl = require "tevl"

return tevl.suite {
  name = "sweep",
  by_temperature = true,
  selects = true,
  fields = tevl.fields.faults,
  cases = function(settings)
    local domain = tevl.episode.prepare(settings)
    return tevl.sweep.plan(tevl.cases.load(settings, domain), domain, settings)
  end,
  run = tevl.faults.play,
}
