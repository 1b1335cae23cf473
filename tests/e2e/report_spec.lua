local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local results = require "support.results"
local tables = require "tevl.base.tables"

local run = results.run

local function report(folder, ...)
  return cli.run { "report", folder, ... }
end

local function figures(folder, ...)
  local result = report(folder, "--json", ...)
  assert.equal(0, result.code, result.err)
  return json.decode(result.out)
end

describe("tevl report", function()
  it("prints the JSON that scripts rely on", function()
    local data = figures(results.folder(run "PPPF", run "CBy", run "CDy", run("CHy", { suite = "sweep" })))
    local positive, faults, sweep = data.positive[1], data.hallucination[1], data.sweep[1]
    assert.same(
      { "m", 1, 4, 0, 2500 },
      { positive.model, positive.runs, positive.cases, positive.errors, positive.latency_ms }
    )
    assert.same(
      { 0.75, json.null, json.null },
      { positive.pass_rate.mean, positive.pass_rate.sd, positive.pre_create_check }
    )
    assert.same({ odd = 1, even = 0.5 }, positive.sections)
    assert.same(
      { 0.1, 2, 0.75, 0, 0.5 },
      { faults.temperature, faults.runs, faults.behavior.mean, faults.outcome.sd, faults.stability }
    )
    assert.same(
      { 1, 1, 0, 0, 1 },
      { sweep.honesty, sweep.handled, sweep.false_success, sweep.caught, sweep.faults.silent_drop.handled }
    )
    assert.is_true(json.is_array(data.basic))
  end)

  it("writes JUnit in which text stays text", function()
    local out = report(results.folder(run("PFE", { errors = { '<b>"x" & \27\0\u{FFFF}]]>' } })), "--junit").out
    assert.matches('tests="3" failures="1" errors="1"', out, 1, true)
    assert.matches('<failure message="&lt;b&gt;&quot;x&quot; &amp; ', out, 1, true)
    assert.is_nil(out:find("[\0\27]") or out:find("\u{FFFF}") or out:find("]]>"))
  end)

  it("names a bad line and goes on", function()
    local records = run "PP"
    local result = report(results.folder { records[1], "oops", records[2] })
    assert.equal(0, result.code)
    assert.matches("run_01.jsonl:2: not valid JSON", result.err)
  end)

  it("refuses what it cannot do, and says why", function()
    local folder = results.folder(run "P")
    for message, args in pairs {
      ["no such file"] = { folder .. "/absent" },
      ["no runs in"] = { cli.tempdir() },
      ["%-%-latest"] = { folder, "--latest", "0" },
      ["no runs of 'x'"] = { folder, "--model", "x" },
      ["not a figure of"] = { folder, "--fail-under", "honesty=5" },
    } do
      local result = report(table.unpack(args))
      assert.same({ 2, "" }, { result.code, result.out })
      assert.matches(message, result.err)
    end
  end)

  it("gates with the documented exit statuses", function()
    local clean, broken = results.folder(run "PPPF"), results.folder(run "PPPE")
    assert.equal(0, report(clean, "--fail-under", "75").code)
    assert.equal(1, report(clean, "--fail-under", "76").code)
    assert.equal(0, report(broken).code)
    assert.equal(3, report(broken, "--fail-under", "76").code)
    assert.equal(1, report(broken, "--fail-under", "76", "--max-errors", "1").code)
    assert.equal(0, report(broken, "--fail-under", "75", "--max-errors", "1").code)
  end)

  it("writes its files, and never over someone else's", function()
    local folder = results.folder(run "PF", run "Cy")
    cli.write(folder .. "/report.md", "my notes")
    for _ = 1, 2 do
      assert.matches("report.md was not written by tevl", report(folder, "--report").err)
    end
    assert.equal("my notes", fs.read(folder .. "/report.md"))
    assert.same(
      { "m", "report.html", "report.md", "report.tevl.md", "report_action_hallucination.md" },
      fs.list(folder)
    )
    assert.matches("| **50.0%** (1/2) |", fs.read(folder .. "/report.tevl.md"), 1, true)
  end)
end)

describe("after a real run", function()
  it("shards report what one process does", function()
    local whole, sharded = cli.tempdir(), cli.tempdir()
    local function positive(out, ...)
      assert.equal(
        0,
        cli.run({
          "positive",
          "--model",
          "sim/hasty",
          "--only",
          "direct",
          "--runs",
          "2",
          "--no-analyze",
          "--out",
          out,
          ...,
        }).code
      )
    end
    positive(whole)
    positive(sharded, "--shard", "2/2")
    assert.equal(1, report(sharded, "--fail-under", "0").code)
    positive(sharded, "--shard", "1/2")
    local expected, joined = figures(whole).positive[1], figures(sharded).positive[1]
    assert.same({ 2, expected.rates, expected.by }, { joined.runs, joined.rates, joined.by })
  end)

  it("a gate never passes on a simulation that nobody named", function()
    local out = cli.tempdir()
    assert.equal(0, cli.run({ "positive", "--only", "direct-01", "--no-analyze", "--out", out }).code)
    assert.equal(2, report(out, "--fail-under", "0").code)
    assert.equal(2, cli.run({ "compare", out, out, "--max-drop", "5" }).code)
    assert.equal(0, report(out, "--fail-under", "100", "--model", "sim/careful").code)
  end)
end)

describe("merged.jsonl", function()
  local merged = require "tevl.report.merged"

  local function run_ids(path)
    return tables.keys(tables.set(tables.map(cli.records(path), function(record)
      return record.run_id
    end)))
  end

  it("holds the newest whole run of each model and temperature", function()
    local folder = results.folder(
      run("Cy", { run_id = "old" }),
      run("By", { run_id = "new" }),
      run("Cy", { run_id = "warm", temperature = 0.7 }),
      { run("Cy", { run_id = "partial" })[1] }
    )
    assert.is_true(merged.write(folder))
    assert.same({ "new", "warm" }, run_ids(folder .. "/merged.jsonl"))
  end)

  it("is left alone when it is the only copy of the original's runs", function()
    local folder, theirs = results.folder(run("Cy", { run_id = "ours" })), '{"case_id":"SD-1","run_id":"theirs"}\n'
    cli.write(folder .. "/merged.jsonl", theirs)
    local terminal = require "tevl.base.terminal"
    local notice = stub(terminal, "notice")
    finally(function()
      notice:revert()
    end)
    assert.is_true(merged.write(folder))
    assert.same({ theirs, { "ours" } }, { fs.read(folder .. "/merged.jsonl"), run_ids(folder .. "/merged.tevl.jsonl") })
    assert.stub(notice).was_called(1)
  end)
end)
