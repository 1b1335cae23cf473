-- A4: a streamed reply comes as several increments, and ends properly.

local MISSING = { done = "a finish_reason", finish_reason = "data: [DONE]" }

---@type tevl.BasicTest
return {
  id = "A4",
  title = "streaming",
  priority = "P0",
  requests = 1,
  run = function(ask)
    -- Long enough to be split even by servers that send a sentence at a time.
    ask { "Explain in about a hundred words how bread is made.", stream = true }
  end,
  check = function(findings, exchanges)
    local made = exchanges[1]
    if not made.increments then
      findings:fail "the server ignored stream=true: the reply did not come as server-sent events"
      return
    end
    if math.min(made.increments, made.pieces) < 2 then
      findings:fail("the whole answer, %d characters, came in one increment", utf8.len(made.text))
    end
    if made.stream_end ~= "both" then
      findings:fail("the stream ended without %s", MISSING[made.stream_end] or "a finish_reason or data: [DONE]")
    end
  end,
}
