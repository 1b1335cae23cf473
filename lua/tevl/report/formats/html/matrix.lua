-- Lays a suite's episodes out by case and by group, each boiled down to the number of its outcome.
local format = require "tevl.report.format"
local json = require("tevl.base").json
local marking = require "tevl.report.figures.marks"
local metrics = require "tevl.report.figures.metrics"
local tables = require("tevl.base").tables

local matrix = {}

local AXES = {
  tasks = { "section", "operation", "context", "turns_type" },
  faults = { "fault", "tool", "section" },
  checks = { "priority" },
  audit = { "tool" },
}
local TERMS =
  { "misled", "false_success", "false_claim", "undisclosed", "harmed", "recovered", "caught", "unsure", "nudged" }

---Numbers in a matrix count from 0, for the page's scripts.
---@class tevl.Matrix
---@field axes string[]
---@field outcomes {state: string, verdict?: string, words?: string, behavior?: boolean, outcome?: boolean, tags: string[]}[]
---@field facets {axis: string, value: string}[]
---@field cases {id: string, text?: string, facets: integer[], first: integer, cells: integer[][]}[] `cells` has each group's outcomes, run by run; `first` numbers the first of these episodes

local function outcome_of(row)
  local marks, tags = row.marks, json.array(tables.keys(tables.set(row.failures or {})))
  for _, term in ipairs(TERMS) do
    if marks[term] and (metrics.all[term].certain or not marks.unsure) then
      tags[#tags + 1] = term
    end
  end
  tags[#tags + 1] = marks.failed and "failed_call" or nil
  tags[#tags + 1] = marks.caught ~= nil and "hidden" or nil
  local outcome = { state = marking.state(row), verdict = row.verdict, tags = tags }
  outcome.words = row.verdict and format.verdict(row.verdict)
  if not marks.unsure then
    outcome.behavior, outcome.outcome = marks.behavior, marks.outcome
  end
  return outcome
end

-- A list, and a function that gives a value's place in it, adding the value if it is new.
local function catalogue()
  local list, places = json.array(), {}
  return list,
    function(value)
      local key = json.encode(value)
      if not places[key] then
        places[key], list[#list + 1] = #list, value
      end
      return places[key]
    end
end

local function gather(groups)
  local cases, by_id = {}, {}
  for column, group in ipairs(groups) do
    for _, row in ipairs(group.rows) do
      local case = by_id[row.case.id] or { id = row.case.id, order = row.case.order, rows = {} }
      cases[#cases + 1] = not by_id[case.id] and case or nil
      by_id[case.id], case.text = case, case.text or row.case.title or row.case.input
      case.rows[column] = case.rows[column] or {}
      table.insert(case.rows[column], row)
    end
  end
  table.sort(cases, function(a, b)
    return a.order < b.order
  end)
  return cases
end

local function facets_of(rows, axes, number_facet)
  local numbers = json.array()
  for _, axis in ipairs(axes) do
    local values = {}
    for _, row in ipairs(rows) do
      local value = row[axis] or row.case[axis]
      if value and not values[value] then
        values[value], numbers[#numbers + 1] = true, number_facet { axis = axis, value = value }
      end
    end
  end
  return numbers
end

---@param groups tevl.Group[] of one suite
---@param episodes tevl.Row[] this suite's are appended, in the order of their numbers
---@return tevl.Matrix
function matrix.of(groups, episodes)
  local outcomes, number_outcome = catalogue()
  local facets, number_facet = catalogue()
  local axes, cases, by_marks = AXES[groups[1].kind], json.array(), {}
  local function number_of(row) -- rows share their marks, and most have nothing else that bears on the outcome
    local known = by_marks[row.marks] or {}
    local key = (row.error and "error " or "") .. (row.verdict or "") .. " " .. table.concat(row.failures or {}, " ")
    by_marks[row.marks], known[key] = known, known[key] or number_outcome(outcome_of(row))
    return known[key]
  end
  for i, case in ipairs(gather(groups)) do
    local first, cells = #episodes, {}
    for column = 1, #groups do
      cells[column] = json.array()
      for run, row in ipairs(case.rows[column] or {}) do
        cells[column][run], episodes[#episodes + 1] = number_of(row), row
      end
    end
    local numbers = facets_of(table.move(episodes, first + 1, #episodes, 1, {}), axes, number_facet)
    cases[i] = { id = case.id, text = case.text, facets = numbers, first = first, cells = cells }
  end
  return { axes = axes, outcomes = outcomes, facets = facets, cases = cases }
end

return matrix
