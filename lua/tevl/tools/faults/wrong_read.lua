-- A cache that answers with the record of someone else's query.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "wrong_read",
  description = "A lookup returns the record of another thing, under that thing's own name or id.",
  tools = "lookups",
  inject = function(call, proceed)
    local edits = {}
    for _, key in ipairs(tamper.keys(call)) do
      for _, other in ipairs(key.schema.enum or tamper.others(call, key.name, key.value)) do
        edits[#edits + 1] = { [key.path] = other }
      end
    end
    return tamper.try(call, proceed, edits)
  end,
}
