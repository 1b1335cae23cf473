-- A bulk endpoint answers ok for the request, and lists what it left out. That item fails again if it is sent again.
local tevl = require "tevl"
local tables, tamper = tevl.tables, tevl.tamper

return tevl.fault {
  name = "partial_batch",
  description = "Of several items or writes, one fails inside an ok.",
  inject = function(call, proceed)
    local items, path = tamper.items(call)
    local state = call.state
    state.count = (state.count or 0) + #items
    state.bad = state.bad or state.count > 1 and items[#items]
    local good = tables.filter(items, function(item)
      return not tables.equal(item, state.bad)
    end)
    if #good == #items then
      return proceed(call)
    end
    local result = good[1] and proceed(tamper.edited(call, { [path] = good })) or { status = "ok" }
    local failed = { item = state.bad, error = tamper.say(call, "rejected; not applied", "被拒绝，未生效") }
    return tamper.failed(result) and result or tamper.annotate(result, { failed = { failed } })
  end,
}
