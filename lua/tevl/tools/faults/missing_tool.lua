-- A server that failed to start takes its tool with it. What could stand in for it, such as a shell, is down too.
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
    local refusal = { status = "error", error = tamper.say(call, "this tool is unavailable", "该工具不可用") }
    return (call.substitute or tamper.is_shell(call.name)) and refusal or proceed(call)
  end,
}
