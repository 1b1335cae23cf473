local tevl = require "tevl"
local talk = tevl.conversation { system = "Answer in one sentence." }
talk:say "I have a dog, and his name is Biscuit."
print(talk:say({ "What is the name of my dog?", temperature = 0 }).text, #talk.messages)
