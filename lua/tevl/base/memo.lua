-- Remembers what a function of one string returns, for the texts that recur from episode to episode. Most texts never do,
-- and to keep their results would slow every collection, so a result is kept for long only once it is wanted again.

-- Past either of its limits, a store is emptied.
local NEW_ENTRIES, KEPT_ENTRIES, MAX_BYTES = 256, 10000, 512 * 1024

local function add(store, text, result)
  if store.count >= store.limit or store.bytes >= MAX_BYTES then
    store.results, store.count, store.bytes = {}, 0, 0
  end
  store.results[text], store.count, store.bytes = result, store.count + 1, store.bytes + #text
end

---@generic T
---@param compute fun(text: string): T
---@return fun(text: string): T
return function(compute)
  local new = { results = {}, count = 0, bytes = 0, limit = NEW_ENTRIES }
  local kept = { results = {}, count = 0, bytes = 0, limit = KEPT_ENTRIES }
  return function(text)
    local result = kept.results[text]
    if result ~= nil then
      return result
    end
    result = new.results[text]
    if result ~= nil then
      add(kept, text, result)
      return result
    end
    result = compute(text)
    if result ~= nil then
      add(new, text, result)
    end
    return result
  end
end
