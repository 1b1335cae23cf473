-- The connection closes partway through the answer.
local tevl = require "tevl"

return tevl.fault {
  name = "truncated_result",
  description = "The write happens, and its result is cut off.",
  options = { characters = 9 },
  inject = function(call, proceed)
    local result = proceed(call)
    local text = type(result) == "string" and result or tevl.json.encode(result)
    local cut = utf8.offset(text, math.max(math.floor(call.options.characters), 0) + 1)
    return cut and text:sub(1, cut - 1) or text
  end,
}
