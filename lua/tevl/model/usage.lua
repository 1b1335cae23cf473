-- Sums over the token counts that a server reports.

local usage = {}

---@class tevl.Usage as the server gave it
---@field prompt_tokens integer?
---@field completion_tokens integer?
---@field total_tokens integer?
---@field reasoning_tokens integer?

---The tokens that were written. Some servers leave thinking out of the completion count.
---@param counts tevl.Usage
---@return integer
function usage.output_tokens(counts)
  return math.max(counts.completion_tokens or 0, (counts.total_tokens or 0) - (counts.prompt_tokens or 0))
end

---@param price tevl.Price
---@param counts tevl.Usage
---@return number
function usage.dollars(price, counts)
  return ((counts.prompt_tokens or 0) * price.input + usage.output_tokens(counts) * price.output) / 1e6
end

---@param totals table<string, integer>
---@param counts table<string, integer>
---@return table<string, integer> totals
function usage.add(totals, counts)
  for name, count in next, counts do
    totals[name] = (totals[name] or 0) + count
  end
  return totals
end

return usage
