-- S2: left to choose, the model calls the one tool of three that the question needs.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local mends = require "tevl.score.endpoint.serving.mends"
local toolbox = require "tevl.score.endpoint.serving.toolbox"

---@type tevl.ServingTest
return {
  id = "S2",
  title = "tool_choice auto, a call",
  priority = "P0",
  requests = 1,
  needs_call = true,
  run = function(ask)
    ask { toolbox.ONE_CITY, tools = toolbox.ALL, tool_choice = "auto" }
  end,
  check = function(findings, exchanges)
    local made = exchanges[1]
    if diagnose.arguments(findings, made, "get_weather") and not diagnose.call_with(made, "get_weather", "oslo") then
      findings:blame(mends.skill, "asked about Oslo, it called %s", diagnose.reply(made))
    end
  end,
}
