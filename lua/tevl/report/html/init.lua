-- Writes an analysis as one self-contained page.
local analyse = require "tevl.report.analysis"
local format = require "tevl.report.format"

local html = {}

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

---@param analysis tevl.Analysis
---@param file file*
function html.write(analysis, file)
  file:write '<!doctype html><meta charset="utf-8"><meta name="generator" content="tevl"><title>tevl report</title>\n'
  file:write "<table><tr><th>Suite<th>Model<th>Score<th>95% interval<th>Errors\n"
  for _, group in ipairs(analyse.groups(analysis)) do
    local rate = group.rates[group.headline]
    file:write "<tr>"
    for _, cell in ipairs { group.suite, format.name(group), format.spread(rate) or "–", format.interval(rate) or "–", group.errors } do
      file:write("<td>", (tostring(cell):gsub("[&<>]", ENTITIES)))
    end
  end
  file:write "</table>\n"
end

return html
