local coverage = require "support.coverage"
local interval = require "tevl.report.figures.interval"

local function size_of(counts, total, repeats)
  local clusters = {}
  for i, count in ipairs(counts) do
    clusters[i] = { count = count, total = total, repeats = repeats or total }
  end
  return interval.effective_size(clusters)
end

describe("a rate's interval", function()
  it("covers at least 94% for independent episodes, and is narrower than Clopper and Pearson's", function()
    for _, n in ipairs { 1, 2, 5, 8, 10, 20, 70 } do
      assert.is_true(coverage.exact(n) >= 0.94, n)
    end
    local low, high = interval.binomial(60 / 70, 70)
    assert.is_true(0.7529 < low and low < 0.76 and 0.92 < high and high < 0.9293)
  end)

  it("counts episodes as independent only as far as the data show them to be", function()
    assert.equal(4, size_of({ 1, 0, 1, 1 }, 1))
    assert.near(8, size_of({ 9, 9, 9, 9, 9, 0, 0, 0 }, 9), 1e-9)
    assert.is_true(size_of({ 6, 5, 6, 5, 6, 5, 6, 6 }, 9) > 60)
  end)

  it("takes a case that always passes for one case, however often it ran", function()
    assert.equal(8, size_of({ 5, 5, 5, 5, 5, 5, 5, 5 }, 5, 25))
  end)

  it("gives a perfect sweep of a few cases more than their number would", function()
    assert.is_true(interval.binomial(1, size_of({ 9, 9, 9, 9, 9, 9, 9 }, 9)) > 0.8)
  end)

  it("covers the true figure where episodes share cases", function()
    for _, design in ipairs {
      { cases = 8, faults = 1, runs = 3, rate = 0.7, correlation = 0.9 },
      { cases = 7, faults = 9, runs = 1, rate = 0.8, correlation = 0.3 },
      { cases = 7, faults = 9, runs = 1, rate = 0.5, correlation = 0.3, controls = true },
    } do
      assert.is_true(coverage.simulated(design, 400) >= 0.94, design.rate)
    end
  end)
end)
