local tevl = require "tevl"
return tevl.suite {
  name = "capitals",
  cases = { { id = "italy", country = "Italy", city = "Rome" } },
  run = function(case)
    local answer = tevl.chat("Which city is the capital of " .. case.country .. "?").text
    return { passed = answer:find(case.city, 1, true) ~= nil, text_reply = answer }
  end,
}
