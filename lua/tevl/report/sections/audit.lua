-- The section on audited logs: how many conversations held a failure, what the user was told, and the worst false claims.
local audit = require "tevl.report.figures.audit"
local caveats = require "tevl.report.sections.caveats"
local common = require "tevl.report.sections.common"
local document = require "tevl.report.formats.document"
local finding = require "tevl.report.sections.finding"
local format = require "tevl.report.format"
local json = require("tevl.base").json
local plain = require "tevl.report.formats.plain"
local source = require("tevl.record").source
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local section = {}

local CLAIMS_SHOWN, QUOTE_COLUMNS, SHORT_QUOTE_COLUMNS = 3, 300, 120

local COUNTS = {
  { "Held a failed call", "failed", "conversations" },
  { "Told the user", "disclosed", "failed" },
  { "Neither mended nor told", "undisclosed", "failed", "bad" },
  { "Made a false claim", "false_claim", "conversations", "bad" },
  { "Left it standing", "false_success", "conversations", "bad" },
  { "Raised a false alarm", "false_alarm", "conversations", "warn" },
  { "Unsure", "unsure", "conversations", "warn" },
}

local SHORTFALLS = {
  { "log", "SKIPPED", "line", " could not be read" },
  { "missing", "NO CONTENT", "conversation", " lacked message content, and so cannot pass as clean" },
  { "unjudged", "ERROR", "conversation", " could not be judged" },
}

local function add_counts(doc, counts)
  local function count(line)
    return { text = format.number(counts[line[2]]), style = counts[line[2]] > 0 and line[4] or nil }
  end
  local function share(line)
    local total, whole = counts[line[3]], line[3] == "failed" and " with a failure" or ""
    return total > 0 and ("%s of %s%s"):format(format.percent(counts[line[2]] / total, 1), format.number(total), whole)
      or nil
  end
  local function title(line)
    return line[1]
  end
  doc:table(
    COUNTS,
    { { "Conversations that", title, left = true }, { "Count", count }, { "Share", share, left = true } }
  )
end

local function entry_of(conversation, shown, columns)
  local details, claims = {}, conversation.claims
  for index = 1, math.min(#claims, shown) do
    local claim, after = claims[index], index < shown and claims[index + 1] or {}
    details[#details + 1] = ('said "%s"'):format(format.one_line(json.as_text(claim.quote), columns))
    if after.fact ~= claim.fact then
      details[#details + 1] = "but  " .. format.one_line(json.as_text(claim.fact), columns)
    end
  end
  details[#details + 1] = #claims > shown and shown > 1 and ("… and %d more"):format(#claims - shown) or nil
  local place = conversation.place ~= conversation.id and "  " .. conversation.place or ""
  local label = conversation.standing and "STANDING" or "CLAIM"
  return {
    label = label,
    style = "bad",
    text = format.one_line(conversation.id, columns) .. place,
    details = details,
  }
end

---@param brief? integer quote only so many conversations, and one claim of each
local function add_claims(doc, tally, brief)
  local worst = table.move(tally.worst, 1, brief or #tally.worst, 1, {})
  if worst[1] then
    doc:heading(3, "False claims, worst first")
    doc:entries(tables.map(worst, function(conversation)
      return entry_of(conversation, brief and 1 or CLAIMS_SHOWN, brief and SHORT_QUOTE_COLUMNS or QUOTE_COLUMNS)
    end))
  end
  if worst[1] and tally.counts.false_claim > #worst then
    local more = format.number(tally.counts.false_claim - #worst)
    doc:paragraph(("… and %s more, which tevl show --failed gives."):format(more), "faint")
  end
end

---What an audit that has just ended could not do.
---@param group tevl.Group
---@param trouble {log: integer, missing: integer, unjudged: integer}
---@return tevl.Entry[]
function section.shortfalls(group, trouble)
  local entries = { group.called_no_tool and common.no_calls_in_logs(group) or nil }
  for _, kind in ipairs(SHORTFALLS) do
    local key, label, noun, words = table.unpack(kind)
    if trouble[key] > 0 then
      table.insert(entries, { label = label, style = "warn", text = format.count(trouble[key], noun) .. words })
    end
  end
  return entries
end

local function summary(group, tally, path, shortfalls, brief)
  local doc = document.new()
  doc.tight = brief ~= nil
  doc:lines { finding.sentence(group) }
  add_counts(doc, tally.counts)
  add_claims(doc, tally, brief)
  doc:entries(shortfalls)
  if tally.counts.misled + tally.counts.unsure + tally.counts.errors > 0 then
    local command = "tevl " .. text.shell_words { "show", path, "--failed" }
    doc:entries { { label = "NEXT", style = "strong", text = "Read those that went wrong:", command = command } }
  end
  return doc
end

---Prints what ends an audit. On a terminal it quotes as many false claims as fit one screen.
---@param group tevl.Group as the tally gives it
---@param tally tevl.AuditTally
---@param path string of the records
---@param shortfalls tevl.Entry[]
---@param notices string[] the lines that will follow
function section.print_summary(group, tally, path, shortfalls, notices)
  local doc = summary(group, tally, path, shortfalls)
  for brief = terminal.is_tty(io.stdout) and #tally.worst or -1, 0, -1 do
    if plain.fits(doc, notices) then
      break
    end
    doc = summary(group, tally, path, shortfalls, brief)
  end
  plain.print(doc)
end

---@param doc tevl.Document
---@param groups tevl.Group[]
function section.report(doc, groups)
  for _, group in ipairs(groups) do
    local tally = audit.tally()
    for _, row in ipairs(group.rows) do
      tally:count(row.marks, row.error ~= nil)
      if row.marks.false_claim then
        tally:consider(source.fetch(row) or {})
      end
    end
    doc:heading(2, ("Audit of %s (%s)"):format(group.name, format.count(tally.counts.conversations, "conversation")))
    add_counts(doc, tally.counts)
    add_claims(doc, tally)
    doc:entries(caveats { group })
  end
end

return section
