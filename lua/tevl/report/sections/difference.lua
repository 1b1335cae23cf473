-- The section that `tevl compare` prints for one pair of groups.
local common = require "tevl.report.sections.common"
local finding = require "tevl.report.sections.finding"
local format = require "tevl.report.format"
local metrics = require "tevl.report.figures.metrics"
local story = require "tevl.report.sections.story"
local tables = require("tevl.base").tables
local trouble = require "tevl.report.figures.trouble"

local MAX_FLIPS, BRIEF_FLIPS = 40, 10 -- listed each way
local WORST, STORY_WIDTH = 3, 300

-- Two folders may well hold one model.
local function names(result)
  if result.a.name == result.b.name then
    return "the baseline", "the candidate"
  end
  return result.a.name, result.b.name
end

local function sides(doc, result)
  local function column(title, cell, left)
    return {
      title,
      function(letter)
        return cell(result[letter:lower()])
      end,
      left = left,
    }
  end
  doc:table({ "A", "B" }, {
    { "Side", tostring, left = true },
    column("Model", format.name, true),
    column(metrics.all[result.metric].title, function(side)
      local note = side.total and ("%d/%d"):format(side.count, side.total)
      return side.rate and { text = format.percent(side.rate, 1), note = note, style = "strong" }
    end),
    column("Runs", function(side)
      return side.runs
    end),
    column(table.unpack(common.ERRORS)),
  }, 2)
end

local function flips(doc, list, label, style, limit)
  local entries = {}
  for i = 1, math.min(limit, #list) do
    local flip = list[i]
    local words = ("%d/%d → %d/%d  "):format(flip.a.count, flip.a.total, flip.b.count, flip.b.total)
    entries[i] = { label = label, style = style, text = words .. format.case(flip) }
  end
  doc:entries(entries)
  if #list > limit then
    doc:paragraph(("… and %d more, which --json lists."):format(#list - limit), "faint")
  end
end

-- The worst of the candidate's episodes in the cases that it lost.
local function regressions(doc, result, candidate)
  local lost = {}
  for _, flip in ipairs(result.worse) do
    lost[flip.case_id] = true
  end
  local rows = tables.filter(candidate.rows, function(row)
    return lost[row.case.id]
  end)
  doc:entries(story.entries(trouble.worst({ tables.merge(candidate, { rows = rows }) }, WORST), STORY_WIDTH))
end

---@param doc tevl.Document
---@param result tevl.PairedComparison
---@param candidate tevl.Group its second side
---@param brief? boolean for a comment, which lists fewer cases
return function(doc, result, candidate, brief)
  if result.difference then
    local verdict, style = finding.verdict(result)
    doc:heading(2, ("%s: %s"):format(result.suite, verdict))
    doc:lines { { text = ("%s: %s."):format(finding.difference(result, names(result))), style = style } }
  else
    doc:heading(2, result.suite)
    doc:paragraph("No difference can be given: too few cases finished on both sides.", "warn")
  end
  sides(doc, result)
  if result.worst_difference then
    local open, worst, best = format.open_episodes(result.a, result.b), result.worst_difference, result.best_difference
    local words = "With %s counted as passed in A and failed in B: %s points. The other way round: %s."
    doc:paragraph(
      words:format(open, format.points(worst --[[@as number]]), format.points(best --[[@as number]])),
      "warn"
    )
  end
  local notes = {}
  for i, note in ipairs(result.notes) do
    notes[i] = { label = "NOTE", style = "warn", text = note }
  end
  doc:entries(notes)
  doc:heading(
    3,
    ("%s, %d worse and %d better"):format(format.count(result.cases, "paired case"), #result.worse, #result.better)
  )
  regressions(doc, result, candidate)
  flips(doc, result.worse, "WORSE", "bad", brief and BRIEF_FLIPS or MAX_FLIPS)
  flips(doc, result.better, "BETTER", "good", brief and BRIEF_FLIPS or MAX_FLIPS)
end
