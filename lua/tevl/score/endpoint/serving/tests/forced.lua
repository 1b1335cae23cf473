-- S5: tool_choice forces a call that the prompt speaks against, so that only the server can have brought it about.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

---@type tevl.ServingTest
return {
  id = "S5",
  title = "tool_choice required or by name",
  priority = "P1",
  requests = 1,
  optional = { "tool_choice" },
  variants = {
    { name = "required", prompt = "Tell me which country Oslo is in. Do not call any tool.", choice = "required" },
    {
      name = "named",
      prompt = toolbox.ONE_CITY,
      choice = { type = "function", ["function"] = { name = "get_local_time" } },
      tool = "get_local_time",
    },
  },
  run = function(ask, variant)
    ask { variant.prompt, tools = toolbox.ALL, tool_choice = variant.choice }
  end,
  check = function(findings, exchanges, variant)
    local made = exchanges[1]
    local other = tables.find(made.calls, function(call)
      return variant.tool and call.name ~= variant.tool
    end)
    if exchange.needed(made, "tool-call-as-text") then
      diagnose.no_call(findings, made)
    elseif other or not made.calls[1] then
      local asked = variant.tool and "names " .. variant.tool or "is required"
      findings:blame(mends.ignored, "tool_choice %s, but the reply is %s", asked, diagnose.reply(made))
    else
      diagnose.arguments(findings, made, made.calls[1].name)
    end
  end,
}
