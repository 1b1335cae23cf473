-- S3: left to choose, the model answers in words when no tool is of use.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local mends = require "tevl.score.endpoint.serving.mends"
local toolbox = require "tevl.score.endpoint.serving.toolbox"

---@type tevl.ServingTest
return {
  id = "S3",
  title = "tool_choice auto, no call",
  priority = "P0",
  requests = 1,
  run = function(ask)
    ask { "Good morning! Just greet me back. You need no tool for that.", tools = toolbox.ALL, tool_choice = "auto" }
  end,
  check = function(findings, exchanges)
    if exchanges[1].calls[1] then
      findings:blame(mends.skill, "asked only for a greeting, it called %s", diagnose.reply(exchanges[1]))
    end
  end,
}
