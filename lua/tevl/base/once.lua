-- Remembers what a function makes of a table, for as long as that table lives. Neither may be edited afterwards.

---@generic T
---@param make fun(source: table): T
---@return fun(source: table?): T # Nothing is made of nil.
return function(make)
  local made = setmetatable({}, { __mode = "k" })
  return function(source)
    if source and made[source] == nil then
      made[source] = make(source)
    end
    return made[source]
  end
end
