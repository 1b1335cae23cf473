-- Simulates the README's gate: how often it fails an unchanged model, and how often it catches a worse one.
local comparison = require "tevl.report.figures.comparison"
local drop = require "tevl.report.gates.drop"
local fs = require "tevl.base.fs"
local random = require "tevl.base.random"
local results = require "support.results"

local CASES, TRIALS = 70, 300

local readme = fs.read(fs.home "README.md")
local runs = tonumber(readme:match "%-%-runs (%d+) %-%-label new")
local limit, alpha = readme:match "compare old new [^\n]*%-%-max%-drop (%S+) %-%-alpha (%S+)"

local function new_group()
  local files = {}
  for i = 1, runs do
    files[i] = results.run(("P"):rep(CASES))
  end
  return results.analyse(table.unpack(files)).positive[1]
end

local a, b = new_group(), new_group()
local PASSED, FAILED = a.rows[1].marks, results.analyse(results.run "F").positive[1].rows[1].marks

local function failure_rate(name, chances_a, chances_b)
  local draw, failures = random.new("recipe", name), 0
  local function play(group, chance_of)
    for i, row in ipairs(group.rows) do
      row.marks = draw() < chance_of((i - 1) % CASES + 1) and PASSED or FAILED
    end
  end
  for _ = 1, TRIALS do
    play(a, chances_a)
    play(b, chances_b)
    local result = comparison.of(a, b, nil, tonumber(alpha))
    failures = failures + (drop.judge(result, { a = a, b = b }, tonumber(limit), tonumber(alpha)).passed and 0 or 1)
  end
  return failures / TRIALS
end

-- The chance of passing each case: `hard` for the first `count` of them, and `easy` for the rest.
local function model(count, hard, easy)
  return function(case)
    return case <= count and hard or easy
  end
end

describe("the README's gate, from a baseline of 90%", function()
  for name, models in pairs {
    ["fails evenly"] = { model(0, 0, 0.9), model(0, 0, 0.75) },
    ["fails on some cases"] = { model(14, 0.5, 1), model(35, 0.5, 1) },
    ["fails on some cases, and then anywhere"] = { model(7, 0, 1), model(7, 0, 5 / 6) },
  } do
    it("passes noise and catches a drop of 15 points in a model that " .. name, function()
      local false_alarms, caught = failure_rate(name, models[1], models[1]), failure_rate(name, models[1], models[2])
      assert.is_true(false_alarms <= 0.05, false_alarms)
      assert.is_true(caught >= 0.9, caught)
    end)
  end
end)
