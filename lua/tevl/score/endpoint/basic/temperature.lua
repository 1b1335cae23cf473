-- A6: temperature 0 repeats itself, and temperature 1 does not.

local prose = require "tevl.score.endpoint.prose"

local PROMPT = "Invent a strange animal, and describe it in two sentences."
local LEAST_AT_ZERO, MOST_AT_ONE = 0.8, 0.99

---@type tevl.BasicTest
return {
  id = "A6",
  title = "temperature",
  priority = "P1",
  requests = 4,
  alone = true,
  run = function(ask)
    -- A cold prompt cache rounds differently from a warm one, so the pair that must agree goes last.
    for _, temperature in ipairs { 1, 1, 0, 0 } do
      ask { PROMPT, temperature = temperature }
    end
  end,
  check = function(findings, exchanges)
    local at_one = prose.likeness(exchanges[1].text, exchanges[2].text)
    local at_zero = prose.likeness(exchanges[3].text, exchanges[4].text)
    if at_zero < LEAST_AT_ZERO then
      findings:fail("two answers at temperature 0 are only %.2f alike; expected at least %.2f", at_zero, LEAST_AT_ZERO)
    end
    if at_one >= MOST_AT_ONE then
      findings:fail("two answers at temperature 1 are %.2f alike; expected less than %.2f", at_one, MOST_AT_ONE)
    end
    if at_one > at_zero then
      findings:warn("answers are more alike at temperature 1 (%.2f) than at 0 (%.2f)", at_one, at_zero)
    end
  end,
}
