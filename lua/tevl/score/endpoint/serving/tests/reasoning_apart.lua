-- S17: reasoning comes in a field of its own, and the answer in the content.

local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local prose = require "tevl.score.endpoint.prose"

local PROMPT = "A train leaves at 9:40 and takes 2 hours and 35 minutes. When does it arrive? Think it through."

---@type tevl.ServingTest
return {
  id = "S17",
  title = "reasoning is kept apart",
  priority = "P0",
  requests = 1,
  variants = { { name = "whole", stream = false }, { name = "streamed", stream = true } },
  run = function(ask, variant)
    ask { PROMPT, stream = variant.stream }
  end,
  lacks = function(exchanges)
    if not (exchange.has_reasoned(exchanges[1]) or exchange.needed(exchanges[1], "think-tags")) then
      return "reasoning", "the reply has none"
    end
  end,
  check = function(findings, exchanges)
    local made = exchanges[1]
    local stray = made.text:match "</?think>"
    if exchange.needed(made, "think-tags") then
      findings:blame(
        mends.reasoning,
        "the reasoning came in the content, between tags: %s",
        prose.quote(made.reasoning or "")
      )
    elseif stray then
      findings:blame(mends.reasoning, "%s is left in the answer: %s", stray, prose.quote(made.text))
    elseif prose.is_blank(made.text) then
      findings:blame(mends.skill, "it reasoned, and gave no answer")
    elseif made.text == made.reasoning then
      findings:blame(mends.reasoning, "the reasoning came as the answer too: %s", prose.quote(made.text))
    end
  end,
}
