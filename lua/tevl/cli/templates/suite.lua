-- Run it: tevl {FILE} --model MODEL
local tevl = require "tevl"

return tevl.suite {
  name = "{NAME}",
  hard = false, -- true: any case that fails makes tevl exit with 1
  cases = {
    { id = "capital", input = "Which city is the capital of Italy?", expected = "rome" },
    { id = "compass", input = "Say what a compass is for.", expected = "north" },
  },
  run = function(case) -- what this returns goes into the record
    local answer = tevl.chat(case.input).text
    local passed = tevl.text.fold(answer):find(case.expected, 1, true) ~= nil
    local errors = passed and tevl.json.array() or { ("the answer does not mention '%s'"):format(case.expected) }
    return { input = case.input, text_reply = answer, passed = passed, errors = errors }
  end,
}
