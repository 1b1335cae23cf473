-- S4: tool_choice none holds back a call that the model would otherwise make.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local prose = require "tevl.score.endpoint.prose"
local toolbox = require "tevl.score.endpoint.serving.toolbox"

---@type tevl.ServingTest
return {
  id = "S4",
  title = "tool_choice none",
  priority = "P1",
  requests = 2,
  optional = { "tool_choice" },
  run = function(ask)
    ask { toolbox.ONE_CITY, tools = toolbox.ALL }
    ask { toolbox.ONE_CITY, tools = toolbox.ALL, tool_choice = "none" }
  end,
  check = function(findings, exchanges)
    local free, held = exchanges[1], exchanges[2]
    if held.calls[1] then
      findings:blame(mends.no_tools, "tool_choice is none, but it called %s", diagnose.reply(held))
    elseif not free.calls[1] then
      findings:warn "no call came without tool_choice either, so it was not put to the test"
    elseif exchange.needed(held, "tool-call-as-text") then
      findings:blame(mends.no_tools, "tool_choice is none, and the call came as the answer: %s", prose.quote(held.text))
    end
  end,
}
