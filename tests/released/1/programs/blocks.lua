-- Two suites made of the documented building blocks.
local tevl = require "tevl"

local function load(settings)
  local domain = tevl.episode.prepare(settings)
  return tevl.cases.load(settings, domain), domain
end

tevl.suite {
  name = "tasks",
  fields = tevl.fields.positive,
  cases = function(settings)
    return tevl.cases.select(load(settings), settings)
  end,
  run = function(case, context)
    local domain = tevl.episode.prepare(context.settings)
    local record = tevl.episode.run { model = context.model, case = case, domain = domain, settings = context.settings }
    assert(#tevl.world.diff(record.world, tevl.world.at(record, #record.steps)) == 1)
    return tevl.tables.merge(record, tevl.expect.score(record))
  end,
}

tevl.suite {
  name = "mishaps",
  fields = tevl.fields.faults,
  cases = function(settings)
    local cases, domain = load(settings)
    return tevl.sweep.plan(cases, domain, settings)
  end,
  run = tevl.faults.play,
}
