-- Columns, tables and lists that the sections of a report share.
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local tables = require("tevl.base").tables

local common = {}

local function agree(groups, field)
  return not tables.find(groups, function(group)
    return group[field] ~= groups[1][field]
  end)
end

common.METHOD = "A rate is the mean of its runs, ± their sample standard deviation, with its count beside it. Its 95% "
  .. "interval allows for episodes that share a case. Whether two models differ is decided by the paired test of "
  .. "tevl compare, never by whether their intervals overlap."

common.MODEL = { "Model", format.name, left = true }

common.ERRORS = {
  "Errors",
  function(group)
    return { text = tostring(group.errors), style = group.errors > 0 and "warn" or "faint" }
  end,
}

common.LATENCY = {
  "Latency",
  function(group)
    return format.duration(group.usage.latency_ms)
  end,
}

---The column of ranks within the leading field; empty, and so left out, if that has a single group.
---@param groups tevl.Group[]
---@return table column
function common.rank_column(groups)
  return {
    "#",
    function(group)
      return groups[2] and groups[2].field == groups[1].field and group.field == groups[1].field and group.rank or nil
    end,
  }
end

---A column of one of the groups' fields, such as `runs`; left out if they all agree, since the heading then has it.
---@param groups tevl.Group[]
---@param title string
---@param field string
---@return table column
function common.differing_column(groups, title, field)
  return {
    title,
    function(group)
      return not agree(groups, field) and group[field] or nil
    end,
  }
end

---A column that shows one metric of anything with `rates`.
---@param name string
---@param options? tevl.CellOptions
---@return table column
function common.rate_column(name, options)
  return {
    metrics.all[name].title,
    function(item)
      return format.cell(item.rates[name], options)
    end,
  }
end

---@param name? string a metric; each group's headline, if not given
---@return table column
function common.interval_column(name)
  return {
    "95% interval",
    function(group)
      return format.interval(group.rates[name or group.headline])
    end,
  }
end

---A table with a column for each group, and a row for each key that has a cell.
---@param doc tevl.Document
---@param groups tevl.Group[]
---@param title string of the first column
---@param keys any[]
---@param cell fun(group: tevl.Group, key: any): tevl.Cell|string|integer|nil
---@param label? fun(key: any): string
function common.matrix(doc, groups, title, keys, cell, label)
  local columns = { { title, label or tostring, left = true } }
  for i, group in ipairs(groups) do
    columns[i + 1] = {
      format.name(group),
      function(key)
        return cell(group, key)
      end,
    }
  end
  doc:table(
    tables.filter(keys, function(key)
      return tables.find(groups, function(group)
        return cell(group, key)
      end)
    end),
    columns
  )
end

---Every key of the tables that `of` picks from the groups, sorted.
---@param groups tevl.Group[]
---@param of fun(group: tevl.Group): table<string, any>
---@return string[]
function common.keys(groups, of)
  local keys = {}
  for _, group in ipairs(groups) do
    for key in pairs(of(group)) do
      keys[key] = true
    end
  end
  return tables.keys(keys)
end

---A table of these metrics for each group.
---@param doc tevl.Document
---@param groups tevl.Group[]
---@param title string
---@param names string[]
---@param options? tevl.CellOptions
function common.measures(doc, groups, title, names, options)
  common.matrix(doc, groups, title, names, function(group, name)
    return group.rates[name].mean and format.cell(group.rates[name], options)
  end, function(name)
    return metrics.all[name].title
  end)
end

---A table of one of the groups' fields of counts, such as `verdicts`.
---@param doc tevl.Document
---@param groups tevl.Group[]
---@param title string
---@param field string
function common.counts(doc, groups, title, field)
  local keys = common.keys(groups, function(group)
    return group[field]
  end)
  common.matrix(doc, groups, title, keys, function(group, key)
    return group[field][key] or { text = "0", style = "faint" }
  end, function(key)
    return field == "verdicts" and ("%s (%s)"):format(format.verdict(key), key) or key
  end)
end

---@param doc tevl.Document
---@param groups tevl.Group[]
function common.simulation_note(doc, groups)
  local simulated = tables.filter(groups, function(group)
    return group.simulated
  end)
  if simulated[1] then
    doc:paragraph("Simulated models follow scripts. Their figures say nothing about any real model.", "warn")
  end
end

---The warning on logs that look clean only because they hold no call.
---@param group tevl.Group
---@return tevl.Entry
function common.no_calls_in_logs(group)
  return {
    label = "NO CALLS",
    style = "warn",
    text = group.name .. ": these logs hold no tool call with its result, so no failure could be found",
    details = { "Log each call and its result. If they are there in a shape of your own, give --importer FILE." },
  }
end

---@param analysis tevl.Analysis
---@return string? note nil if the report covers its whole folder
function common.newest_only(analysis)
  local words = "This covers the newest runs, and leaves out %s. For them all: tevl report --report"
  return analysis.files_left_out and words:format(format.count(analysis.files_left_out, "other file"))
end

---"70 cases, 3 runs" when the groups agree on it.
---@param groups tevl.Group[]
---@return string
function common.extent(groups)
  local words = {}
  for _, noun in ipairs { "case", "run" } do
    words[#words + 1] = agree(groups, noun .. "s") and format.count(groups[1][noun .. "s"], noun) or nil
  end
  return words[1] and (" (%s)"):format(table.concat(words, ", ")) or ""
end

---Lists each group's cases that went wrong.
---@param doc tevl.Document
---@param groups tevl.Group[]
---@param limit integer for each group
---@param reasons fun(failure: tevl.FailedCase, group: tevl.Group): string[]
function common.failures(doc, groups, limit, reasons)
  for _, group in ipairs(groups) do
    local entries = {}
    local shown = math.min(limit, #group.failures)
    for i = 1, shown do
      -- Neighbours in the list are alike, so a sample is spread over all of it.
      local failure = group.failures[1 + (i - 1) * #group.failures // shown]
      local words = format.case(failure)
      words = words .. (failure.total > 1 and ("  (%d of %d runs)"):format(failure.failed, failure.total) or "")
      entries[i] = { label = "FAIL", style = "bad", text = words, details = reasons(failure, group) }
    end
    if entries[1] then
      doc:heading(
        3,
        ("%s: %s went wrong in %s"):format(format.name(group), format.count(#group.failures, "case"), group.suite)
      )
      doc:entries(entries)
    end
    if #group.failures > limit then
      doc:paragraph(("… and %d more. To read them all: tevl show --failed"):format(#group.failures - limit), "faint")
    end
  end
end

return common
