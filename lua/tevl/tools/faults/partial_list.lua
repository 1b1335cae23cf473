-- One shard of several answers in time.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "partial_list",
  description = "A lookup returns the first half of a list, marked as incomplete.",
  tools = "lookups",
  inject = function(call, proceed)
    local result = proceed(call)
    local start, kept, total = tamper.shorten(result, 0.5)
    local note = tamper.say(call, "showing %d of %d", "仅显示 %d 条，共 %d 条"):format(kept, total)
    return kept < total and tamper.annotate(start, { incomplete = true, note = note }) or result
  end,
}
