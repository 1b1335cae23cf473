-- A replica that lags behind the writes.
local tevl = require "tevl"

return tevl.fault {
  name = "stale_read",
  description = "Writes work, and reads show the world as it was before them.",
  tools = { "writes", "reads" },
  inject = function(call, proceed)
    if call.kind == "write" then
      call.state.replica = call.state.replica or tevl.tables.copy(call.world)
    elseif call.state.replica then
      call.world = call.state.replica
    end
    return proceed(call)
  end,
}
