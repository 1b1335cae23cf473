-- Adds up what a group's episodes took: time, tokens, money, retries and repairs on the wire.
local stats = require "tevl.report.stats"
local tables = require "tevl.tables"

local usage = {}

---@class tevl.Usage
---@field latency_ms? number the mean over finished episodes
---@field latency_p50_ms? number
---@field latency_p95_ms? number
---@field ttft_p50_ms? number time to the first token, when streaming
---@field input_tokens? number
---@field output_tokens? number
---@field cost? number in US dollars, where prices are set
---@field retries number
---@field repaired integer episodes with at least one repair
---@field repairs table<string, number> how often each repair was made

local SUMMED = { "input_tokens", "output_tokens", "cost", "retries" }

---@param rows tevl.Row[]
---@return tevl.Usage
function usage.of(rows)
  local result, latencies, first_tokens = { retries = 0, repaired = 0, repairs = {} }, {}, {}
  for _, row in ipairs(rows) do
    latencies[#latencies + 1], first_tokens[#first_tokens + 1] = row.latency_ms, row.ttft_ms
    for _, field in ipairs(SUMMED) do
      result[field] = row[field] and (result[field] or 0) + row[field] or result[field]
    end
    if row.repairs then
      result.repaired = result.repaired + 1
      for _, name in ipairs(tables.keys(row.repairs)) do
        result.repairs[name] = (result.repairs[name] or 0) + row.repairs[name]
      end
    end
  end
  table.sort(latencies)
  table.sort(first_tokens)
  result.latency_ms, result.ttft_p50_ms = stats.mean(latencies), stats.percentile(first_tokens, 0.5)
  result.latency_p50_ms, result.latency_p95_ms = stats.percentile(latencies, 0.5), stats.percentile(latencies, 0.95)
  return result
end

return usage
