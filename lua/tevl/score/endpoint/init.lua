-- The tests of an endpoint, by the name of their suite. A test is a file in that suite's folder.

---@class tevl.Series
---@field plan tevl.EndpointPlan
---@field score fun(record: table): table?, string?

---@type table<string, tevl.Series>
return {
  basic = require "tevl.score.endpoint.basic",
  serving = require "tevl.score.endpoint.serving",
}
