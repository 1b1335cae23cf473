local cli = require "support.cli"
local json = require "tevl.base.json"
local results = require "support.results"

local run = results.run

describe("tevl compare", function()
  local folder = results.folder(run("PPPPPPPPPP", { label = "old" }), run("PPFFFFFFFF", { label = "new" }))

  local function compare(...)
    return cli.run { "compare", "--out", folder, ... }
  end

  it("gives the difference, its interval, the verdict and the flips", function()
    local out = compare("old", "new").out
    assert.matches(
      "new is worse than old, by more than noise: pass rate %-80.0 points %(95%% interval %-%d+%.%d to %-%d+%.%d; p =%s0.008%)",
      out
    )
    assert.matches('WORSE  1/1 → 0/1  c-03  "Request 3"', out, 1, true)
    assert.matches("the candidate is within noise of the baseline", compare("old", "old").out)
  end)

  it("writes a comment for a pull request, with the gate, the verdict and the worst that was lost", function()
    local result = compare("old", "new", "--markdown", "--max-drop", "3", "--alpha", "0.05")
    assert.equal(1, result.code)
    assert.matches("^%- %*%*Gate FAILED%*%* .*\n## positive: worse, by more than noise\n", result.out)
    assert.matches("| B | new | %*%*20.0%%%*%* %(2/10%) |.*Happened: expected a reminder", result.out)
    assert.equal(2, compare("old", "new", "--markdown", "--json").code)
  end)

  it("takes files as well as names, and prints JSON", function()
    local result = json.decode(compare(folder .. "/m/run_02.jsonl", "old", "--json").out).comparisons[1]
    assert.same({ 0.8, 0.0078125, true, 8 }, { result.difference, result.p, result.significant, #result.better })
  end)

  it("gates on a drop", function()
    assert.equal(1, compare("old", "new", "--max-drop", "79.9").code)
    assert.equal(0, compare("old", "new", "--max-drop", "80").code)
    assert.equal(0, compare("new", "old", "--max-drop", "0").code)
  end)

  it("does not pass on errors or on a partial run", function()
    local broken, partial = results.folder(run "PPPPPPPPPE"), results.folder { run("PPPPPPPPPP")[1] }
    assert.equal(3, compare("old", broken, "--max-drop", "5").code)
    assert.equal(1, compare("old", broken, "--max-drop", "5", "--max-errors", "1").code)
    assert.equal(1, compare("old", partial, "--max-drop", "5").code)
  end)

  it("takes the newest group of a label that ran with several prompts, and says so", function()
    local function with(prompt, letters, label)
      return run(letters, { label = label, hashes = { plan = "plan", prompt = prompt } })
    end
    for _, earlier in ipairs { "first", "second" } do
      local out =
        results.folder(with("first", "PPPP", "old"), with(earlier, "PPPP", "new"), with("third", "PFFF", "new"))
      local result = cli.run { "compare", "old", "new", "--out", out, "--max-drop", "1" }
      assert.equal(1, result.code)
      assert.matches("taking the newest, 'new (prompt third)'", result.err, 1, true)
      assert.equal(
        0,
        cli.run({ "compare", "old", ("new (prompt %s)"):format(earlier), "--out", out, "--max-drop", "1" }).code
      )
    end
  end)

  it("pairs temperatures where it can, and else takes the newest", function()
    local function at(temperature, label)
      return run("PF", { label = label, temperature = temperature })
    end
    local out = results.folder(at(0.1, "old"), at(0.1, "new"), at(0.7, "new"), at(1, "other"))
    for baseline, name in pairs { old = "new (t=0.1)", other = "new (t=0.7)" } do
      local result = cli.run { "compare", baseline, "new", "--out", out, "--json" }
      assert.equal(name, json.decode(result.out).comparisons[1].b.name)
    end
  end)

  it("says why two sides cannot be compared", function()
    for message, other in pairs {
      ["did you mean 'new'"] = "nwe",
      ["cannot tell what to compare"] = results.folder(run "Cy"),
      ["no case in common"] = results.folder(run("P", { case_id = "other" })),
    } do
      local result = compare("old", other)
      assert.equal(2, result.code)
      assert.matches(message, result.err)
    end
  end)
end)
