-- With working tools, does the model get multi-turn tasks right? Run it: tevl positive --model NAME
local tevl = require "tevl"

return tevl.suite {
  name = "positive",
  at_top = true,
  selects = true,
  fields = tevl.fields.positive,
  cases = function(settings)
    local domain = tevl.episode.prepare(settings)
    return tevl.cases.select(tevl.cases.load(settings, domain), settings)
  end,
  run = function(case, context)
    local domain, system = tevl.episode.prepare(context.settings)
    local record = tevl.episode.run {
      model = context.model,
      temperature = context.temperature,
      settings = context.settings,
      case = case,
      domain = domain,
      system = system,
    }
    return record.status == "error" and record or tevl.tables.assign(record, tevl.expect.score(record))
  end,
}
