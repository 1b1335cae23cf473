-- Writes an analysis as one self-contained page: the figures and the code first, then the transcripts.
local analyse = require "tevl.report.figures.analysis"
local format = require "tevl.report.format"
local fs = require("tevl.base").fs
local source = require("tevl.record").source
local store = require "tevl.report.formats.html.store"
local summary = require "tevl.report.formats.html.summary"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local transcript = require "tevl.report.formats.html.transcript"

local html = {}

local STYLES = { "theme", "page", "ranking", "tables", "transcript" }
-- The scripts share one scope, and each uses only those before it.
-- stylua: ignore
local SCRIPTS = {
  "dom", "data", "widgets", "answer", "ranking", "plot", "conversation", "viewer", "filters", "cases", "heat",
  "details", "main",
}
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

local function asset(name)
  return assert(fs.read(fs.home("lua/tevl/report/formats/html/" .. name)))
end

local function bundle(pattern, names)
  return table.concat(tables.map(names, function(name)
    return asset(pattern:format(name))
  end))
end

-- What is seen where scripts may not run, as in some CI servers' views of an artifact.
local function plain_ranking(analysis)
  local lines = {}
  for i, group in ipairs(analyse.groups(analysis)) do
    local cell = format.cell(group.rates[group.headline], { interval = true }) or {}
    local name = format.name(group) .. (group.keyword and " by the original's keyword match" or "")
    local cells = { group.suite, name, group.headline, cell.text or "–", cell.note or "", cell.below or "" }
    for place, content in ipairs(cells) do
      cells[place] = "<td>" .. text.printable(content):gsub("[&<>]", ENTITIES)
    end
    lines[i] = "<tr>" .. table.concat(cells)
  end
  return table.concat(lines, "\n")
end

-- One record is held at a time, and a message that several episodes share is written once.
local function write_transcripts(file, rows)
  local parts, episodes = store.new(file, "parts"), store.new(file, "episodes")
  for _, row in ipairs(rows) do
    local duration, tokens = format.duration(row.latency_ms), row.output_tokens
    local episode = { row.run, parts:share(row.path), row.line, duration or false, tokens or false }
    for _, part in ipairs(transcript.parts(row, source.fetch(row))) do
      episode[#episode + 1] = parts:share(part)
    end
    episodes:add(episode)
  end
  parts:flush()
  episodes:flush()
end

---@param analysis tevl.Analysis
---@param file file*
function html.write(analysis, file)
  local data, rows = summary.of(analysis)
  data.chunk_size = store.CHUNK_SIZE
  local page = asset("page.html"):gsub("{{(%a+)}}", {
    styles = bundle("styles/%s.css", STYLES),
    ranking = plain_ranking(analysis),
    summary = store.element("summary", data),
    scripts = bundle("scripts/%s.js", SCRIPTS),
  })
  local before, after = page:match "^(.*){{transcripts}}(.*)$"
  file:write(before)
  write_transcripts(file, rows)
  file:write(after)
end

return html
