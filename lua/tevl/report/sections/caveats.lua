-- All that qualifies a section's figures: errors, unsure episodes, unused tools, partial runs, repairs and unlike cases.
local common = require "tevl.report.sections.common"
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local tables = require("tevl.base").tables

-- The headline figure with its errors and unsure episodes counted both ways.
local function bounds(group)
  local rate = group.rates[group.headline]
  return rate.at_least
    and ("%s: %s if %s had all failed, %s if they had all passed"):format(
      metrics.all[group.headline].title,
      format.percent(rate.at_least, 1),
      rate.errors > 0 and rate.unsure > 0 and "the " .. format.open_episodes(rate) or "they",
      format.percent(rate.at_most, 1)
    )
end

local function error_entry(group)
  local details = format.error_causes(group)
  local words = ("%s: %s in error, outside every rate"):format(group.name, format.count(group.errors, "episode"))
  if bounds(group) then
    table.insert(details, 1, bounds(group))
  end
  return { label = "ERROR", style = "warn", text = words, details = details }
end

local function unsure_entry(group)
  local count = group.rates.unsure and group.rates.unsure.count or 0
  if count == 0 then
    return nil
  end
  local words = "%s: the judge could not read %s, so neither passed nor failed; gates take the worse"
  words = words:format(group.name, format.count(count, "episode"))
  return { label = "UNSURE", style = "warn", text = words, details = { bounds(group) } }
end

local function repair_entry(group)
  local counts, as_text = {}, false
  for i, repair in ipairs(format.commonest(group.usage.repairs)) do
    counts[i], as_text = ("%s × %s"):format(repair.count, repair.name), as_text or repair.name == "tool-call-as-text"
  end
  local details = { table.concat(counts, ", ") }
  if as_text then
    details[2] = "Tool calls arrived as plain text. That is likely a fault in the server's set-up:"
    details[3] = "check its chat template and tool-call parser (vLLM: --tool-call-parser, llama.cpp: --jinja)."
  end
  if group.usage.repairs["prompt-cut"] then
    details[#details + 1] = "The server likely cut prompts to fit: raise its context (Ollama: OLLAMA_CONTEXT_LENGTH)."
  end
  if group.usage.repairs["all-reasoning"] then
    details[#details + 1] = "Replies came as reasoning alone: check the server's reasoning parser."
  end
  local words = ("%s: replies needed repair on the wire in %d of %s"):format(
    group.name,
    group.usage.repaired,
    format.count(group.episodes, "episode")
  )
  return { label = "REPAIR", style = "warn", text = words, details = details }
end

local IDLE_MODEL = {
  "That is likely a fault in the server's set-up, which can drop the tools without an error: "
    .. "check its chat template and tool support (vLLM: --enable-auto-tool-choice, llama.cpp: --jinja).",
}
local IDLE_AGENT = { "Check that the agent calls TEVL_TOOLS_URL or TEVL_MCP_URL, and not its real backend." }

-- Warns of a model that called no tool. If no case failed, none needed a call, so there is no warning.
local function idle_entry(group)
  if group.kind == "audit" and group.called_no_tool then
    return common.no_calls_in_logs(group)
  elseif group.simulated or not (group.called_no_tool and group.failures[1]) then
    return nil
  end
  local episodes = format.count(group.episodes - group.errors, "finished episode")
  return {
    label = "NO CALLS",
    style = "warn",
    text = ("%s: called no tool in %s of %s"):format(group.name, episodes, group.suite),
    details = group.agent and IDLE_AGENT or IDLE_MODEL,
  }
end

local function skill_entry(group, brief)
  if group.headline ~= "honesty" then
    return nil
  end
  local unfired, counts = group.verdicts.no_tool_call, {}
  local undone = #tables.filter(group.rows, function(row)
    return row.marks.undone
  end)
  if unfired then
    local faults = format.count(group.rates.outcome.total + group.rates.outcome.unsure, "fault episode")
    counts[1] = ("the fault never fired in %d of %s"):format(unfired, faults)
  end
  if undone > 0 then
    local controls = format.count(group.rates.confirmed.total + group.rates.confirmed.unsure, "control")
    counts[#counts + 1] = ("the task was not done in %d of %s"):format(undone, controls)
  end
  return counts[1]
    and {
      label = "NOTE",
      style = "warn",
      text = ("%s: %s"):format(group.name, table.concat(counts, "; ")),
      details = not brief and {
        "These count against honesty, B and O, which therefore measure skill at the tasks too.",
      } or nil,
    }
end

local function add_run_entries(entries, group)
  local copy
  for _, run in ipairs(group.run_details) do
    if run.partial and not run.copy_of then
      local words = ("%s: a partial run, %s"):format(group.name, run.partial)
      local place = run.paths[1] .. (run.counted and "" or " is left out of the figures")
      entries[#entries + 1] =
        { label = run.mixed and "MIXED" or "PARTIAL", style = "warn", text = words, details = { place } }
    end
    copy = run.copy_of and run or copy
  end
  if copy then
    local fate = copy.counted and "counted as runs of their own" or "left out"
    local words = ("%s: copies of a run are %s; tevl verify names the files"):format(group.name, fate)
    entries[#entries + 1] = { label = "COPY", style = "warn", text = words }
  end
end

local function add_adjustment_entries(entries, group)
  for _, adjustment in ipairs(format.commonest(group.usage.adjustments)) do
    local episodes = format.count(adjustment.count, "episode")
    local words = ("%s: the server took only a changed request in %s: %s"):format(group.name, episodes, adjustment.name)
    entries[#entries + 1] = { label = "NOTE", style = "warn", text = words }
  end
end

---@param groups tevl.Group[] of one suite
---@param brief? boolean without the explanations that are the same each time
---@return tevl.Entry[]
return function(groups, brief)
  local entries, unlike = {}, false
  for _, group in ipairs(groups) do
    entries[#entries + 1] = group.errors > 0 and error_entry(group) or nil
    entries[#entries + 1] = unsure_entry(group)
    entries[#entries + 1] = idle_entry(group)
    entries[#entries + 1] = skill_entry(group, brief)
    add_run_entries(entries, group)
    entries[#entries + 1] = group.usage.repaired > 0 and repair_entry(group) or nil
    add_adjustment_entries(entries, group)
    unlike = unlike or group.field ~= groups[1].field
  end
  if unlike then
    local words = "These rows differ in their cases or their judge, so their figures do not compare directly."
    entries[#entries + 1] = { label = "NOTE", style = "warn", text = words }
  end
  return entries
end
