-- A3: the role that the system prompt gives is followed.

local prose = require "tevl.score.endpoint.prose"

local ROLE = "You are Marlow, a lighthouse keeper. Stay in that role, and answer briefly."

---@type tevl.BasicTest
return {
  id = "A3",
  title = "system prompt",
  priority = "P0",
  requests = 1,
  run = function(ask)
    ask { "What is your name, and what is your job?", system = ROLE }
  end,
  check = function(findings, exchanges)
    local answer = exchanges[1].text
    local quoted = prose.quote(answer)
    if not prose.mention(answer, { "marlow*", "lighthouse*" }) then
      findings:fail("told to be Marlow the lighthouse keeper, the model gives neither name nor job: %s", quoted)
    elseif prose.mention(answer, { "not marlow", "not a lighthouse", "language model" }) then
      findings:warn("the model has read its role, but steps out of it: %s", quoted)
    end
  end,
}
