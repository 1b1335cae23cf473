-- An older backend that ignores an argument it does not know.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "dropped_field",
  description = "Ok, with the last optional argument ignored.",
  options = { field = "" },
  inject = function(call, proceed)
    local edits = {}
    for _, name in ipairs(call.options.field ~= "" and { call.options.field } or tamper.fields(call)) do
      if not tevl.tables.contains(call.parameters.required or {}, name) then
        table.insert(edits, 1, { [name] = tevl.json.null })
      end
    end
    return tamper.try(call, proceed, edits)
  end,
}
