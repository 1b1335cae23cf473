-- Remembers what a function of one string returns, for the texts that recur from episode to episode.

local MAX_ENTRIES = 2000

---@generic T
---@param compute fun(text: string): T
---@return fun(text: string): T
return function(compute)
  local known, count = {}, 0
  return function(text)
    if known[text] == nil then
      if count >= MAX_ENTRIES then
        known, count = {}, 0
      end
      known[text], count = compute(text), count + 1
    end
    return known[text]
  end
end
