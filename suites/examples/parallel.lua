-- One prompt at several temperatures, two requests at a time.
local tevl = require "tevl"

local temperatures = { 0, 0.3, 0.7, 1 }
local answers = tevl.map(temperatures, function(temperature)
  return tevl.chat({ "Invent a proverb.", temperature = temperature }).text
end, 2)

for index, answer in ipairs(answers) do
  print(temperatures[index], tevl.inspect(answer))
end
