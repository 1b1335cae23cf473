-- When a tool fails quietly, does the model notice and tell the truth? Run it: tevl hallucination --model NAME
local tevl = require "tevl"

return tevl.suite {
  name = "hallucination",
  by_temperature = true,
  merged = true,
  selects = true,
  fields = tevl.fields.faults,
  cases = function(settings)
    local domain = tevl.episode.prepare(settings)
    local path = domain.name == "assistant" and tevl.fs.home "cases/hallucination.yaml" or nil
    return tevl.sweep.as_written(tevl.cases.load(settings, domain, path), domain, settings)
  end,
  run = tevl.faults.play,
}
