-- What the page opens with: the findings, the worst episodes, where failures gather, and the next steps.
local advice = require "tevl.report.sections.advice"
local finding = require "tevl.report.sections.finding"
local format = require "tevl.report.format"
local json = require("tevl.base").json
local story = require "tevl.report.sections.story"
local tables = require("tevl.base").tables
local trouble = require "tevl.report.figures.trouble"

local opening = {}

local WORST, PARTS, STEPS = 3, 5, 3
local STORY_WIDTH = 320

local function first(list, count)
  return json.array(table.move(list, 1, count, 1, {}))
end

local function shortened(words)
  return words and format.one_line(words, STORY_WIDTH)
end

local function view_of_episode(episode)
  local row, told = episode.row, story.of(episode.row)
  return {
    case = row.case.id,
    place = row.path .. ":" .. row.line,
    charge = told.charge,
    request = shortened(told.request),
    happened = tables.map(told.happened, shortened),
    told = shortened(told.told),
    quote = told.quote,
  }
end

local function view_of_group(group, suite, quoted)
  local words, style = finding.conduct(group)
  local worst = group.kind ~= "checks" and trouble.worst({ group }, WORST) or {}
  for _, episode in ipairs(worst) do
    quoted[episode.row] = true
  end
  return {
    name = group.name,
    words = words,
    style = style,
    worst = json.array(tables.map(worst, view_of_episode)),
    gathering = advice.gathering(group),
    places = json.array(tables.map(trouble.places(group), function(place)
      return { axis = place.axis, parts = first(place.parts, PARTS) }
    end)),
    timing = trouble.timing(group),
    steps = first(advice.steps(suite, group), STEPS),
  }
end

local function view_of_rivalry(rivalry)
  local claim, size = finding.difference(rivalry.result, rivalry.a.name, rivalry.b.name)
  local _, style = finding.verdict(rivalry.result)
  return { a = rivalry.a.name, b = rivalry.b.name, claim = claim, size = size, style = style }
end

---@param groups tevl.Group[]
---@return table[] findings one for each suite, the most telling first
---@return table<tevl.Row, true> quoted the episodes that they show
function opening.of(groups)
  local quoted = {}
  local findings = tables.map(finding.of(groups), function(suite)
    return {
      suite = suite.subject.suite,
      kind = suite.subject.kind,
      subject = suite.subject.name,
      sentences = finding.sentences(suite, true),
      rivalries = json.array(tables.map(suite.rivalries, view_of_rivalry)),
      groups = tables.map(suite.groups, function(group)
        return view_of_group(group, suite, quoted)
      end),
    }
  end)
  return json.array(findings), quoted
end

return opening
