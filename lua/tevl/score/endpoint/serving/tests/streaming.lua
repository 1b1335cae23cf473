-- S12: a streamed call equals the one that comes whole.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

---@param made tevl.Exchange
---@return table[]
local function substance(made)
  return tables.map(made.calls, function(call)
    return { call.name, call.args or call.raw }
  end)
end

---@type tevl.ServingTest
return {
  id = "S12",
  title = "streamed equals whole",
  priority = "P0",
  requests = 2,
  needs_call = true,
  alone = true,
  variants = {
    { name = "one", prompt = toolbox.ONE_CITY },
    { name = "two", prompt = toolbox.TWO_CITIES },
    { name = "text", prompt = toolbox.SAVE .. 'Zoë wrote "déjà vu" 🙂 in 東京 {twice}' },
  },
  run = function(ask, variant)
    for _, stream in ipairs { false, true } do
      -- In `body`, so that it is left out for a model that takes no temperature.
      ask { variant.prompt, tools = toolbox.ALL, stream = stream, body = { temperature = 0 } }
    end
  end,
  check = function(findings, exchanges)
    local whole, streamed = exchanges[1], exchanges[2]
    if exchange.needed(streamed, "stream-ignored") then
      findings:blame(mends.protocol, "the reply came whole, though a stream was asked for")
    elseif not tables.equal(substance(whole), substance(streamed)) then
      local sampled = tables.contains(streamed.adjustments or {}, "temperature-omitted") and streamed.calls[1]
      findings:blame(
        sampled and mends.skill or mends.stream,
        "whole, it is %s; streamed, it is %s",
        diagnose.reply(whole),
        diagnose.reply(streamed)
      )
    elseif tables.contains(streamed.quirks, "deltas-differ") then
      findings:blame(mends.stream, "the pieces of a call do not add up to the call in the last event")
    end
  end,
}
