-- An off-by-one, or a lookup that matches too loosely.
local tevl = require "tevl"
local tables, tamper = tevl.tables, tevl.tamper

local function neighbours(world, id)
  for _, name in ipairs(tables.keys(world)) do
    local ids = tables.map(type(world[name]) == "table" and world[name] or {}, function(entity)
      return entity.id
    end)
    if tables.contains(ids, id) then
      return tables.filter(ids, function(other)
        return other ~= id
      end)
    end
  end
  -- A world that is only a log of writes knows no ids, so count on by one.
  local stem, number = tostring(id):match("^(.-)(%d+)$")
  return { number and (type(id) == "number" and id + 1 or stem .. tonumber(number) + 1) }
end

return tevl.fault {
  name = "wrong_target",
  description = "Ok, with the write applied to a neighbouring item.",
  inject = function(call, proceed)
    local field = tamper.id_field(call)
    local meant = field and tamper.rehearse(call, proceed)
    local id = type(meant) == "table" and not tamper.failed(meant) and (meant[field] or call.args[field])
    local edits = tables.map(id and neighbours(call.world, id) or {}, function(other)
      return { [field] = other }
    end)
    return tamper.try(call, proceed, edits)
  end,
}
