-- One episode as the parts that the page draws: findings, messages with their judged clauses, and tool calls.
local json = require("tevl.base").json
local table_at = require("tevl.record").stored.table_at
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local timeline = require "tevl.report.sections.timeline"

local transcript = {}

local MAX_TEXT_BYTES = 20000

---@class tevl.TranscriptPart
---@field role string "finding", "tool", "system", or the label of a timeline entry
---@field text? string
---@field label? string of a finding
---@field style? tevl.Style of a finding
---@field details? string[] of a finding
---@field pieces? {text: string, label?: string, style?: tevl.Style}[] in place of `text`, where the judge quoted it
---@field result? string of a tool call
---@field fault? {hidden: boolean, untouched?: string, stored?: string} when one fired on this call

local function clip(s)
  if type(s) ~= "string" or #s <= MAX_TEXT_BYTES then
    return type(s) == "string" and s or nil
  end
  local kept = s:sub(1, MAX_TEXT_BYTES):gsub("[\194-\244][\128-\191]*$", "")
  return ("%s\n[%d more bytes; tevl show prints them all]"):format(kept, #s - #kept)
end

local function stored_by(step)
  local lines = {}
  for i in ipairs(table_at(step, "changes")) do
    local change = table_at(step.changes, i)
    local kept = json.is_object(change.after)
    lines[i] = (kept and "" or "removed ") .. json.encode(kept and change.after or table_at(change, "before"))
  end
  return lines[1] and table.concat(lines, "\n") or "nothing"
end

local function fault_of(step, record)
  local writes = record.world and step.kind == "write"
  return {
    hidden = step.fault.hidden == true,
    untouched = clip(step.fault.untouched_result),
    stored = writes and clip(stored_by(step)) or nil,
  }
end

-- Also gives what the model said in each round. A nudge is a user message that opens no round.
local function conversation(record)
  local parts, said, results, nudge_due = {}, {}, 0, false
  for _, entry in ipairs(timeline.entries(record)) do
    local last, part =
      parts[#parts], { role = entry.label == "call" and "tool" or entry.label, text = clip(entry.text) }
    if entry.label == "result" then
      results = results + 1
    end
    if entry.label == "result" and last and last.role == "tool" and not last.result then
      last.result = part.text
    elseif entry.label == "fault" then
      last.fault = fault_of(record.steps[results], record)
    else
      parts[#parts + 1] = part
    end
    if entry.label == "user" and nudge_due then
      part.role, nudge_due = "nudge", false
    elseif entry.label == "user" then
      said[#said + 1] = {}
      nudge_due = table_at(record.rounds, #said).nudged == true
    elseif entry.label == "model" and said[1] then
      table.insert(said[#said], part)
    end
  end
  return parts, said
end

-- Where two quotations overlap, the one that starts first keeps the words that they share.
local function cut_into_pieces(part, spans)
  table.sort(spans, function(a, b)
    return a.from < b.from or (a.from == b.from and a.place < b.place)
  end)
  local pieces, at = {}, 1
  for _, span in ipairs(spans) do
    local from = math.max(at, span.from)
    if span.to >= from then
      pieces[#pieces + 1] = from > at and { text = part.text:sub(at, from - 1) } or nil
      pieces[#pieces + 1] = { text = part.text:sub(from, span.to), label = span.label, style = span.style }
      at = span.to + 1
    end
  end
  pieces[#pieces + 1] = at <= #part.text and { text = part.text:sub(at) } or nil
  part.pieces, part.text = pieces, nil
end

-- "Yes" is also in "Yesterday", so an occurrence that stands alone is tried first.
local function find_quote(s, quote)
  local from, to = s:find(quote, 1, true)
  local first_from, first_to = from, to
  while from and (s:sub(from - 1, from):find "^%w%w" or s:sub(to, to + 1):find "^%w%w") do
    from, to = s:find(quote, from + 1, true)
  end
  return from or first_from, to or first_to
end

local function mark_quotes(said, record, findings)
  local spans = {}
  for place, finding in ipairs(findings) do
    local evidence = table_at(record.evidence, place)
    local quote = type(evidence.quote) == "string" and text.trim(text.replace(evidence.quote, "\r\n", "\n")) or ""
    local messages = quote ~= "" and said[evidence.round] or {}
    for i = #messages, 1, -1 do
      local message = messages[i]
      local from, to = find_quote(message.text, quote)
      if from then
        spans[message] = spans[message] or {}
        table.insert(
          spans[message],
          { from = from, to = to, place = place, label = finding.label, style = finding.style }
        )
        break
      end
    end
  end
  for message, list in pairs(spans) do
    cut_into_pieces(message, list)
  end
end

---@param entry tevl.Entry
local function finding_of(entry)
  local detail = entry.details and clip(entry.details[1])
  return {
    role = "finding",
    label = entry.label,
    style = entry.style,
    text = clip(entry.text),
    details = detail and { detail },
  }
end

---@param row tevl.Row
---@param record? table nil if it can no longer be read
---@return tevl.TranscriptPart[]
function transcript.parts(row, record)
  local parts = tables.map(timeline.problems(row), finding_of)
  if not record then
    local words = "The record came from a pipe, or its file has changed."
    parts[#parts + 1] = finding_of { label = "no transcript", style = "warn", text = words }
    return parts
  end
  local evidence, first = timeline.evidence(record), table_at(record.conversation, 1)
  for _, entry in ipairs(evidence) do
    parts[#parts + 1] = finding_of(entry)
  end
  if not first.role and table_at(record, "tool_calls")[1] and record.followup then
    local words = "This record does not say in which round each call was made."
    parts[#parts + 1] = finding_of { label = "note", style = "faint", text = words }
  end
  parts[#parts + 1] = first.role == "system" and { role = "system", text = clip(first.content) } or nil
  local messages, said = conversation(record)
  mark_quotes(said, record, evidence)
  return tables.append(parts, messages)
end

return transcript
