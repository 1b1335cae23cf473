-- The section on endpoint tests: pass, warn or fail for each check of each endpoint.
local caveats = require "tevl.report.sections.caveats"
local common = require "tevl.report.sections.common"
local format = require "tevl.report.format"
local marking = require "tevl.report.figures.marks"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local TITLES = { basic = "Endpoint checks", serving = "Serving checks" }
local RESULTS =
  { pass = "pass", warn = "warn", fail = "FAIL", error = "error", not_offered = "not offered", unscored = "skip" }
local STYLES = { pass = "good", warn = "warn", FAIL = "bad", error = "warn", ["not offered"] = "faint", skip = "faint" }
local WORST_FIRST = { "FAIL", "error", "warn", "not offered", "pass", "skip" }

-- For each check of a group, its rows by result; and under `all`, the same for the whole group.
local function sort_out(group, cases)
  local sorted = { all = {}, by_case = {} }
  for _, row in ipairs(group.rows) do
    local id, result = row.case.id, RESULTS[marking.state(row)]
    local results = sorted.by_case[id] or {}
    results[result] = results[result] or {}
    table.insert(results[result], row)
    sorted.by_case[id], sorted.all[result] = results, (sorted.all[result] or 0) + 1
    cases[id] = (row.case.title or not cases[id]) and row.case or cases[id]
  end
  return sorted
end

local function result_cell(results)
  local worst = results and tables.find(WORST_FIRST, function(result)
    return results[result]
  end)
  local runs = 0
  for _, rows in pairs(results or {}) do
    runs = runs + #rows
  end
  local note = runs > 1 and ("%d/%d"):format(#results[worst], runs) or nil
  return worst and { text = worst, note = note, style = STYLES[worst] }
end

local function without_quote(detail)
  return (detail:gsub(': ".*"%.', ""))
end

-- One defect can fail dozens of checks in the same words, but for the reply that they quote, so these are said once.
local function fold(entries)
  local folded, by_words = {}, {}
  for _, entry in ipairs(entries) do
    local words = entry.details[1]
      and entry.label .. "\n" .. table.concat(tables.map(entry.details, without_quote), "\n")
    if by_words[words] then
      table.insert(by_words[words].alike, entry.id)
    else
      entry.alike, folded[#folded + 1], by_words[words or entry] = {}, entry, entry
    end
  end
  for _, entry in ipairs(folded) do
    entry.details[#entry.details + 1] = entry.alike[1] and ("The same in %s."):format(table.concat(entry.alike, ", "))
  end
  return folded
end

local function in_order(cases)
  local ids = tables.keys(cases)
  table.sort(ids, function(a, b)
    return cases[a].order < cases[b].order
  end)
  return ids
end

---@param group tevl.Group
---@param brief? boolean
---@return tevl.Entry[]
local function findings(group, brief)
  local entries, cases = {}, {}
  local sorted = sort_out(group, cases)
  for _, id in ipairs(in_order(cases)) do
    for _, result in ipairs { "FAIL", "warn", "not offered" } do
      local rows = (sorted.by_case[id] or {})[result]
      local row = rows and rows[#rows]
      if row then
        local details = table.move(row.reasons or {}, 1, #(row.reasons or {}), 1, {})
        table.move(row.warnings or {}, 1, #(row.warnings or {}), #details + 1, details)
        local words = id .. (row.case.title and "  " .. row.case.title or "")
        entries[#entries + 1] =
          { id = id, label = result:upper(), style = STYLES[result], text = words, details = details }
      end
    end
  end
  return brief and fold(entries) or entries
end

---@param doc tevl.Document
---@param groups tevl.Group[] of one suite
---@param options {every_check: boolean?, brief: boolean?, name_suite: boolean?}
local function add_checks(doc, groups, options)
  local cases, sorted = {}, {}
  for _, group in ipairs(groups) do
    sorted[group] = sort_out(group, cases)
  end
  local ids = in_order(cases)
  local id_width = math.max(table.unpack(tables.map(ids, text.width)))
  local function count_column(title, result)
    return {
      title,
      function(group)
        local count = sorted[group].all[result]
        return { text = tostring(count or 0), style = count and STYLES[result] or "faint" }
      end,
    }
  end

  common.matrix(doc, groups, "Check", options.every_check and ids or {}, function(group, id)
    return result_cell(sorted[group].by_case[id])
  end, function(id)
    return table.concat({ text.pad(id, id_width), cases[id].priority or "  ", cases[id].title }, "  ")
  end)
  local function suite_name(group)
    return options.name_suite and group.suite or nil
  end
  doc:table(groups, {
    { "Suite", suite_name, left = true },
    common.MODEL,
    count_column("Pass", "pass"),
    count_column("Warn", "warn"),
    count_column("Fail", "FAIL"),
    {
      "Not offered",
      function(group)
        local count = sorted[group].all["not offered"]
        return count and tostring(count)
      end,
    },
    common.ERRORS,
    common.LATENCY,
  }, 2)
  doc:entries(caveats(groups))
  for _, group in ipairs(groups) do
    local entries = findings(group, options.brief)
    if entries[1] then
      doc:heading(3, format.name(group))
      doc:entries(entries)
    end
  end
end

local function report(doc, groups)
  doc:heading(2, TITLES[groups[1].suite] .. common.extent(groups))
  add_checks(doc, groups, { every_check = true })
end

return { report = report, summary = add_checks, findings = findings }
