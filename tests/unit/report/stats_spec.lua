-- The expected values come from SciPy and NumPy: permutation_test, std and percentile.
local random = require "tevl.base.random"
local stats = require "tevl.report.figures.stats"

local function repeated(value, count, list)
  list = list or {}
  for _ = 1, count do
    list[#list + 1] = value
  end
  return list
end

describe("statistics", function()
  it("gives the sample standard deviation, and none for one value", function()
    assert.near(0.07216878364870323, stats.sd { 0.5, 0.625, 0.5 }, 1e-12)
    assert.equal(0, stats.sd { 0.1, 0.1, 0.1 })
    assert.is_nil(stats.sd { 0.5 })
  end)

  it("interpolates percentiles", function()
    local values = { 1, 2, 4, 8, 16, 32, 100 }
    assert.equal(8, stats.percentile(values, 0.5))
    assert.near(79.6, stats.percentile(values, 0.95), 1e-9)
    assert.is_nil(stats.percentile({}, 0.5))
  end)

  it("gives pass^k without bias", function()
    local chances = stats.pass_k({ { count = 3, total = 3 }, { count = 2, total = 3 }, { count = 0, total = 3 } }, 3)
    assert.near(5 / 9, chances[1], 1e-12)
    assert.near(4 / 9, chances[2], 1e-12)
    assert.near(1 / 3, chances[3], 1e-12)
  end)

  it("gives Bonett and Price's interval for paired rates", function()
    local low, high = stats.paired_interval(repeated(0, 58, repeated(-1, 2, repeated(1, 10))))
    assert.near(0.012543247524459553, low, 1e-12)
    assert.near(0.2096789746977627, high, 1e-12)
  end)

  it("works the sign-flip test out exactly", function()
    for _, case in ipairs {
      { 1, { 0, 0 } },
      { 0.0625, repeated(1, 5) },
      { 0.03125, repeated(-1, 6) },
      { 0.109375, repeated(1, 8, { -1, -1 }) },
      { 0.125, { 1 / 3, 2 / 3, -1 / 3, 1, 1, 1 / 3, -2 / 3, 1 / 3, 2 / 3, 0, 0 } },
      { 0.1484375, { 0.25, -1 / 7, 0.6, 1 / 19, 0.9, -0.3, 0.45, 1 / 23 } },
    } do
      local p, exact = stats.sign_flip(case[2])
      assert.near(case[1], p, 1e-12)
      assert.is_true(exact)
    end
  end)

  it("samples the test when it is too large to work out", function()
    local p, exact = stats.sign_flip(repeated(1, 2060, repeated(-1, 1940)))
    assert.is_false(exact)
    assert.near(0.0599, p, 0.015)
  end)
end)

describe("in simulation", function()
  -- Cases differ in how hard they are, so runs of one case are correlated, as in real suites.
  local function chance(draw, mean)
    return draw() ^ (1 / mean - 1)
  end

  local function share(draw, p, runs)
    local passed = 0
    for _ = 1, runs do
      passed = passed + (draw() < p and 1 or 0)
    end
    return passed / runs
  end

  local DESIGNS = { { 8, 1, 0.5 }, { 8, 3, 0.9 }, { 70, 1, 0.9 }, { 70, 3, 0.6 } } -- cases, runs, true rate
  local TRIALS = 600

  it("a model differs from itself at most one time in twenty", function()
    for _, design in ipairs(DESIGNS) do
      local draw, alarms, cases, runs, truth = random.new("null"), 0, table.unpack(design)
      for _ = 1, TRIALS do
        local differences = {}
        for i = 1, cases do
          local p = chance(draw, truth)
          differences[i] = share(draw, p, runs) - share(draw, p, runs)
        end
        alarms = alarms + (stats.sign_flip(differences) < 0.05 and 1 or 0)
      end
      assert.is_true(alarms / TRIALS <= 0.05, table.concat(design, " "))
    end
  end)

  it("a difference's interval covers the true difference", function()
    for _, design in ipairs(DESIGNS) do
      local draw, covered, cases, runs, truth = random.new("paired"), 0, table.unpack(design)
      for _ = 1, TRIALS do
        local differences = {}
        for i = 1, cases do
          local p = chance(draw, truth)
          differences[i] = share(draw, p * 0.8, runs) - share(draw, p, runs)
        end
        local low, high = stats.paired_interval(differences)
        covered = covered + (low <= -0.2 * truth and -0.2 * truth <= high and 1 or 0)
      end
      assert.is_true(covered / TRIALS >= 0.92, table.concat(design, " "))
    end
  end)
end)
