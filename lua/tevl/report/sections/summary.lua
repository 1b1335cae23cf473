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
local text = require("tevl.base").text
local trouble = require "tevl.report.figures.trouble"

local MAX_NAMED = 2

-- What is given up, in turn, until the rest fits. The last few have one table, of so many models, and so many notes.
local LAYOUTS = {
  { episodes = 3, width = 160, gathering = true, every_check = true },
  { episodes = 2, width = 160, gathering = true },
  { episodes = 1, width = 160, gathering = true },
  { episodes = 1, width = 160, gathering = true, tight = true },
  { episodes = 1, width = 110, gathering = true, tight = true, named = 0 },
  { episodes = 1, width = 110, tight = true, named = 0 },
  { episodes = 1, width = 110, tight = true, named = 0, models = 8, notes = 4 },
  { episodes = 1, width = 110, tight = true, named = 0, models = 8, notes = 2 },
  { episodes = 1, width = 60, tight = true, named = 0, models = 6, notes = 1 },
  { episodes = 1, width = 60, tight = true, named = 0, models = 3, notes = 0 },
  { episodes = 0, tight = true, named = 0, models = 3, notes = 0 },
}
-- Which notes are kept longest: those that put a score in doubt.
local GRAVEST = { "ERROR", "NO CALLS", "MIXED", "PARTIAL", "FAIL", "REPAIR", "UNSURE" }

local function has_finished(group)
  return group.errors < group.episodes
end

local function errors_alone(groups)
  return tables.map(groups, function(group)
    local words = ("%s: no episode of %s finished, so there is no score"):format(format.name(group), group.suite)
    return { label = "ERROR", style = "warn", text = words, details = format.error_causes(group) }
  end)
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

local function name(group)
  return group.name .. (group.partial and " [partial]" or "")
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

local function suite_column(suite)
  local cells = {}
  for _, group in ipairs(suite.groups) do
    local rate = group.rates[group.headline]
    cells[name(group)] = rate.mean and { text = ("%s (%s)"):format(format.cell(rate).text, format.interval(rate)) }
  end
  for _, rivalry in ipairs(suite.rivalries) do
    local cell = cells[name(rivalry.other)]
    if rivalry.result.significant then
      cell.note, cell.style = "worse", "bad"
    end
  end
  local first = suite.groups[1]
  return {
    ("%s %s"):format(first.suite, metrics.all[first.headline].title:lower()),
    function(model)
      return cells[model]
    end,
  }
end

-- A row for each model, and a column for each suite.
local function score_grid(doc, suites, most)
  local models, listed = {}, {}
  for _, suite in ipairs(suites) do
    for _, model in ipairs(tables.map(suite.groups, name)) do
      if not listed[model] then
        models[#models + 1], listed[model] = model, true
      end
    end
  end
  local columns = { { "Model", tostring, left = true }, table.unpack(tables.map(suites, suite_column)) }
  doc:table(table.move(models, 1, most, 1, {}), columns)
  return math.max(0, #models - most)
end

local function notes_on(suite, is_finished)
  local notes = is_finished and caveats(suite.groups, true) or errors_alone(suite.groups)
  for _, group in ipairs(suite.subject.kind == "checks" and suite.groups or {}) do
    for _, entry in ipairs(checks.findings(group, true)) do
      entry.text = group.name .. ": " .. entry.text
      table.insert(notes, entry)
    end
  end
  return notes
end

local function add_digest(doc, suites, finished, layout, folder)
  local more_models, notes, order = score_grid(doc, finished, layout.models), {}, {}
  for _, suite in ipairs(suites) do
    for _, note in ipairs(notes_on(suite, tables.contains(finished, suite))) do
      local _, gravity = tables.find(GRAVEST, function(label)
        return label == note.label
      end)
      if suites[2] and not note.text:find(" of " .. suite.subject.suite, 1, true) then
        note.text = ("In %s, %s"):format(suite.subject.suite, note.text)
      end
      notes[#notes + 1], order[note] = note, ((gravity or #GRAVEST + 1) << 32) + #notes
    end
  end
  table.sort(notes, function(a, b)
    return order[a] < order[b]
  end)
  doc:entries(table.move(notes, 1, layout.notes, 1, {}))
  local left_out, counts = { more_models > 0 and format.count(more_models, "model") or nil }, {}
  for place = layout.notes + 1, #notes do
    counts[notes[place].label] = (counts[notes[place].label] or 0) + 1
  end
  for _, label in ipairs(format.commonest(counts)) do
    table.insert(left_out, ("%d %s"):format(label.count, label.name))
  end
  if left_out[1] then
    local command = text.shell_words { "tevl", "report", folder }
    doc:paragraph(("Not shown here: %s. See %s"):format(table.concat(left_out, ", "), command), "warn")
  end
end

local function add_checks(doc, suite, every_check, name_suite)
  checks.summary(doc, suite.groups, { every_check = every_check, brief = true, name_suite = name_suite })
end

local function add_all(doc, suites, finished, layout)
  scores(doc, finished)
  for _, suite in ipairs(suites) do
    if not tables.contains(finished, suite) then
      doc:entries(errors_alone(suite.groups))
    elseif suite.subject.kind == "checks" then
      add_checks(doc, suite, layout.every_check, suites[2] ~= nil)
    else
      doc:entries(caveats(suite.groups, layout.tight))
    end
  end
end

local function lay_out(suites, layout, closing)
  local doc, lead = document.new(), suites[1]
  local finished = tables.filter(suites, function(suite)
    return tables.find(suite.groups, has_finished)
  end)
  doc.tight = layout.tight
  if finished[1] then
    local sentences = finding.sentences(lead, suites[2] ~= nil, layout.named or MAX_NAMED)
    sentences[#sentences + 1] = closing.against_earlier
    doc:lines(sentences)
  end
  if lead.subject.kind ~= "checks" then
    doc:entries(story.entries(trouble.worst({ lead.subject }, layout.episodes), layout.width))
    local gathering = layout.gathering and advice.gathering(lead.subject)
    doc:lines { gathering and { text = gathering } or nil }
  end
  local add = layout.notes and add_digest or add_all
  add(doc, suites, finished, layout, closing.folder)
  if finished[1] then
    common.simulation_note(doc, lead.groups)
    advice.add_steps(doc, advice.steps(lead), 1)
  end
  return doc
end

---@class tevl.Closing
---@field folder string of the results
---@field notices string[] the lines that will follow the summary
---@field against_earlier? {text: string, style: tevl.Style} one more sentence for the finding

-- What mends each failed check of a server is never left out: where it does not fit the screen, it comes before.
local function after_checks(doc, suites)
  local before = document.new()
  for _, suite in ipairs(suites) do
    if suite.subject.kind == "checks" and tables.find(suite.groups, has_finished) then
      add_checks(before, suite, false, suites[2] ~= nil)
      before:paragraph ""
    end
  end
  doc.blocks = tables.append(before.blocks, doc.blocks)
  return doc
end

---@param analysis tevl.Analysis
---@param closing tevl.Closing
---@return tevl.Document
return function(analysis, closing)
  local suites = finding.of(analyse.groups(analysis))
  for place, layout in ipairs(suites[1] and LAYOUTS or {}) do
    local doc = lay_out(suites, layout, closing)
    if place == #LAYOUTS or plain.fits(doc, closing.notices) then
      return layout.notes and after_checks(doc, suites) or doc
    end
  end
  return document.new()
end
