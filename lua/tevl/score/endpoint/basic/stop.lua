-- A9: a stop sequence ends the answer, and is left out of it.

local prose = require "tevl.score.endpoint.prose"

---@type tevl.BasicTest
return {
  id = "A9",
  title = "stop sequences",
  priority = "P1",
  requests = 1,
  soft = true,
  run = function(ask)
    ask { "List the seven days of the week in order, starting with Monday.", stop = { "Thursday", "thursday" } }
  end,
  check = function(findings, exchanges)
    local answer = exchanges[1].text
    local quoted = prose.quote(answer)
    local stopped_at = answer:match "[Tt]hursday(.*)"
    if stopped_at and stopped_at:find "%a" then
      findings:warn('the answer runs on past the stop sequence "Thursday": %s', quoted)
    elseif stopped_at then
      findings:warn('the answer stops, but keeps the stop sequence "Thursday": %s', quoted)
    elseif prose.mention(answer, { "friday" }) then
      findings:warn('the stop sequence "Thursday" is left out, but the answer goes on: %s', quoted)
    elseif not prose.mention(answer, { "wednesday" }) then
      findings:warn("the answer never got as far as the stop sequence, so it was not put to the test: %s", quoted)
    end
  end,
}
