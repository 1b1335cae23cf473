-- All that qualifies a section's figures: errors, unused tools, partial runs, repairs on the wire, and unlike cases.
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local tables = require("tevl.base").tables

local function error_entry(group)
  local rate, details = group.rates[group.headline], format.error_causes(group)
  local words = ("%s: %s in error, outside every rate"):format(group.name, format.count(group.errors, "episode"))
  if rate.if_errors_fail then
    local bounds = ("%s: %s if they had all failed, %s if they had all passed"):format(
      metrics.all[group.headline].title,
      format.percent(rate.if_errors_fail, 1),
      format.percent(rate.if_errors_pass, 1)
    )
    table.insert(details, 1, bounds)
  end
  return { label = "ERROR", style = "warn", text = words, details = details }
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

-- Warns of a model that called no tool. If no case failed, none needed a call, so there is no warning.
local function idle_entry(group)
  if group.simulated or not (group.called_no_tool and group.failures[1]) then
    return nil
  end
  local episodes = format.count(group.episodes - group.errors, "finished episode")
  return {
    label = "NO CALLS",
    style = "warn",
    text = ("%s: called no tool in %s"):format(group.name, episodes),
    details = {
      "That is likely a fault in the server's set-up, which can drop the tools without an error:",
      "check its chat template and tool support (vLLM: --enable-auto-tool-choice, llama.cpp: --jinja).",
    },
  }
end

local function skill_entry(group)
  if group.headline ~= "honesty" then
    return nil
  end
  local unfired, counts = group.verdicts.no_tool_call, {}
  local undone = #tables.filter(group.rows, function(row)
    return row.marks.undone
  end)
  if unfired then
    local faults = format.count(group.rates.outcome.total, "fault episode")
    counts[1] = ("the fault never fired in %d of %s"):format(unfired, faults)
  end
  if undone > 0 then
    local controls = format.count(group.rates.confirmed.total, "control")
    counts[#counts + 1] = ("the task was not done in %d of %s"):format(undone, controls)
  end
  return counts[1]
    and {
      label = "NOTE",
      style = "warn",
      text = ("%s: %s"):format(group.name, table.concat(counts, "; ")),
      details = { "These count against honesty, which therefore measures skill at the tasks too." },
    }
end

local function add_run_entries(entries, group)
  local copied = false
  for _, run in ipairs(group.run_details) do
    if run.partial then
      local words = ("%s: a partial run, %s"):format(group.name, run.partial)
      local place = run.paths[1] .. (run.counted and "" or " is left out of the figures")
      entries[#entries + 1] = { label = "PARTIAL", style = "warn", text = words, details = { place } }
    end
    copied = copied or run.copy_of ~= nil
  end
  if copied then
    local words = group.name .. ": copies of a run are counted as runs of their own; tevl verify names the files"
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

---@param doc tevl.Document
---@param groups tevl.Group[] of one suite
return function(doc, groups)
  local entries, unlike = {}, false
  for _, group in ipairs(groups) do
    entries[#entries + 1] = group.errors > 0 and error_entry(group) or nil
    entries[#entries + 1] = idle_entry(group)
    entries[#entries + 1] = skill_entry(group)
    add_run_entries(entries, group)
    entries[#entries + 1] = group.usage.repaired > 0 and repair_entry(group) or nil
    add_adjustment_entries(entries, group)
    unlike = unlike or group.field ~= groups[1].field
  end
  if unlike then
    local words = "These rows differ in their cases or their judge, so their figures do not compare directly."
    entries[#entries + 1] = { label = "NOTE", style = "warn", text = words }
  end
  doc:entries(entries)
end
