local cli = require "support.cli"
local fs = require "tevl.base.fs"
local rescore = require "tevl.score.rescore"
local tables = require "tevl.base.tables"
local verify = require "tevl.report.verify"

describe("verifying a task's score", function()
  local released = cli.records(fs.home "tests/released/1/results/sim_hasty")[1]

  it("holds it only against the version that gave it", function()
    local scores = stub(rescore, "scores", { passed = not released.passed, judge_version = "9" })
    finally(function()
      scores:revert()
    end)
    for _, fields in ipairs { {}, { judge_version = "8" } } do
      assert.same({ {}, true }, { verify.record(tables.merge(released, fields), "run.jsonl", {}) })
    end
    assert.matches(
      "passed is stored",
      verify.record(tables.merge(released, { judge_version = "9" }), "run.jsonl", {})[1]
    )
  end)
end)
