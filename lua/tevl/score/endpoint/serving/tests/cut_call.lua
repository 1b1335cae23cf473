-- S14: a call that the token cap cuts short is reported as cut, so that no client runs half of it.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local toolbox = require "tevl.score.endpoint.serving.toolbox"

local CAP = 40
local TEXT = ("The quick brown fox jumps over the lazy dog, and then it runs home. "):rep(8)

---@type tevl.ServingTest
return {
  id = "S14",
  title = "a cut call says so",
  priority = "P1",
  requests = 1,
  sets_cap = true,
  variants = { { name = "whole", stream = false }, { name = "streamed", stream = true } },
  run = function(ask, variant)
    ask { toolbox.SAVE .. TEXT, tools = { toolbox.NOTE }, max_tokens = CAP, stream = variant.stream }
  end,
  check = function(findings, exchanges)
    local made = exchanges[1]
    if made.finish_reason == "length" then
      return
    elseif made.truncated or (exchange.tokens(made, "completion_tokens") or 0) == CAP then
      local words = "the reply was cut at %d tokens, but is not marked as cut: %s"
      findings:blame(mends.protocol, words, CAP, diagnose.reply(made))
    else
      findings:warn("the reply did not stop at %d tokens, so this was not put to the test", CAP)
    end
  end,
}
