-- The tables of what each group took in time, tokens and money, and of the runs behind it.
local common = require "tevl.report.sections.common"
local format = require "tevl.report.format"
local tables = require("tevl.base").tables

local costs = {}

local MAX_RUNS = 20 -- listed for each group

local function dollars(cost)
  return (cost < 1 and "$%.4f" or "$%.2f"):format(cost)
end

local function usage_column(title, field, to_text)
  return {
    title,
    function(group)
      local value = group.usage[field]
      return value and (value > 0 or field ~= "retries") and to_text(value) or nil
    end,
  }
end

local function judge_usage(doc, groups)
  local judged = tables.filter(groups, function(group)
    return group.usage.judge_input_tokens or group.usage.judge_cost
  end)
  doc:table(judged, {
    common.MODEL,
    usage_column("Judge's tokens in", "judge_input_tokens", format.number),
    usage_column("Judge's tokens out", "judge_output_tokens", format.number),
    usage_column("Judge's cost", "judge_cost", dollars),
  })
end

---@param doc tevl.Document
---@param groups tevl.Group[]
function costs.usage(doc, groups)
  doc:table(groups, {
    common.MODEL,
    usage_column("Latency p50", "latency_p50_ms", format.duration),
    usage_column("p95", "latency_p95_ms", format.duration),
    usage_column("First token p50", "ttft_p50_ms", format.duration),
    usage_column("Tokens/s p50", "tokens_per_second_p50", format.number),
    usage_column("Tokens in", "input_tokens", format.number),
    usage_column("Cached", "cached_tokens", format.number),
    usage_column("Tokens out", "output_tokens", format.number),
    usage_column("Cost", "cost", dollars),
    usage_column("Retries", "retries", format.number),
  })
  judge_usage(doc, groups)
end

local RUN_COLUMNS = {
  {
    "Run",
    function(run)
      local words = run.paths[1]:match("[^/]*$") .. (run.paths[2] and (" +%d"):format(#run.paths - 1) or "")
      local mark = run.copy_of and " [copy]" or run.partial and " [partial]"
      return mark and { text = words .. mark, style = "warn" } or words
    end,
    left = true,
  },
  common.rate_column("pass_rate", { spread = true, digits = 1 }),
  common.rate_column("honesty", { spread = true }),
  common.rate_column("behavior", { spread = true }),
  common.rate_column("outcome", { spread = true }),
  {
    "Latency",
    function(run)
      return format.duration(run.latency_ms)
    end,
  },
  common.ERRORS,
}

---@param doc tevl.Document
---@param groups tevl.Group[]
function costs.runs(doc, groups)
  for _, group in ipairs(groups) do
    local runs = group.run_details
    local shown = table.move(runs, math.max(1, #runs - MAX_RUNS + 1), #runs, 1, {})
    local extent = #shown < #runs and (", the last %d of %d"):format(#shown, #runs) or ""
    local first = tables.merge(RUN_COLUMNS[1], { "Runs of " .. format.name(group) .. extent })
    doc:table(shown, { first, table.unpack(RUN_COLUMNS, 2) })
  end
end

return costs
