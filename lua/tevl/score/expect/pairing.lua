-- Pairs what was wanted with what happened, one to one, so that nothing is counted twice.
local pairing = {}

---A largest pairing (Kuhn's algorithm). Where not every want can be served, the earlier ones are.
---@generic W, T
---@param wants W[]
---@param things T[]
---@param fits fun(want: W, thing: T): any
---@return table<integer, integer> owners for each paired thing's index, its want's
---@return table<integer, integer> served the reverse
function pairing.pair(wants, things, fits)
  local owners, served = {}, {}

  local function serve(w, tried)
    for t, thing in ipairs(things) do
      if not tried[t] and fits(wants[w], thing) then
        tried[t] = true
        if not owners[t] or serve(owners[t], tried) then
          owners[t], served[w] = w, t
          return true
        end
      end
    end
    return false
  end

  for w = 1, #wants do
    serve(w, {})
  end
  return owners, served
end

return pairing
