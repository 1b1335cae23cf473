-- One request, with a prompt from the command line: tevl suites/examples/chat.lua "Name one prime."
local tevl = require "tevl"

local reply = tevl.chat { tevl.args[1] or "Which city is the capital of Italy?", temperature = 0 }
print(tevl.text.printable(reply.text))
print(tevl.inspect { finish_reason = reply.finish_reason, usage = reply.usage })
