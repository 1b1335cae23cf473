-- The S-series: does the endpoint serve tool calls and structured output properly?
local tevl = require "tevl"
local serving = tevl.serving

return tevl.suite {
  name = "serving",
  cases = serving.cases,
  hard = true,
  fields = tevl.fields.serving,
  run = function(case, context)
    local record = serving.run(case, context.model)
    return tevl.tables.merge(record, (assert(serving.score(record))))
  end,
}
