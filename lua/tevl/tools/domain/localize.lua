-- Picks one language from data in which any text may be written as { en = ..., zh = ... }.
local check = require("tevl.base").check

local localize = {}

local function is_translated(value)
  if type(value) ~= "table" or next(value) == nil then
    return false
  end
  for key, translation in pairs(value) do
    if key ~= "en" and key ~= "zh" or type(translation) ~= "string" then
      return false
    end
  end
  return true
end

localize.TEXT = check.where("a string or { en = ..., zh = ... }", function(value)
  return type(value) == "string" or is_translated(value)
end)

---A deep copy in one language. Text that lacks the language comes in the other.
---@param value any
---@param lang string?
---@return any
function localize.pick(value, lang)
  if type(value) ~= "table" then
    return value
  elseif is_translated(value) then
    return value[lang] or value.en or value.zh
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = localize.pick(item, lang)
  end
  return setmetatable(copy, getmetatable(value))
end

return localize
