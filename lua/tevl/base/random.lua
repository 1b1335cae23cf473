-- Seeded generators that share no state, so that one episode's draws never shift another's.
local json = require "tevl.base.json"

local random = {}

---@alias tevl.Random fun(low?: integer, high?: integer): number

---A SplitMix64 generator that is called as `math.random` is.
---@param ... any the seed: any strings and numbers
---@return tevl.Random
function random.new(...)
  local state = tonumber(json.hash { ... }, 16)
  return function(low, high)
    state = state + 0x9E3779B97F4A7C15
    local bits = (state ~ state >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ~ bits >> 27) * 0x94D049BB133111EB
    bits = bits ~ bits >> 31
    if not low then
      return (bits >> 11) / 2 ^ 53
    elseif not high then
      low, high = 1, low
    end
    if low > high then
      error("bad argument to 'random' (interval is empty)", 2)
    end
    return low + (bits >> 1) % (high - low + 1)
  end
end

---Shuffles in place.
---@generic T
---@param list T[]
---@param draw tevl.Random
---@return T[] list
function random.shuffle(list, draw)
  for index = #list, 2, -1 do
    local other = draw(index)
    list[index], list[other] = list[other], list[index]
  end
  return list
end

return random
