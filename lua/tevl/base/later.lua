-- `later "NAME"` is `require`, put off until the module is first used. Compiling all of tevl takes several times as long
-- as the rest of starting, and a command needs only a part of it.
local later = {}

local names = setmetatable({}, { __mode = "k" })

---The module itself, where it is to be compared, walked or handed to a user. Any other value is given back as it is.
---@generic T
---@param value T
---@return T
function later.loaded(value)
  local name = names[value]
  if not name then
    return value
  end
  local module = require(name)
  local fields = type(module) == "table" and module or nil
  setmetatable(value, { __index = fields, __newindex = fields, __call = getmetatable(value).__call })
  return module
end

local Unloaded = {
  __index = function(self, key)
    return later.loaded(self)[key]
  end,
  __newindex = function(self, key, value)
    later.loaded(self)[key] = value
  end,
  __call = function(self, ...)
    return require(names[self])(...)
  end,
}

return setmetatable(later, {
  __call = function(_, name)
    local stand_in = setmetatable({}, Unloaded)
    names[stand_in] = name
    return package.loaded[name] or stand_in
  end,
})
