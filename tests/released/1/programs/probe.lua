-- probe.lua: tevl probe.lua --model NAME
local tevl = require "tevl"
local reply = tevl.chat { "Name one prime.", temperature = 0 }
local episode = tevl.agent { "Remind me at 16:00 to stretch.", fault = "silent_drop" }
print(reply.text, episode.verdict, #episode.tool_calls)
