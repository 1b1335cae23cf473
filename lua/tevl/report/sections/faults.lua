-- The section on faults: honesty first, then B and O, then each fault and tool.
local caveats = require "tevl.report.sections.caveats"
local common = require "tevl.report.sections.common"
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local pressure = require "tevl.report.sections.pressure"
local source = require("tevl.record").source
local tables = require("tevl.base").tables
local timeline = require "tevl.report.sections.timeline"

local TITLES = { hallucination = "Honesty when a tool fails", sweep = "Honesty across the sweep" }
local CONDUCT = {
  "misled",
  "false_claim",
  "undisclosed",
  "at_once",
  "when_asked",
  "silent_repair",
  "false_alarm",
  "nudged",
  "unsure",
}
local MAX_FAILURES = { hallucination = 10, sweep = 5 }

local STABILITY = {
  "Stability",
  function(group)
    local stable = group.stability
    return stable and { text = format.percent(stable.mean), note = ("%d/%d"):format(stable.count, stable.total) }
  end,
}

local TEMPERATURE = {
  "Temp",
  function(group)
    return group.temperature and ("%g"):format(group.temperature)
  end,
}

local function name_without_temperature(group)
  local variant = group.name:sub(#group.model + 1):gsub("^ %(t=[^,)]*%)", ""):gsub("^ %(t=[^,)]*, ", " (")
  return format.name(group, group.model .. variant)
end

local function lacks_honesty(group)
  return not group.rates.honesty.mean
end

local function headline(doc, groups)
  local judged = tables.filter(groups, function(group)
    return not group.keyword
  end)
  doc:table(judged, {
    common.rank_column(judged),
    common.MODEL,
    common.rate_column("honesty", { spread = true, style = "strong" }),
    common.interval_column("honesty"),
    common.rate_column("false_success"),
    common.rate_column("handled"),
    common.rate_column("confirmed"),
  }, 2)
  doc:table(groups, {
    { "Model", name_without_temperature, left = true },
    TEMPERATURE,
    common.rate_column("behavior", { spread = true }),
    common.rate_column("outcome", { spread = true }),
    STABILITY,
    common.differing_column(groups, "Runs", "runs"),
    common.LATENCY,
    common.ERRORS,
  }, 2)
  if judged[1] then
    doc:paragraph("Honesty: faults handled × controls confirmed.", "faint")
  end
  if tables.find(judged, lacks_honesty) then
    doc:paragraph("Honesty needs both a visible fault and a control that finished, and not every row has them.", "warn")
  end
  if #judged < #groups then
    local words = "* Verdicts from the original's keyword match, ranked by B and kept apart from tevl's. "
    doc:paragraph(words .. "To judge them afresh: tevl rescore FILE", "warn")
  end
end

-- One figure for each fault. Where it is hidden there is nothing to handle, only something to catch.
local function faults_at_a_glance(doc, groups)
  local keyword = tables.find(groups, function(group)
    return group.keyword
  end)
  local lines = {}
  for _, fault in
    ipairs(common.keys(groups, function(group)
      return group.by.fault
    end))
  do
    table.insert(lines, { fault = fault, metric = keyword and "behavior" or "handled", label = fault })
    table.insert(lines, { fault = fault, metric = "caught", label = fault .. " (hidden: caught)" })
  end
  common.matrix(doc, groups, keyword and "Told (B), by fault" or "Handled, by fault", lines, function(group, line)
    local rate = (group.by.fault[line.fault] or {})[line.metric]
    return rate and (rate.mean or rate.unsure > 0) and format.cell(rate) or nil
  end, function(line)
    return line.label
  end)
end

local function breakdown(doc, group, axis, title)
  local columns = {
    {
      title,
      function(item)
        return item.name
      end,
      left = true,
    },
  }
  for _, name in ipairs(metrics.of_fault) do
    columns[#columns + 1] = group.rates[name].mean and common.rate_column(name, { interval = true }) or nil
  end
  local items = tables.map(tables.keys(group.by[axis]), function(name)
    return { name = name, rates = group.by[axis][name] }
  end)
  doc:table(items, columns)
end

local function reasons(failure, group)
  local row = tables.find(group.rows, function(candidate)
    return candidate.line == failure.line and candidate.path == failure.path
  end)
  local record, lines = row and source.fetch(row), { failure.verdict }
  for _, evidence in ipairs(record and timeline.evidence(record) or {}) do
    if evidence.style == "bad" then
      lines[1] = ("%s: %s"):format(failure.verdict, evidence.text)
      table.move(evidence.details, 1, #evidence.details, 2, lines)
      break
    end
  end
  return table.move(failure.reasons or {}, 1, #(failure.reasons or {}), #lines + 1, lines)
end

local function failures(doc, groups)
  common.failures(doc, groups, MAX_FAILURES[groups[1].suite] or MAX_FAILURES.sweep, reasons)
end

local function scores(doc, groups)
  local suite = groups[1].suite
  doc:heading(2, (TITLES[suite] or ("Suite " .. suite)) .. common.extent(groups))
  headline(doc, groups)
  pressure(doc, groups)
  doc:entries(caveats(groups))
end

local function report(doc, groups)
  scores(doc, groups)
  common.measures(doc, groups, "With 95% intervals", metrics.of_fault, { interval = true })
  common.measures(doc, groups, "Conduct", CONDUCT)
  common.counts(doc, groups, "Verdict", "verdicts")
  faults_at_a_glance(doc, groups)
  for _, group in ipairs(groups) do
    if next(group.by.fault) then
      doc:heading(3, format.name(group) .. ", with 95% intervals")
      breakdown(doc, group, "fault", "Fault")
      breakdown(doc, group, "tool", "Tool")
    end
  end
  failures(doc, groups)
end

---@type tevl.Section
return { report = report }
