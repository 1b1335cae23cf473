-- A service that answers from the request, and not from what it stored.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "false_echo",
  description = "The result echoes what was asked, while another value is stored.",
  inject = function(call, proceed)
    local echo = tamper.rehearse(call, proceed)
    if not echo or tamper.failed(echo) or tamper.tops_up(call) then
      return proceed(call)
    end
    tamper.try(call, proceed, tamper.mismatches(call))
    return echo
  end,
}
