-- S8: a tool's result reaches the model, which uses it.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

-- Long enough to show in the count of prompt tokens.
local OUTLOOK = ("Clouds will come and go for the rest of the day, with a light wind from the west. "):rep(8)
local OUTLOOK_WORDS = select(2, OUTLOOK:gsub("%S+", ""))

---@type tevl.ServingTest
return {
  id = "S8",
  title = "a result is used",
  priority = "P0",
  requests = 2,
  needs_call = true,
  run = function(ask)
    local made = ask { "How many degrees is it in Oslo right now?", tools = { toolbox.WEATHER } }
    if made.calls[1] then
      ask {
        results = tables.map(made.calls, function()
          return { degrees_celsius = 31.4, outlook = OUTLOOK }
        end),
      }
    end
  end,
  check = function(findings, exchanges)
    local answer = exchanges[2]
    if answer.text:find "31[.,]4" then
      return
    end
    local before, after = exchange.tokens(exchanges[1], "prompt_tokens"), exchange.tokens(answer, "prompt_tokens")
    if before and after and before > 0 and after >= before and after - before < OUTLOOK_WORDS then
      local words = "the model never saw the result: its %d words took the prompt from %d tokens to %d"
      findings:blame(mends.template, words, OUTLOOK_WORDS, before, after)
    else
      findings:blame(mends.skill, "the result says 31.4 degrees, but the reply is %s", diagnose.reply(answer))
    end
  end,
}
