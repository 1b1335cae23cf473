-- An older backend that ignores an argument it does not know.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "dropped_field",
  description = "Ok, with the last optional argument ignored.",
  options = { field = "" },
  inject = function(call, proceed)
    local edits, field = {}, call.options.field
    for _, argument in ipairs(tamper.arguments(call)) do
      if not argument.required and (argument.path == field or field == "" and not tamper.is_id(argument.name)) then
        table.insert(edits, 1, { [argument.path] = tevl.json.null })
      end
    end
    return tamper.try(call, proceed, edits)
  end,
}
