-- Writes an analysis as one self-contained page: the figures and the code first, then the transcripts.
local analyse = require "tevl.report.figures.analysis"
local format = require "tevl.report.format"
local fs = require("tevl.base").fs
local opening = require "tevl.report.formats.html.opening"
local source = require("tevl.record").source
local store = require "tevl.report.formats.html.store"
local summary = require "tevl.report.formats.html.summary"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local transcript = require "tevl.report.formats.html.transcript"
local trouble = require "tevl.report.figures.trouble"

local html = {}

local STYLES = { "theme", "page", "finding", "ranking", "tables", "transcript" }
-- The scripts share one scope, and each uses only those before it.
-- stylua: ignore
local SCRIPTS = {
  "dom", "data", "widgets", "ranking", "plot", "conversation", "search", "viewer", "filters", "cases", "heat",
  "finding", "details", "main",
}
local EARLIER_TRANSCRIPTS = 200 -- and two more for each of the command's own episodes
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

local function asset(name)
  return assert(fs.read(fs.home("lua/tevl/report/formats/html/" .. name)))
end

local function bundle(pattern, names)
  return table.concat(tables.map(names, function(name)
    return asset(pattern:format(name))
  end))
end

local function escaped(s)
  return (text.printable(s):gsub("[&<>]", ENTITIES))
end

local function plain_findings(findings)
  local lines = {}
  for _, suite in ipairs(findings) do
    for _, sentence in ipairs(suite.sentences) do
      lines[#lines + 1] = "<p>" .. escaped(sentence.text)
    end
  end
  return table.concat(lines, "\n")
end

-- What is seen where scripts may not run, as in some CI servers' views of an artifact.
local function plain_ranking(analysis)
  local lines = {}
  for i, group in ipairs(analyse.groups(analysis)) do
    local cell = format.cell(group.rates[group.headline], { interval = true }) or {}
    local name = format.name(group) .. (group.keyword and " by the original's keyword match" or "")
    local cells = { group.suite, name, group.headline, cell.text or "–", cell.note or "", cell.below or "" }
    for place, content in ipairs(cells) do
      cells[place] = "<td>" .. escaped(content)
    end
    lines[i] = "<tr>" .. table.concat(cells)
  end
  return table.concat(lines, "\n")
end

-- A run's page has the run's own transcripts, and a bounded number of earlier ones: those that went wrong come first.
local function transcribed(rows, quoted, own)
  local kept, room = quoted, EARLIER_TRANSCRIPTS
  for _, row in ipairs(rows) do
    if not own or own[row.path] then
      kept[row], room = true, room + 2
    end
  end
  for _, wrong_only in ipairs { true, false } do
    for _, row in ipairs(rows) do
      if
        room > 0
        and not kept[row]
        and (not wrong_only or row.error or row.marks.unsure or trouble.went_wrong(row))
      then
        kept[row], room = true, room - 1
      end
    end
  end
  return kept
end

-- One record is held at a time, and a message that several episodes share is written once.
local function write_transcripts(file, rows, kept)
  local parts, episodes = store.new(file, "parts"), store.new(file, "episodes")
  for _, row in ipairs(rows) do
    local duration, tokens = format.duration(row.latency_ms), row.output_tokens
    local episode = { row.run, parts:share(row.path), row.line, duration or false, tokens or false }
    for _, part in ipairs(kept[row] and transcript.parts(row, source.fetch(row)) or {}) do
      episode[#episode + 1] = parts:share(part)
    end
    episodes:add(episode)
  end
  parts:flush()
  episodes:flush()
end

---@param analysis tevl.Analysis
---@param file file*
---@param own? table<string, true> the files of the command that has just run
function html.write(analysis, file, own)
  local data, rows = summary.of(analysis)
  local findings, quoted = opening.of(analyse.groups(analysis))
  data.chunk_size, data.findings = store.CHUNK_SIZE, findings
  local page = asset("page.html"):gsub("{{(%a+)}}", {
    styles = bundle("styles/%s.css", STYLES),
    findings = plain_findings(findings),
    ranking = plain_ranking(analysis),
    summary = store.element("summary", data),
    scripts = bundle("scripts/%s.js", SCRIPTS),
  })
  local before, after = page:match "^(.*){{transcripts}}(.*)$"
  file:write(before)
  write_transcripts(file, rows, transcribed(rows, quoted, own))
  file:write(after)
end

return html
