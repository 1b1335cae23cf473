-- Puts the sections together: the whole report, and the summary that closes a run.
local analyse = require "tevl.report.figures.analysis"
local checks = require "tevl.report.sections.checks"
local contrast = require "tevl.report.sections.contrast"
local costs = require "tevl.report.sections.costs"
local document = require "tevl.report.formats.document"
local faults = require "tevl.report.sections.faults"
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local tables = require("tevl.base").tables
local tasks = require "tevl.report.sections.tasks"

local sections = {}

---What a report says of one kind of suite. Each function takes the groups of one suite.
---@class tevl.Section
---@field report fun(doc: tevl.Document, groups: tevl.Group[]) all of it, scores first
---@field lead_up fun(doc: tevl.Document, groups: tevl.Group[]) what a run's summary gives before its scores
---@field scores fun(doc: tevl.Document, groups: tevl.Group[]) the headline figures, with their caveats

---@type table<string, tevl.Section>
local SECTIONS = {
  tasks = tasks,
  faults = faults,
  checks = checks,
}

local METHOD = "A rate is the mean of its runs, ± their sample standard deviation, with its count beside it. Intervals "
  .. "are Wilson's, at 95%, over distinct cases. Where two overlap, `tevl compare A B` tells whether the gap is real."

local function is_simulated(group)
  return group.simulated
end

local function simulation_note(doc, groups)
  if tables.find(groups, is_simulated) then
    doc:paragraph("Simulated models follow scripts. Their figures say nothing about any real model.", "warn")
  end
end

local function standing_column(title, side)
  return {
    title,
    function(ranking)
      local standing = ranking[side]
      local rate = ("%s %s"):format(metrics.all[standing.metric].title, format.percent(standing.rate.mean))
      local note = table.concat({ format.interval(standing.rate), format.outside(standing.rate) }, " ")
      return { text = ("#%d  %s"):format(standing.rank, rate), note = note }
    end,
    left = true,
  }
end

local function rankings(doc, analysis)
  if #analysis.rankings < 2 then
    return
  end
  local function name(ranking)
    local group = tables.find(analysis.positive, function(candidate)
      return candidate.name == ranking.positive.name
    end)
    return group and format.name(group)
  end
  doc:heading(2, "The two rankings")
  doc:table(analysis.rankings, {
    { "Model", name, left = true },
    standing_column("Doing it right, with interval", "positive"),
    standing_column("Owning up, with interval", "faults"),
  })
end

local function suspects(doc, analysis, suite)
  local entries = {}
  for _, case in ipairs(analysis.suspects) do
    local words = format.case(case)
    entries[#entries + 1] = case.suite == suite and { label = "SUSPECT", style = "warn", text = words } or nil
  end
  if entries[1] then
    doc:heading(3, "Every model failed these every time; the case may be at fault")
    doc:entries(entries)
  end
end

---The whole report.
---@param analysis tevl.Analysis
---@param groups? tevl.Group[] only these
---@return tevl.Document
function sections.report(analysis, groups)
  groups = groups or analyse.groups(analysis)
  local doc = document.new()
  doc:heading(1, "tevl report")
  simulation_note(doc, groups)
  if groups[1].kind ~= "checks" then
    rankings(doc, analysis)
  end
  for _, suite in ipairs(analyse.by_suite(groups)) do
    SECTIONS[suite[1].kind].report(doc, suite)
    suspects(doc, analysis, suite[1].suite)
    if suite[1].kind == "faults" then
      contrast(doc, suite)
    end
    doc:heading(3, "Time, tokens and runs")
    costs.usage(doc, suite)
    costs.runs(doc, suite)
  end
  doc:paragraph(METHOD, "faint")
  return doc
end

local function has_finished(group)
  return group.errors < group.episodes
end

local function errors_alone(doc, groups)
  doc:entries(tables.map(groups, function(group)
    local words = ("%s: no episode of %s finished, so there is no score"):format(format.name(group), group.suite)
    return { label = "ERROR", style = "warn", text = words, details = format.error_causes(group) }
  end))
end

---What a run prints when it ends. The scores of all its suites come last, so that they stay on the screen.
---@param analysis tevl.Analysis
---@return tevl.Document
function sections.summary(analysis)
  local doc, groups = document.new(), analyse.groups(analysis)
  local suites = analyse.by_suite(groups)
  for _, suite in ipairs(suites) do
    if tables.find(suite, has_finished) then
      SECTIONS[suite[1].kind].lead_up(doc, suite)
    end
  end
  simulation_note(doc, tables.filter(groups, has_finished))
  for _, suite in ipairs(suites) do
    local close = tables.find(suite, has_finished) and SECTIONS[suite[1].kind].scores or errors_alone
    close(doc, suite)
  end
  return doc
end

return sections
