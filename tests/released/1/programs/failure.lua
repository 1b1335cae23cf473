local tevl = require "tevl"
local ok, result = pcall(tevl.chat, { "Hello", top_k = 5 })
print(ok and result.text or result.kind)
