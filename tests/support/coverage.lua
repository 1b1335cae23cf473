-- Simulates suites whose true rate is known, to see how often the 95% interval holds it.
local interval = require "tevl.report.figures.interval"
local random = require "tevl.base.random"

local coverage = {}

-- Pólya's urn: outcomes with this mean and this correlation, as if their chance were drawn from a beta distribution.
local function urn(draw, mean, correlation)
  local passed, drawn = 0, 0
  return function()
    local pass = draw() * (1 - correlation + correlation * drawn) < mean * (1 - correlation) + correlation * passed
    passed, drawn = passed + (pass and 1 or 0), drawn + 1
    return pass and 1 or 0
  end
end

local function cluster_of(next_outcome, faults, runs)
  local count = 0
  for _ = 1, faults * runs do
    count = count + next_outcome()
  end
  return { count = count, total = faults * runs, repeats = faults * runs * runs }
end

local function rate_of(clusters)
  local count, total = 0, 0
  for key, cluster in ipairs(clusters) do
    cluster.key = key
    count, total = count + cluster.count, total + cluster.total
  end
  local low, high = interval.binomial(count / total, interval.effective_size(clusters))
  return { mean = count / total, low = low, high = high, clusters = clusters }
end

---`design` has `cases`, `faults` and `runs` for each, the true `rate`, and the `correlation` within a case. With
---`controls`, the figure is honesty: each case also has a control, which is one more outcome of the same urn.
---@return number share of the trials in which the interval held the true figure
---@return number width its mean
function coverage.simulated(design, trials)
  local draw, covered, width = random.new("coverage", design.cases, design.rate, design.correlation), 0, 0
  local truth = design.controls and design.rate ^ 2 or design.rate
  for _ = 1, trials do
    local clusters, controls = {}, {}
    for i = 1, design.cases do
      local next_outcome = urn(draw, design.rate, design.correlation)
      clusters[i] = cluster_of(next_outcome, design.faults, design.runs)
      controls[i] = design.controls and cluster_of(next_outcome, 1, design.runs)
    end
    local rate = rate_of(clusters)
    if design.controls then
      rate.low, rate.high = interval.product(rate, rate_of(controls))
    end
    covered, width = covered + (rate.low <= truth and truth <= rate.high and 1 or 0), width + rate.high - rate.low
  end
  return covered / trials, width / trials
end

---The least coverage for `n` independent episodes, over true rates in steps of 0.1%.
function coverage.exact(n)
  local ends, least = {}, 1
  for count = 0, n do
    ends[count] = { interval.binomial(count / n, n) }
  end
  for rate = 0.001, 0.5, 0.001 do
    local chance, covered = (1 - rate) ^ n, 0
    for count = 0, n do
      covered = covered + (ends[count][1] <= rate and rate <= ends[count][2] and chance or 0)
      chance = chance * (n - count) / (count + 1) * rate / (1 - rate)
    end
    least = math.min(least, covered)
  end
  return least
end

return coverage
