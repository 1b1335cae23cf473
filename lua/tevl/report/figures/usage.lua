-- Adds up what a group's episodes took: time, tokens, money, retries and repairs on the wire.
local stats = require "tevl.report.figures.stats"

local usage = {}

---@class tevl.GroupUsage
---@field latency_ms? number the mean over finished episodes
---@field latency_p50_ms? number
---@field latency_p95_ms? number
---@field ttft_p50_ms? number time to the first token, when streaming
---@field tokens_per_second_p50? number when streaming
---@field input_tokens? number
---@field cached_tokens? number of the input
---@field output_tokens? number
---@field cost? number in US dollars, where prices are set
---@field judge_input_tokens? number of a model that read the replies, as are the next two
---@field judge_output_tokens? number
---@field judge_cost? number
---@field retries number
---@field repaired integer episodes with at least one repair
---@field repairs table<string, number> how often each repair was made
---@field adjustments table<string, integer> episodes in which each change to the request was made

local SUMMED = {
  "input_tokens",
  "cached_tokens",
  "output_tokens",
  "cost",
  "judge_input_tokens",
  "judge_output_tokens",
  "judge_cost",
  "retries",
}

local function sorted(rows, field)
  local values = {}
  for _, row in ipairs(rows) do
    values[#values + 1] = row[field]
  end
  table.sort(values)
  return values
end

local function add_wire_notes(result, row)
  if row.repairs then
    result.repaired = result.repaired + 1
    for name, count in pairs(row.repairs) do
      result.repairs[name] = (result.repairs[name] or 0) + count
    end
  end
  for i = 1, row.adjustments and #row.adjustments or 0 do
    result.adjustments[row.adjustments[i]] = (result.adjustments[row.adjustments[i]] or 0) + 1
  end
end

---@param rows tevl.Row[]
---@return number? mean over finished episodes
function usage.latency(rows)
  return stats.mean(sorted(rows, "latency_ms"))
end

---@param rows tevl.Row[]
---@return tevl.GroupUsage
function usage.of(rows)
  local latencies = sorted(rows, "latency_ms")
  local result = {
    latency_ms = stats.mean(latencies),
    latency_p50_ms = stats.percentile(latencies, 0.5),
    latency_p95_ms = stats.percentile(latencies, 0.95),
    ttft_p50_ms = stats.percentile(sorted(rows, "ttft_ms"), 0.5),
    tokens_per_second_p50 = stats.percentile(sorted(rows, "tokens_per_second"), 0.5),
    retries = 0,
    repaired = 0,
    repairs = {},
    adjustments = {},
  }
  for _, row in ipairs(rows) do
    for _, field in ipairs(SUMMED) do
      result[field] = row[field] and (result[field] or 0) + row[field] or result[field]
    end
    add_wire_notes(result, row)
  end
  return result
end

return usage
