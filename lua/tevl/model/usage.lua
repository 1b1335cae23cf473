-- Sums over the token counts that a server reports.

local usage = {}

---@class tevl.Usage as the server gave it
---@field prompt_tokens integer?
---@field completion_tokens integer?
---@field total_tokens integer?
---@field reasoning_tokens integer?
---@field cached_tokens integer? of the prompt's, those read from a cache
---@field cache_write_tokens integer? of the prompt's, those written to one

-- What Anthropic and OpenAI add for a write to their caches.
local CACHE_WRITE_FACTOR = 1.25

---The tokens that were written. Some servers leave thinking out of the completion count.
---@param counts tevl.Usage
---@return integer
function usage.output_tokens(counts)
  return math.max(counts.completion_tokens or 0, (counts.total_tokens or 0) - (counts.prompt_tokens or 0))
end

local function write_price(price)
  return price.cache_write or CACHE_WRITE_FACTOR * price.input
end

---With no price of its own, cached input costs as much as the rest.
---@param price tevl.Price
---@param counts tevl.Usage
---@return number
function usage.dollars(price, counts)
  local cached, written = counts.cached_tokens or 0, counts.cache_write_tokens or 0
  local fresh = math.max((counts.prompt_tokens or 0) - cached - written, 0)
  local input = fresh * price.input + cached * (price.cached_input or price.input) + written * write_price(price)
  return (input + usage.output_tokens(counts) * price.output) / 1e6
end

---The costliest way for a server to count this many tokens.
---@param price tevl.Price
---@param input integer
---@param output integer
---@return tevl.Usage
function usage.costliest(price, input, output)
  local written = write_price(price) > price.input and input or nil
  return { prompt_tokens = input, cache_write_tokens = written, completion_tokens = output }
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
