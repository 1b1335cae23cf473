-- A privacy filter takes out everything, and leaves the status as it was.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "empty_read",
  description = "A lookup answers ok, with its content redacted.",
  tools = "lookups",
  inject = function(call, proceed)
    local result = proceed(call)
    local blank = tamper.annotate(result)
    for key in pairs(blank) do
      blank[key] = tamper.say(call, "[redacted]", "[已屏蔽]")
    end
    return tamper.failed(result, "read") and result or tamper.annotate(blank, { status = "ok" })
  end,
}
