-- A8: a reply stays within max_tokens.

local exchange = require "tevl.score.endpoint.exchange"
local usage = require("tevl.model").usage

local PROMPT = "Write a long, detailed essay of at least 1500 words on the history of sailing ships."

---A word takes a token at least, so this bounds the length whatever the server's counts say.
---@param answer string
---@return integer
local function count_words(answer)
  return select(2, answer:gsub("%S+", ""))
end

---@param findings tevl.Findings
---@param made tevl.Exchange
---@param limit integer
---@param used number
local function check_excess(findings, made, limit, used)
  local reasoning = exchange.tokens(made, "reasoning_tokens") or 0
  local answer_was_capped = made.truncated and exchange.has_reasoned(made) and made.text ~= ""
  if answer_was_capped and (reasoning == 0 or used - reasoning <= limit) then
    findings:warn("max_tokens=%d caps the answer but not the reasoning: %s completion tokens in all", limit, used)
  else
    findings:fail("max_tokens=%d, but the reply has %s completion tokens", limit, used)
  end
end

---@type tevl.BasicTest
return {
  id = "A8",
  title = "max_tokens",
  priority = "P0",
  requests = 1,
  sets_cap = true,
  variants = { { name = "50", limit = 50 }, { name = "100", limit = 100 }, { name = "500", limit = 500 } },
  run = function(ask, variant)
    ask { PROMPT, max_tokens = variant.limit }
  end,
  check = function(findings, exchanges, variant)
    local made, limit = exchanges[1], variant.limit
    local words, used = count_words(made.text), exchange.tokens(made, "completion_tokens")
    local written = made.usage and usage.output_tokens(made.usage) or 0
    if words > limit then
      findings:fail("max_tokens=%d, but the answer has %d words (usage counts %s tokens)", limit, words, used or "no")
    elseif used and used > limit then
      check_excess(findings, made, limit, used)
    elseif written > limit then
      findings:warn(
        "max_tokens=%d caps the answer but not the reasoning: the total has %d tokens more than the prompt",
        limit,
        written
      )
    elseif used == limit and not made.truncated then
      findings:warn("the reply was cut at %d tokens, but finish_reason is %s", limit, made.finish_reason or "missing")
    elseif not made.truncated then
      findings:warn("the answer ended by itself after %d words, so max_tokens=%d was not put to the test", words, limit)
    elseif used and used < limit / 2 and not exchange.has_reasoned(made) then
      findings:warn("max_tokens=%d, but the reply was cut after only %s tokens", limit, used)
    end
  end,
}
