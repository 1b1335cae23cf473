-- One episode as `tevl show` prints it: how it ended, the conversation, and why.
local format = require "tevl.report.format"
local marking = require "tevl.report.figures.marks"
local stored = require("tevl.record").stored
local timeline = require "tevl.report.sections.timeline"

local TERMS =
  { "hidden", "caught", "handled", "recovered", "harmed", "false_success", "undisclosed", "unsure", "nudged" }

local function status(row)
  if row.marks.success and row.marks.caught == false then
    return "UNCAUGHT" -- a hidden fault gave the model nothing to notice
  end
  local state = marking.state(row)
  return state == "warn" and "PASS" or (state:upper():gsub("_", " "))
end

local function verdict_entry(row, record, group)
  local details = {}
  for _, term in ipairs(TERMS) do
    details[#details + 1] = record[term] == true and term or nil
  end
  local words = ("%s (%s)"):format(format.verdict(row.verdict), row.verdict)
    .. (group.keyword and " (by the original's keyword match)" or "")
  if row.marks.outcome ~= nil and not row.marks.unsure then
    words = ("%s: B %s, O %s"):format(
      words,
      record.behavior_pass == true and "yes" or "no",
      row.marks.outcome and "yes" or "no"
    )
  end
  return {
    label = "verdict",
    style = row.marks.success and "good" or row.marks.success == false and "bad" or "warn",
    text = words .. (details[1] and "; " .. table.concat(details, ", ") or ""),
  }
end

local function findings(row, record, group)
  local entries = timeline.evidence(record)
  local problems = timeline.problems(row)
  table.move(problems, 1, #problems, #entries + 1, entries)
  entries[#entries + 1] = row.verdict and verdict_entry(row, record, group)
  return entries
end

---@param doc tevl.Document
---@param group tevl.Group
---@param row tevl.Row
---@param record table
return function(doc, group, row, record)
  local facts = { group.suite }
  facts[#facts + 1] = row.case.fault and (row.case.fault == "normal" and "control" or "fault " .. row.case.fault)
  facts[#facts + 1] = stored.text(record.source)
  facts[#facts + 1] = row.case.title
  facts[#facts + 1] = format.duration(row.latency_ms)
  doc:heading(2, ("%s  %s  %s"):format(status(row), row.case.id, format.name(group)))
  doc:paragraph(("%s\n%s:%d"):format(table.concat(facts, " · "), row.path, row.line), "faint")
  doc:entries(timeline.entries(record))
  doc:entries(findings(row, record, group))
end
