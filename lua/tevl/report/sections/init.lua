-- Puts the sections together: the whole report, and the summary that closes a run.
local advice = require "tevl.report.sections.advice"
local analyse = require "tevl.report.figures.analysis"
local audit = require "tevl.report.sections.audit"
local checks = require "tevl.report.sections.checks"
local common = require "tevl.report.sections.common"
local contrast = require "tevl.report.sections.contrast"
local costs = require "tevl.report.sections.costs"
local document = require "tevl.report.formats.document"
local faults = require "tevl.report.sections.faults"
local finding = require "tevl.report.sections.finding"
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local story = require "tevl.report.sections.story"
local summary = require "tevl.report.sections.summary"
local tables = require("tevl.base").tables
local tasks = require "tevl.report.sections.tasks"
local trouble = require "tevl.report.figures.trouble"

local sections = {}

---What a report says of one kind of suite.
---@class tevl.Section
---@field report fun(doc: tevl.Document, groups: tevl.Group[]) from the groups of one suite, scores first

---@type table<string, tevl.Section>
local SECTIONS = {
  tasks = tasks,
  faults = faults,
  checks = checks,
  audit = audit,
}

local WORST, STORY_WIDTH, STEPS = 3, 400, 3
local MAX_NAMED = 3 -- in the opening of each suite

local function opening(doc, groups, suites)
  for _, suite in ipairs(suites) do
    doc:lines(finding.sentences(suite, suites[2] ~= nil, MAX_NAMED))
  end
  common.simulation_note(doc, groups)
  local lead = suites[1]
  local worst = lead.subject.kind ~= "checks" and trouble.worst(lead.groups, WORST) or {}
  if worst[1] then
    doc:heading(2, "The worst episodes")
    doc:entries(story.entries(worst, STORY_WIDTH, lead.groups[2] ~= nil))
  end
  local gathering, steps = advice.gathering(lead.subject), advice.steps(lead)
  if gathering or steps[1] then
    doc:heading(2, "What to do about " .. format.name(lead.subject))
    doc:lines { gathering and { text = gathering } or nil }
    advice.add_steps(doc, steps, STEPS)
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
  local suites = finding.of(groups)
  opening(doc, groups, suites)
  for _, suite in ipairs(suites) do
    if suite.groups[MAX_NAMED + 1] and suite.rivalries[1] then
      doc:heading(3, "Against the best in " .. suite.subject.suite)
      doc:lines(tables.map(suite.rivalries, finding.rivalry_line))
    end
  end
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
  local extent = common.newest_only(analysis)
  if extent then
    doc:paragraph(extent, "faint")
  end
  doc:paragraph(common.METHOD, "faint")
  return doc
end

sections.summary = summary

return sections
