-- What does the server itself say to a malformed request? Needs --model or --base-url.
local tevl = require "tevl"

local response = tevl.http { "/chat/completions", json = { messages = "not a list" } }
print(response.status, tevl.inspect(response.json or response.body))
