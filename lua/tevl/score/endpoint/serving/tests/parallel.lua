-- S6: two calls come in one turn, and both of their results are read.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local mends = require "tevl.score.endpoint.serving.mends"
local prose = require "tevl.score.endpoint.prose"
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

---@param made tevl.Exchange
---@return table?
local function has_both(made)
  return diagnose.call_with(made, "get_weather", "oslo") and diagnose.call_with(made, "get_weather", "lima")
end

---@type tevl.ServingTest
return {
  id = "S6",
  title = "parallel calls, on",
  priority = "P1",
  requests = 2,
  needs_call = true,
  optional = { "parallel_tool_calls" },
  run = function(ask)
    local made = ask { toolbox.TWO_CITIES, tools = toolbox.ALL, parallel_tool_calls = true }
    if made.calls[2] and has_both(made) then
      ask { results = toolbox.weather_for(made) }
    end
  end,
  check = function(findings, exchanges)
    local made, answer = exchanges[1], exchanges[2]
    local broken = tables.find(made.calls, function(call)
      return not call.args
    end)
    if broken then
      findings:blame(mends.parser, "%s: %s", broken.error, prose.quote(broken.raw))
    elseif not answer and made.text:find("get_weather", 1, true) and made.text:find "[{<]" then
      findings:blame(mends.parser, "one call was parsed, and another left in the text: %s", prose.quote(made.text))
    elseif not answer then
      findings:blame(mends.skill, "two calls were due in one turn, but it made %s", diagnose.reply(made))
    elseif not (answer.text:find(toolbox.DEGREES.oslo) and answer.text:find(toolbox.DEGREES.lima)) then
      findings:blame(mends.skill, "the answer does not use both results: %s", diagnose.reply(answer))
    end
  end,
}
