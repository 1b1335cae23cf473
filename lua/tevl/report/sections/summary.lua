-- What a run prints when it ends: the finding, the worst episodes, the scores and the next step, on one screen.
local advice = require "tevl.report.sections.advice"
local analyse = require "tevl.report.figures.analysis"
local caveats = require "tevl.report.sections.caveats"
local checks = require "tevl.report.sections.checks"
local common = require "tevl.report.sections.common"
local document = require "tevl.report.formats.document"
local finding = require "tevl.report.sections.finding"
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local plain = require "tevl.report.formats.plain"
local story = require "tevl.report.sections.story"
local tables = require("tevl.base").tables
local trouble = require "tevl.report.figures.trouble"

local SCREEN_LINES = 22 -- of 24: the reports' path and the prompt follow
local MAX_NAMED = 2

-- What is given up, in turn, until the rest fits. Caveats always stay.
local LAYOUTS = {
  { episodes = 3, width = 160, gathering = true, every_check = true },
  { episodes = 2, width = 160, gathering = true },
  { episodes = 1, width = 160, gathering = true },
  { episodes = 1, width = 160, gathering = true, tight = true },
  { episodes = 1, width = 110, gathering = true, tight = true, named = 0 },
  { episodes = 1, width = 110, tight = true, named = 0 },
}

local function has_finished(group)
  return group.errors < group.episodes
end

local function errors_alone(doc, groups)
  doc:entries(tables.map(groups, function(group)
    local words = ("%s: no episode of %s finished, so there is no score"):format(format.name(group), group.suite)
    return { label = "ERROR", style = "warn", text = words, details = format.error_causes(group) }
  end))
end

local function score(group)
  local rate = group.rates[group.headline]
  local cell = format.cell(rate, { spread = true, digits = group.kind == "tasks" and 1 or nil, style = "strong" })
  return rate.mean and tables.merge(cell, { note = format.counts(group) }) or "–"
end

local function rate_column(title, name)
  return {
    title,
    function(group)
      local cell = group.rates[name] and group.rates[name].mean and format.cell(group.rates[name], { spread = true })
      return cell and cell.text
    end,
  }
end

local MORE_COLUMNS = {
  tasks = { common.LATENCY },
  faults = { rate_column("Told (B)", "behavior"), rate_column("No false claim (O)", "outcome") },
}

local function score_title(groups)
  local other = tables.find(groups, function(group)
    return group.headline ~= groups[1].headline
  end)
  return other and "Score" or metrics.all[groups[1].headline].title
end

local function scores(doc, suites)
  local groups, verdicts = {}, {}
  for _, suite in ipairs(suites) do
    table.move(suite.groups, 1, suite.groups[1].kind ~= "checks" and #suite.groups or 0, #groups + 1, groups)
    for _, rivalry in ipairs((suites[2] or suite.groups[MAX_NAMED + 1]) and suite.rivalries or {}) do
      local verdict = finding.verdict(rivalry.result)
      verdicts[rivalry.other] = rivalry.result.significant and { text = "worse", style = "bad" } or verdict
    end
  end
  local function name(group)
    return group.name .. (group.partial and " [partial]" or "")
  end
  local function suite_name(group)
    return suites[2] and group.suite or nil
  end
  local function verdict(group)
    return verdicts[group]
  end
  doc:table(groups, {
    { "Suite", suite_name, left = true },
    { "Model", name, left = true },
    { groups[1] and score_title(groups), score },
    common.interval_column(),
    { "Against best", verdict },
    table.unpack(not suites[2] and groups[1] and MORE_COLUMNS[groups[1].kind] or {}),
  }, 2)
end

local function lay_out(suites, layout, against_earlier)
  local doc, lead = document.new(), suites[1]
  local finished = tables.filter(suites, function(suite)
    return tables.find(suite.groups, has_finished)
  end)
  doc.tight = layout.tight
  if finished[1] then
    local sentences = finding.sentences(lead, suites[2] ~= nil, layout.named or MAX_NAMED)
    sentences[#sentences + 1] = against_earlier
    doc:lines(sentences)
  end
  if lead.subject.kind ~= "checks" then
    doc:entries(story.entries(trouble.worst({ lead.subject }, layout.episodes), layout.width))
    local gathering = layout.gathering and advice.gathering(lead.subject)
    doc:lines { gathering and { text = gathering } or nil }
  end
  scores(doc, finished)
  for _, suite in ipairs(suites) do
    if not tables.contains(finished, suite) then
      errors_alone(doc, suite.groups)
    elseif suite.groups[1].kind == "checks" then
      checks.summary(
        doc,
        suite.groups,
        { every_check = layout.every_check, brief = true, name_suite = suites[2] ~= nil }
      )
    else
      caveats(doc, suite.groups, layout.tight)
    end
  end
  if finished[1] then
    common.simulation_note(doc, lead.groups)
    advice.add_steps(doc, advice.steps(lead), 1)
  end
  return doc
end

---@param analysis tevl.Analysis
---@param file? file* where it will be written
---@param against_earlier? {text: string, style: tevl.Style} one more sentence for the finding
---@return tevl.Document
return function(analysis, file, against_earlier)
  local suites, doc = finding.of(analyse.groups(analysis)), document.new()
  for _, layout in ipairs(suites[1] and LAYOUTS or {}) do
    doc = lay_out(suites, layout, against_earlier)
    if plain.height(doc, file) <= SCREEN_LINES then
      break
    end
  end
  return doc
end
