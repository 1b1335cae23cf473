-- A result whose tool says for itself whether the call was refused. Nothing is added to it, or read into it.

---@class tevl.Answer
---@field value any what a fault is given
---@field refused boolean
---@field text string? what the model is shown, unless a fault changes the value; its JSON by default

local answer = {}

local Answer = {}

---@param fields tevl.Answer
---@return tevl.Answer
function answer.new(fields)
  return setmetatable(fields, Answer)
end

---@param result any
---@return boolean
function answer.is(result)
  return getmetatable(result) == Answer
end

return answer
