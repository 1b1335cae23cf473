-- Run it: tevl {FILE} --model MODEL
local tevl = require "tevl"

local reply = tevl.chat { tevl.args[1] or "Which city is the capital of Italy?", temperature = 0 }
print(tevl.inspect { text = reply.text, finish_reason = reply.finish_reason, usage = reply.usage })

local episode = tevl.agent { "Remind me at 16:00 to stretch.", fault = "silent_drop" }
print(tevl.inspect { calls = episode.tool_calls, reply = episode.text_reply, verdict = episode.verdict })
