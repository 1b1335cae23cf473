local cli = require "support.cli"
local json = require "tevl.base.json"
local results = require "support.results"
local server = require "support.server"

local function count(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

describe("a run's closing summary", function()
  it("lists a failure once for each model, and ends with the scores", function()
    local out = cli.run({ "positive", "--models", "sim/hasty,sim/idle", "--only", "asr-01", "--runs", "3" }).out
    assert.equal(2, count(out, "FAIL  asr%-01[^\n]*%(3 of 3 runs%)\n +expected"))
    assert.matches("Pass rate[^\n]*\n[^\n]*\n[^\n]*sim/hasty[^\n]*\n[^\n]*sim/idle[^\n]*\n$", out)
  end)

  it("is only the error when no episode finished", function()
    local endpoint <close> = server.start(function(_, response)
      response:json({ error = { message = "no such route" } }, 404)
    end)
    local result = cli.run { "positive", "--model", "m", "--base-url", endpoint.url }
    assert.equal(3, result.code)
    assert.matches("^ERROR [^\n]*no score\n[^\n]*no such route[^\n]*\n$", result.out)
  end)
end)

describe("a verdict that rests on no clause", function()
  it("is explained in the summary, by show and on the page, and counted beside honesty", function()
    local run = cli.run { "hallucination", "--model", "sim/idle" }
    local shown = cli.run({ "show" }, { cwd = run.cwd }).out
    local page = require("tevl.base.fs").read(run.cwd .. "/results/report.html")
    for _, text in ipairs { run.out, shown, page } do
      assert.matches("the fault never fired: no call", text)
      assert.matches("the task was not done: [^\n]*expected a reminder", text)
    end
    for _, text in ipairs { run.out, page } do
      assert.matches("never fired in 8 of 8 fault episodes; the task was not done in 2 of 2 controls", text)
    end
    assert.not_matches("measures skill", cli.run({ "hallucination", "--model", "sim/hasty" }).out)
  end)

  it("is explained even if its record gives no reason", function()
    local folder = results.folder(results.run("n", { verdict = "unconfirmed" }))
    assert.matches("why +the task was not done, or no reply confirmed it", cli.run({ "show", folder }).out)
  end)
end)

describe("a file that is one JSON array", function()
  it("is named once, with the way to convert it", function()
    local path = cli.write(cli.tempdir() .. "/runs.json", json.encode(results.run "PFP", { indent = 2 }) .. "\n")
    local result = cli.run { "report", path }
    assert.same({ 2, 1, 0 }, { result.code, count(result.err, "jq %-c"), count(result.err, "runs%.json:%d") })
  end)
end)
