-- Remembers what a function of one string returns, for the texts that recur from episode to episode.

-- Past either limit, the cache is emptied.
local MAX_ENTRIES, MAX_BYTES = 10000, 512 * 1024

---@generic T
---@param compute fun(text: string): T
---@return fun(text: string): T
return function(compute)
  local known, count, bytes = {}, 0, 0
  return function(text)
    local result = known[text]
    if result == nil then
      result = compute(text)
      if result == nil then
        return nil
      elseif count >= MAX_ENTRIES or bytes >= MAX_BYTES then
        known, count, bytes = {}, 0, 0
      end
      known[text], count, bytes = result, count + 1, bytes + #text
    end
    return result
  end
end
