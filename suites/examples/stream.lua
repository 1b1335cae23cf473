-- Watch an answer as it comes, and see how fast it came.
local tevl = require "tevl"

local reply = tevl.chat {
  "Explain how bread is made.",
  on_piece = function(piece, kind)
    local out = kind == "reasoning" and io.stderr or io.stdout
    out:write(tevl.text.printable(piece)):flush()
  end,
}
print("\n" .. tevl.inspect { pieces = reply.increments, ttft_ms = reply.ttft_ms, per_second = reply.tokens_per_second })
