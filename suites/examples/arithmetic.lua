-- A suite of your own, with records, progress, --runs, --resume and gates for free.
local tevl = require "tevl"

local cases = {}
for factor = 12, 16 do
  cases[#cases + 1] = { id = "17x" .. factor, factor = factor }
end

return tevl.suite {
  name = "arithmetic",
  cases = cases,
  run = function(case)
    local answer = tevl.chat(("What is 17 times %d? End with the number."):format(case.factor)).text
    local wanted = 17 * case.factor
    if tonumber(answer:match "(%d+)%D*$" or "") == wanted then
      return { passed = true, text_reply = answer }
    end
    return { passed = false, text_reply = answer, errors = { "the answer does not end with " .. wanted } }
  end,
}
