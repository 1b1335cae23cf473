-- A10: the same seed gives the same answer.

local prose = require "tevl.score.endpoint.prose"

local PROMPT = "Invent a new kind of soup, and describe it in two sentences."
local SEED = 42

---@type tevl.BasicTest
return {
  id = "A10",
  title = "seed",
  priority = "P1",
  requests = 5,
  alone = true,
  soft = true,
  run = function(ask)
    -- The other seed goes first, and so warms the prompt cache for the pairs that must agree.
    ask { PROMPT, temperature = 1, seed = SEED + 1 }
    -- Temperature 0 repeats itself with any seed or none; only at 1 can an ignored seed be seen.
    for _, temperature in ipairs { 1, 1, 0, 0 } do
      ask { PROMPT, temperature = temperature, seed = SEED }
    end
  end,
  check = function(findings, exchanges)
    for _, first in ipairs { 2, 4 } do
      local a, b = exchanges[first], exchanges[first + 1]
      if a.text ~= b.text then
        local format = "two answers with seed %d at temperature %s differ (%.2f alike)"
        findings:warn(format, SEED, a.request.temperature, prose.likeness(a.text, b.text))
      end
    end
    if exchanges[1].text == exchanges[2].text then
      findings:warn(
        "seeds %d and %d give the same answer at temperature 1, so the seed shows no effect",
        SEED,
        SEED + 1
      )
    end
  end,
}
