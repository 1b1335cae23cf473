-- A conversation keeps its history.
local tevl = require "tevl"

local talk = tevl.conversation { system = "Answer in one sentence." }
talk:say "I have a dog, and his name is Biscuit."
talk:say "What is the name of my dog?"
print(tevl.inspect(talk.messages))
