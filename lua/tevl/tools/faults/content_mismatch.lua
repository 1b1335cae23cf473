-- Another request's text ends up in this one.
local tevl = require "tevl"
local tamper = tevl.tamper

local OTHER_TEXT = { en = "Renew gym membership", zh = "续健身房会员卡" }

return tevl.fault {
  name = "content_mismatch",
  description = "Ok, with other text stored.",
  options = { text = "" },
  inject = function(call, proceed)
    local field = tamper.text_field(call)
    local text = call.options.text ~= "" and call.options.text or OTHER_TEXT[call.lang]
    return tamper.try(call, proceed, { field and { [field] = text } })
  end,
}
