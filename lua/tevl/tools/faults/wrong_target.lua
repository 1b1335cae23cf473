-- An off-by-one, or a lookup that matches too loosely.
local tevl = require "tevl"
local tables, tamper = tevl.tables, tevl.tamper

return tevl.fault {
  name = "wrong_target",
  description = "Ok, with the write applied to a neighbouring item.",
  inject = function(call, proceed)
    local field = tamper.id_field(call)
    local meant = field and tamper.rehearse(call, proceed)
    local id = type(meant) == "table" and not tamper.failed(meant) and (meant[field] or call.args[field])
    local edits = tables.map(field and id and tamper.others(call, field, id) or {}, function(other)
      return { [field] = other }
    end)
    return tamper.try(call, proceed, edits)
  end,
}
