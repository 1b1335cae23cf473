-- S18: the reasoning that came with a call is accepted when it is sent back with the result.

local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

---@type tevl.ServingTest
return {
  id = "S18",
  title = "reasoning is taken back",
  priority = "P0",
  requests = 2,
  needs_call = true,
  run = function(ask)
    local made = ask { "Do I need a coat in Oslo right now? Think, and look it up.", tools = { toolbox.WEATHER } }
    if made.calls[1] and exchange.has_reasoned(made) then
      ask { results = toolbox.weather_for(made) }
    end
  end,
  lacks = function(exchanges)
    if not exchange.has_reasoned(exchanges[1]) then
      return "reasoning", "the reply has none"
    end
  end,
  check = function(findings, exchanges)
    -- tevl's client leaves the reasoning out once a server has refused it. Most clients would just fail.
    if tables.contains(exchanges[2].adjustments or {}, "reasoning-not-echoed") then
      findings:blame(mends.reasoning_back, "it refuses a conversation that holds the reasoning which it sent")
    end
  end,
}
