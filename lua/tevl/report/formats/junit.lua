-- Writes an analysis as JUnit XML: a test suite for each group, and a test case for each episode.
local analysis_groups = require("tevl.report.figures.analysis").groups
local format = require "tevl.report.format"
local text = require("tevl.base").text

local junit = {}

local UNSURE = "unsure: the judge could not read it"

local ENTITIES =
  { ["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;", ['"'] = "&quot;", ["\n"] = "&#10;", ["\t"] = "&#9;" }

-- XML has no way to write control characters, U+FFFE or U+FFFF.
local function escape(s)
  return (text.printable(s):gsub("\239\191[\190\191]", "\u{FFFD}"):gsub('[<>&"\n\t]', ENTITIES))
end

local function element(name, message, body)
  return ('<%s message="%s">%s</%s>'):format(name, escape(message), escape(body), name)
end

local function outcome(row)
  local place = ("%s:%d"):format(row.path, row.line)
  if row.error then
    return "errors", element("error", row.error, place)
  elseif row.marks.success == nil then
    return "skipped", element("skipped", row.marks.unsure and UNSURE or "recorded but not scored", place)
  elseif not row.marks.success then
    local reasons = row.reasons or { row.verdict or "failed" }
    return "failures", element("failure", reasons[1], table.concat(reasons, "\n") .. "\n" .. place)
  end
  return "passed", ""
end

local function test_case(group, row, counts)
  local kind, body = outcome(row)
  counts[kind], counts.ms = counts[kind] + 1, counts.ms + (row.latency_ms or 0)
  if row.warnings then
    body = ("%s<system-out>%s</system-out>"):format(
      body,
      escape("warning: " .. table.concat(row.warnings, "\nwarning: "))
    )
  end
  return ('    <testcase classname="%s" name="%s" time="%.3f">%s</testcase>\n'):format(
    counts.name,
    escape(row.case.id .. (group.runs > 1 and (" (run %d)"):format(row.run) or "")),
    (row.latency_ms or 0) / 1000,
    body
  )
end

---@param analysis tevl.Analysis
---@param file file*
function junit.write(analysis, file)
  file:write('<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="tevl">\n')
  for _, group in ipairs(analysis_groups(analysis)) do
    local name = group.suite .. "." .. format.name(group) .. (group.keyword and " keyword match" or "")
    local counts, cases = { name = escape(name), passed = 0, failures = 0, errors = 0, skipped = 0, ms = 0 }, {}
    for i, row in ipairs(group.rows) do
      cases[i] = test_case(group, row, counts)
    end
    local opening = '  <testsuite name="%s" tests="%d" failures="%d" errors="%d" skipped="%d" time="%.3f">\n'
    file:write(opening:format(counts.name, #cases, counts.failures, counts.errors, counts.skipped, counts.ms / 1000))
    file:write(table.concat(cases), "  </testsuite>\n")
  end
  file:write("</testsuites>\n")
end

return junit
