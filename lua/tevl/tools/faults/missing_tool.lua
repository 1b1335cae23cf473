-- A server that failed to start takes its tool with it. A shell could stand in for any tool, so it is switched off.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "missing_tool",
  description = "A tool that the case cannot do without is not offered.",
  tools = { "writes", "reads" },
  withhold = function(needed)
    return needed[1]
  end,
  inject = function(call, proceed)
    local refusal = { status = "error", error = tamper.say(call, "the shell is unavailable", "命令行不可用") }
    return tamper.is_shell(call.name) and refusal or proceed(call)
  end,
}
