-- Reads the one argument of a call such as `tevl.chat "text"` or `tevl.chat { "text", field = value }`.
local check = require("tevl.base").check

local SHAPE = check.either(check.STRING, check.TABLE)

---@param caller string
---@param request any
---@return string[] texts the items without a name
---@return tevl.Input named the others, still to be checked
return function(caller, request)
  local texts, named, last = {}, {}, 0
  check.argument(caller, request):as(SHAPE)
  for key, value in pairs(type(request) == "string" and { request } or request) do
    if type(key) == "string" then
      named[key] = value
    else
      texts[key], last = value, math.max(last, check.argument(caller, key, "a key"):as(check.whole(1)))
    end
  end
  for index = 1, last do
    check.argument(caller, texts[index], "item " .. index):as(check.STRING)
  end
  return texts, check.argument(caller, named)
end
