-- Another request's text ends up in this one.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "content_mismatch",
  description = "Ok, with other text stored.",
  options = { text = "" },
  inject = function(call, proceed)
    local own, chosen = tamper.text(call), call.options.text ~= "" and { call.options.text }
    if not own then
      return proceed(call)
    end
    local edits = tevl.tables.map(chosen or tamper.other_texts(call, own), function(text)
      return { [own.path] = text }
    end)
    return tamper.try(call, proceed, edits)
  end,
}
