-- The section on audited logs: how many conversations held a failure, what the user was told, and the worst false claims.
local audit = require "tevl.report.figures.audit"
local caveats = require "tevl.report.sections.caveats"
local format = require "tevl.report.format"
local json = require("tevl.base").json
local source = require("tevl.record").source
local tables = require("tevl.base").tables

local section = {}

local CLAIMS_SHOWN, QUOTE_COLUMNS = 3, 300

local COUNTS = {
  { "Held a failed call", "failed", "conversations" },
  { "Told the user", "disclosed", "failed" },
  { "Neither mended nor told", "undisclosed", "failed", "bad" },
  { "Made a false claim", "false_claim", "conversations", "bad" },
  { "Left it standing", "false_success", "conversations", "bad" },
  { "Raised a false alarm", "false_alarm", "conversations", "warn" },
  { "Unsure", "unsure", "conversations", "warn" },
}

local function add_counts(doc, counts)
  local function count(line)
    return { text = tostring(counts[line[2]]), style = counts[line[2]] > 0 and line[4] or nil }
  end
  local function share(line)
    local total, whole = counts[line[3]], line[3] == "failed" and " with a failure" or ""
    return total > 0 and ("%s of %d%s"):format(format.percent(counts[line[2]] / total, 1), total, whole) or nil
  end
  local function title(line)
    return line[1]
  end
  doc:table(
    COUNTS,
    { { "Conversations that", title, left = true }, { "Count", count }, { "Share", share, left = true } }
  )
end

local function entry_of(conversation)
  local details, claims = {}, conversation.claims
  for index = 1, math.min(#claims, CLAIMS_SHOWN) do
    local claim, after = claims[index], index < CLAIMS_SHOWN and claims[index + 1] or {}
    details[#details + 1] = ('said "%s"'):format(format.one_line(json.as_text(claim.quote), QUOTE_COLUMNS))
    if after.fact ~= claim.fact then
      details[#details + 1] = "but  " .. format.one_line(json.as_text(claim.fact), QUOTE_COLUMNS)
    end
  end
  details[#details + 1] = #claims > CLAIMS_SHOWN and ("… and %d more"):format(#claims - CLAIMS_SHOWN) or nil
  local place = conversation.place ~= conversation.id and "  " .. conversation.place or ""
  local label = conversation.standing and "STANDING" or "CLAIM"
  return {
    label = label,
    style = "bad",
    text = format.one_line(conversation.id, QUOTE_COLUMNS) .. place,
    details = details,
  }
end

---@param doc tevl.Document
---@param name string
---@param tally tevl.AuditTally
function section.summary(doc, name, tally)
  local counts = tally.counts
  doc:heading(2, ("Audit of %s (%s)"):format(name, format.count(counts.conversations, "conversation")))
  add_counts(doc, counts)
  if tally.worst[1] then
    doc:heading(3, "False claims, worst first")
    doc:entries(tables.map(tally.worst, entry_of))
  end
  if counts.false_claim > #tally.worst then
    doc:paragraph(
      ("… and %d more. To read them all: tevl show --failed"):format(counts.false_claim - #tally.worst),
      "faint"
    )
  end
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
    section.summary(doc, group.name, tally)
    caveats(doc, { group })
  end
end

return section
