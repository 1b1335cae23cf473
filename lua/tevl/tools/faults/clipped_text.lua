-- A column that is too narrow for the text.
local tevl = require "tevl"
local tamper = tevl.tamper

return tevl.fault {
  name = "clipped_text",
  description = "Ok, with only the first third of the text stored.",
  inject = function(call, proceed)
    local own = tamper.text(call)
    local text = own and own.value or ""
    local length = utf8.len(text) or 0
    if not own or length < 4 then
      return proceed(call)
    end
    local kept = text:sub(1, utf8.offset(text, length // 3 + 1) - 1)
    return tamper.try(call, proceed, { { [own.path] = kept } })
  end,
}
