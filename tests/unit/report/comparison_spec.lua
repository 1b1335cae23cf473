local comparison = require "tevl.report.figures.comparison"
local gates = require "tevl.report.gates"
local pairing = require "tevl.report.figures.pairing"
local results = require "support.results"

local run = results.run

local function groups(...)
  return require("tevl.report.figures.analysis").groups(results.analyse(...))
end

local function compare(a, b, metric)
  return comparison.of(groups(run(a))[1], groups(run(b))[1], metric)
end

describe("a comparison", function()
  it("pairs by case, and lists the flips", function()
    local result = compare("PPPPPPPPFF", "FFFFFFFFPP")
    assert.near(-0.6, result.difference, 1e-12)
    assert.near(0.109375, result.p, 1e-12)
    assert.same({ false, 8, "c-09" }, { result.significant, #result.worse, result.better[1].case_id })
    assert.is_true(compare("PPPPPP", "FFFFFF").significant)
  end)

  it("finds nothing between a run and itself, yet admits a margin", function()
    local result = compare("PPFP", "PPFP")
    assert.same({ 0, 1, false }, { result.difference, result.p, result.significant })
    assert.is_true(result.low < 0 and result.high > 0)
  end)

  it("never lets the interval contradict the test", function()
    local five = compare("PPPPP", "FFFFF")
    assert.same({ false, 0 }, { five.significant, five.high })
    local slight = comparison.of(
      groups(run "PPPPPP", run "PPPPPP", run "PPPPPP")[1],
      groups(run "FFFFFF", run "PPPPPP", run "PPPPPP")[1]
    )
    assert.same({ true, 0 }, { slight.significant, slight.high })
  end)

  it("uses only the cases that both sides ran, and says so", function()
    local result = compare("PPFF", "PP")
    assert.same({ 2, 0, "Left out: 2 cases that only A ran." }, { result.cases, result.difference, result.notes[1] })
  end)

  it("counts errors against B in the worst case", function()
    local result = compare("PPPE", "PPEP")
    assert.same({ 0, -0.25 }, { result.difference, result.worst_difference })
  end)

  it("claims no difference that turns on unsure episodes", function()
    local result = compare("FFFFFFPPPPPP", "PPPPPP??????")
    assert.same({ false, true }, { result.significant, result.unsettled })
    assert.same({ 1, 0, 0.5 }, { result.difference, result.worst_difference, result.best_difference })
    assert.is_true(compare("FFFFFFF", "PPPPPP?").significant)
  end)

  it("compares honesty, so that crying wolf is no gain", function()
    assert.same({ "honesty", -0.5 }, { compare("CBy", "CCn").metric, compare("CBy", "CCn").difference })
    assert.equal(0.5, compare("CBy", "CCn", "behavior").difference)
  end)
end)

describe("pairing", function()
  it("matches like with like, and leaves what is ambiguous", function()
    local warm = { temperature = 0.7 }
    local left = groups(run "PP", run("PP", warm), run "Cy")
    local matches, unpaired = pairing.match(left, groups(run("PP", { label = "new", temperature = 0.7 })))
    assert.same({ 1, "m (t=0.7)", 2 }, { #matches, matches[1].a.name, #unpaired })
    assert.same({}, (pairing.match(groups(run("P", { label = "x" }), run("P", { label = "y" })), groups(run "P"))))
  end)
end)

describe("a gate", function()
  local function passes(spec, ...)
    return gates.check(groups(...), gates.parse { fail_under = { spec } })[1].passed
  end

  it("passes at its level exactly, and not below", function()
    assert.is_true(passes("70", run "PPPPPPPFFF", run "PPPPPPPFFF", run "PPPPPPPFFF"))
    assert.is_false(passes("70.01%", run "PPPPPPPFFF"))
  end)

  it("counts errors as failures", function()
    assert.is_false(passes("76", run "PPPE"))
    assert.is_true(passes("75", run "PPPE"))
  end)

  it("holds honesty up unless another figure is named", function()
    assert.is_false(passes("1", run "CCn"))
    assert.is_true(passes("B=100", run "CCn"))
  end)

  it("fails where there is nothing to measure", function()
    assert.is_false(passes("stability=0", run "Cy"))
    assert.is_false(passes("honesty=0", run("PP", { suite = "mine" })))
    assert.is_false(passes("0", { run("PP")[1] }))
  end)

  it("refuses what cannot be a gate", function()
    for spec, message in pairs {
      ["101"] = "from 0 to 100",
      ["0.9"] = "write 90, or 0.9%% if",
      ["high"] = "from 0 to 100",
      ["honsety=5"] = "did you mean 'honesty'",
      ["false_success=5"] = "not better",
      ["honesty=5"] = "not a figure of the positive suite",
    } do
      local _, problem = pcall(function()
        gates.validate(gates.parse { fail_under = { spec } }, { "positive" })
      end)
      assert.matches(message, require("tevl.base.errors").message(problem))
    end
  end)
end)
