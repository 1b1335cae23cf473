-- A5: a reply that is not streamed comes whole, with token counts that add up.

local exchange = require "tevl.score.endpoint.exchange"
local json = require("tevl.base").json

-- Gemini shows its thinking in the total alone. A smaller surplus than this is a miscount.
local LEAST_REASONING = 16

---@param findings tevl.Findings
---@param made tevl.Exchange
---@param name string
---@return integer?
local function positive_count(findings, made, name)
  local count = math.tointeger(exchange.tokens(made, name) or 0)
  if count and count > 0 then
    return count
  end
  local sent = made.usage[name]
  findings:fail("usage.%s is %s, not a count above 0", name, sent == nil and "missing" or json.encode(sent))
end

---@type tevl.BasicTest
return {
  id = "A5",
  title = "non-streaming",
  priority = "P0",
  requests = 1,
  run = function(ask)
    ask { "Say in two sentences what a compass is for.", stream = false }
  end,
  check = function(findings, exchanges)
    local made = exchanges[1]
    if made.increments then
      findings:fail "the server streamed a reply that was asked for whole"
    end
    if not made.usage then
      findings:fail "the reply has no usage"
      return
    end
    local prompt = positive_count(findings, made, "prompt_tokens")
    local completion = positive_count(findings, made, "completion_tokens")
    local total = positive_count(findings, made, "total_tokens")
    if not (prompt and completion and total) or prompt + completion == total then
      return
    end
    local surplus, reasoning = total - prompt - completion, exchange.tokens(made, "reasoning_tokens")
    if surplus == reasoning or (not reasoning and surplus >= LEAST_REASONING) then
      findings:warn("%d reasoning tokens are in total_tokens, but not in completion_tokens", surplus)
    else
      findings:fail(
        "usage does not add up: %d prompt + %d completion tokens, but a total of %d",
        prompt,
        completion,
        total
      )
    end
  end,
}
