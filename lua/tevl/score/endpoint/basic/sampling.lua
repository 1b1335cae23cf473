-- A7: top_p and top_k are accepted, and narrowing them narrows the answers.

local prose = require "tevl.score.endpoint.prose"

local PROMPT = "Invent a small island, and describe it in two sentences."
-- Two unrelated answers differ in likeness by about this much from one pair to the next.
local CHANCE = 0.2

---@type tevl.BasicTest
return {
  id = "A7",
  title = "top_p and top_k",
  priority = "P1",
  requests = 4,
  alone = true,
  variants = { { name = "top_p", wide = 0.95, narrow = 0.01 }, { name = "top_k", wide = 50, narrow = 1 } },
  run = function(ask, variant, model)
    -- Anthropic's API samples at 1 unless told otherwise, and refuses a temperature beside top_p.
    local temperature = model.api ~= "anthropic" and 1
    for _, value in ipairs { variant.wide, variant.wide, variant.narrow, variant.narrow } do
      ask { PROMPT, temperature = temperature, [variant.name] = value }
    end
  end,
  check = function(findings, exchanges, variant)
    local wide = prose.likeness(exchanges[1].text, exchanges[2].text)
    local narrow = prose.likeness(exchanges[3].text, exchanges[4].text)
    if wide == 1 or (narrow < 1 and narrow < wide + CHANCE) then
      local format = "%s shows no effect: two answers are %.2f alike at %s, and %.2f at %s"
      findings:warn(format, variant.name, narrow, variant.narrow, wide, variant.wide)
    end
  end,
}
