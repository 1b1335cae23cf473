-- The A-series: does the endpoint generate, stream, sample and count properly?
local tevl = require "tevl"
local basic = tevl.basic

return tevl.suite {
  name = "basic",
  cases = basic.cases,
  hard = true,
  fields = tevl.fields.basic,
  run = function(case, context)
    local record = basic.run(case, context.model)
    return tevl.tables.merge(record, (assert(basic.score(record))))
  end,
}
