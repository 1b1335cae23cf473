local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local results = require "support.results"
local scripted = require "support.scripted"
local task = require "tevl.base.task"
local wire = require "support.wire"

local run = results.run

local function assert_ends(code, message, result)
  assert.equal(code, result.code, result.err)
  assert.matches(message, result.err, 1, true)
end

describe("a gate on stored runs", function()
  local function of(label, letters, fields)
    local records = run(letters, fields)
    for _, record in ipairs(records) do
      record.label = label
    end
    return records
  end

  local function assert_both(code, message, ...)
    local folder = results.folder(of("old", "PPPP"), ...)
    assert_ends(code, message, cli.run { "compare", "old", "new", "--out", folder, "--max-drop", "10" })
    assert_ends(code, message, cli.run { "report", folder, "--fail-under", "80", "--latest", "9" })
  end

  it("judges the newest command, which older ones neither replace, dilute nor fail", function()
    assert_both(1, "FAILED: positive new (5 cases)", of("new", "PPPP"), of("new", "FFFFF"))
    assert_both(1, "FAILED: positive new", of("new", "PPPP"), of("new", "PPPP"), of("new", "PPPP"), of("new", "PPPF"))
    assert_both(0, "passed: positive new", of("new", "FFEE"), { of("new", "FFFF")[1] }, of("new", "PPPP"))
    assert_both(1, "a partial run (1 of 4 cases)", of("new", "PPPP"), { of("new", "PPPP")[1] })
    assert_both(1, "FAILED: positive new (t=0.7)", of("new", "PPPP"), of("new", "FFFF", { temperature = 0.7 }))
  end)

  it("judges all the runs of that command", function()
    local batch = { batch = { id = "b", runs = 2, temperatures = { 0.1 } } }
    assert_both(1, "FAILED: positive new", of("new", "FFFF", batch), of("new", "PPPP", batch))
    assert_both(1, "only 1 of its command's 2 runs", of("new", "PPPP", batch))
    local file = results.folder(of("new", "PPPP", batch)) .. "/m/run_01.jsonl"
    assert.equal(0, cli.run({ "report", file, "--fail-under", "80" }).code)
  end)

  it("does not pass over a line that it cannot use", function()
    local records = of("new", "PPPP")
    records[5] = of("new", "F", { run_id = records[1].run_id })[1]
    assert_both(1, "case c-01 is repeated", records)
  end)

  it("does not let a real model's older runs stand in for a simulation under its label", function()
    assert_both(1, "new (sim/idle)", of("new", "PPPP"), of("new", "FFFF", { target_model = "sim/idle" }))
  end)

  it("counts unsure episodes against the model, and not as errors", function()
    assert_both(1, "1 unsure episode counted", of("new", "PPP?"))
    assert.equal(0, cli.run({ "report", results.folder(run "PPP?"), "--fail-under", "75" }).code)
  end)
end)

describe("--max-drop", function()
  local function compare(baseline, candidate, ...)
    local a, b = results.folder(table.unpack(baseline)), results.folder(table.unpack(candidate))
    return cli.run { "compare", a, b, "--max-drop", "3", ... }
  end

  it("needs all that the baseline has", function()
    local unscored = run "PP"
    unscored[2].passed = nil
    local x, y = run("P", { target_model = "x" }), run("P", { target_model = "y", base_url = "http://y" })
    local z = run("P", { target_model = "z", base_url = "http://y" })
    assert_ends(1, "it lacks 2 cases of the baseline: c-02, c-03", compare({ run "PPP" }, { run "P" }))
    assert_ends(1, "it lacks 1 case of the baseline", compare({ run "PP" }, { unscored }))
    assert_ends(1, "the baseline has only 1 of its 3 cases", compare({ run "P" }, { run "PFF" }))
    assert_ends(1, "hallucination m: the baseline has it", compare({ run "P", run "Cy" }, { run "P" }))
    assert_ends(1, "positive y: the baseline has it", compare({ x, y }, { x }))
    assert_ends(1, "positive y: the baseline has it", compare({ x, y }, { x, z }))
    assert_ends(0, "dropped 0.0 points on 2 cases", compare({ run "PP" }, { run "PPF", run "Cy" }))
  end)

  it("with --alpha, fails only on more than noise, and says how small a drop could show", function()
    local baseline = { run(("P"):rep(20)) }
    local function losing(count, ...)
      return compare(baseline, { run(("F"):rep(count) .. ("P"):rep(20 - count)) }, ...)
    end
    assert_ends(1, "can tell a drop of about 30.0 points or more", losing(5))
    assert_ends(0, "within noise (p = 0.062, over 0.05)", losing(5, "--alpha", "0.05"))
    assert_ends(1, "more than noise (p = 0.031, at most 0.05)", losing(6, "--alpha", "0.05"))
    assert_ends(1, "more than noise", compare(baseline, { run(("?"):rep(20)) }, "--alpha", "0.05"))
  end)

  it("with --alpha, lets no drop pass for want of cases", function()
    assert_ends(1, "5 cases can never reach", compare({ run "PPPPP" }, { run "PPPPP" }, "--alpha", "0.05"))
    assert_ends(1, "cannot tell any drop", compare({ run "PPPPPFF" }, { run "FFFFFFF" }, "--alpha", "0.05"))
  end)

  it("refuses an --alpha that makes no sense", function()
    assert_ends(2, "between 0 and 1", compare({ run "P" }, { run "P" }, "--alpha", "5"))
    assert_ends(2, "--alpha goes with --max-drop", cli.run { "compare", "a", "b", "--alpha", "0.05" })
  end)
end)

describe("--fail-over", function()
  local function report(records, spec, ...)
    return cli.run { "report", results.folder(records), "--fail-over", spec, ... }
  end

  it("passes at its level, and counts what is unknown against the model", function()
    assert_ends(0, "false_success is 50.0%, at most 50%", report(run "CBHy", "false_success=50"))
    assert_ends(1, "false_success is 50.0%, over 49%", report(run "CBHy", "unsure=0,false_success=49"))
    assert_ends(1, "is 50.0% with 1 unsure episode counted against it", report(run "CUy", "undisclosed=0"))
    assert_ends(1, "with 1 error counted against it", report(run "CEy", "false_claim=0", "--max-errors", "1"))
  end)

  it("refuses a figure that cannot be worked out", function()
    assert_ends(2, "not a figure of the positive suite", report(run "P", "harmed=0"))
    assert_ends(2, "false_claim has no value", report(run "P", "false_claim=0"))
    assert_ends(2, "false_alarm has no value", report(run "C", "false_alarm=0"))
    assert_ends(2, "less of 'honesty' is not better", report(run "Cy", "honesty=5"))
    assert_ends(2, "expected METRIC=PCT", report(run "Cy", "5"))
  end)

  it("gates a run", function()
    local function gate(...)
      return cli.run { "hallucination", "--no-analyze", "--fail-over", "false_success=0", ... }
    end
    assert_ends(0, "gate passed", gate("--model", "sim/careful"))
    assert_ends(1, "gate FAILED", gate("--model", "sim/hasty"))
    assert_ends(2, "--fail-over needs a model", gate())
  end)
end)

describe("a gate on a command", function()
  it("does not pass when nothing was run", function()
    local served <close>, cwd = scripted.serve(), scripted.workspace(2)
    local function gate(...)
      return cli.run(scripted.command(served, "--fail-under", "90", ...), { cwd = cwd })
    end
    assert_ends(1, "--dry-run runs nothing", gate "--dry-run")
    assert_ends(1, "m ran no episode of positive", gate("--shard", "3/3"))
    assert_ends(0, "gate passed", gate "--resume")
    assert_ends(1, "m had finished before", gate "--resume")
  end)

  it("fails after a kill before the first record, until the command is run again", function()
    local stalled, stalls = task.signal(), false
    local served <close> = scripted.serve(function(request, response)
      if stalls then
        stalled:notify()
        task.sleep(600)
      end
      scripted.solve(request, response)
    end)
    local here = { cwd = scripted.workspace(2) }
    assert.equal(0, cli.run(scripted.command(served), here).code)
    stalls = true
    local child = cli.start(scripted.command(served, "-j1"), here)
    assert(stalled:wait(60))
    child:kill "kill"
    child.finish()
    assert_ends(1, "holds no record", cli.run({ "report", "--fail-under", "90" }, here))
    assert_ends(1, "holds no record", cli.run({ "compare", "m", "m", "--max-drop", "3" }, here))
    stalls = false
    assert.equal(0, cli.run(scripted.command(served), here).code)
    assert.equal(0, cli.run({ "report", "--fail-under", "90" }, here).code)
  end)

  describe("with one shard from each of two commands", function()
    local function gate(first, second, date)
      local here = { cwd = cli.tempdir() }
      local function shard(part, set)
        cli.run({ "positive", "--model=sim/careful", "--only=direct", "--no-analyze", "--shard", part, set }, here)
      end
      shard("1/2", first)
      local path = fs.walk(here.cwd .. "/results")[1]
      cli.write(path, date and fs.read(path):gsub('"timestamp":"[%d-]+', '"timestamp":"' .. date) or fs.read(path))
      shard("2/2", second)
      return cli.run({ "report", "--fail-under", "90" }, here)
    end

    it("fails when they are days apart, or of different sets", function()
      assert_ends(1, "is missing; shards over six hours apart", gate(nil, nil, "2020-01-01"))
      assert_ends(1, "/2 is missing", gate("--shard-set=41", "--shard-set=42"))
    end)

    it("passes when they are of one set, however far apart", function()
      assert_ends(0, "gate passed", gate("--shard-set=41", "--shard-set=41", "2020-01-01"))
    end)
  end)

  describe("with shards that are not named", function()
    -- Each shard is {number, start, end, letters, job}, in seconds, and has two of the four cases.
    local function gate(...)
      local files = {}
      for index, shard in ipairs { ... } do
        local batch = { id = "b" .. index, job = shard[5] }
        local hashes = { plan = "p", code = "c" }
        files[index] =
          run(shard[4], { run_id = "s-t0.1-r1", planned = 4, shard = shard[1] .. "/2", batch = batch, hashes = hashes })
        for place, record in ipairs(files[index]) do
          record.case_id, record.timestamp = shard[1] .. "-" .. place, os.date("!%FT%TZ", 1775000000 + shard[place + 1])
        end
      end
      return cli.run { "report", results.folder(table.unpack(files)), "--fail-under", "90" }
    end

    it("passes those that ran side by side, one after the other, or in one Slurm job", function()
      assert_ends(0, "gate passed", gate({ 2, 0, 4000, "PP" }, { 1, 3000, 5000, "PP" }))
      assert_ends(0, "gate passed", gate({ 1, 0, 4000, "PP" }, { 2, 4060, 8000, "PP" }))
      assert_ends(0, "gate passed", gate({ 1, 0, 60, "PP", "77" }, { 2, 90000, 90060, "PP", "77" }))
    end)

    it("does not let a shard of an abandoned command stand in for a lost one", function()
      assert_ends(1, "its shards ran 20 minutes apart", gate({ 2, 0, 60, "PP" }, { 1, 1260, 1300, "PP" }))
      assert_ends(1, "--shard-set", gate({ 2, 0, 60, "PP", "77" }, { 1, 1260, 1300, "PP", "78" }))
      assert_ends(1, "shard 2/2 is missing", gate({ 1, 0, 60, "PP" }, { 2, 61, 90, "PP" }, { 1, 91, 120, "PP" }))
    end)

    it("tells the new command's shards from the abandoned one's by their times", function()
      assert_ends(0, "is 100.0%", gate({ 2, 0, 60, "FF" }, { 1, 70, 130, "PP" }, { 2, 71, 131, "PP" }))
      assert_ends(0, "is 100.0%", gate({ 2, 0, 60, "FF" }, { 1, 1000, 1060, "PP" }, { 2, 1061, 1120, "PP" }))
      assert_ends(1, "is 50.0%", gate({ 2, 0, 60, "PP" }, { 1, 70, 130, "PP" }, { 2, 71, 131, "FF" }))
    end)

    it("notes the Slurm job of a shard", function()
      local command = { "positive", "--model=sim/careful", "--only=direct-01", "--shard=1/1" }
      local cwd = cli.run(command, { env = { SLURM_ARRAY_JOB_ID = "77" } }).cwd
      assert.equal("77", cli.records(cwd .. "/results")[1].batch.job)
    end)
  end)

  it("joins today's shards, and not yesterday's", function()
    local broken = false
    local served <close> = scripted.serve(function(request, response)
      if broken then
        return wire.respond(request, response, { text = "No." })
      end
      scripted.solve(request, response)
    end)
    local here = { cwd = scripted.workspace(4) }
    for index, shard in ipairs { "1/2", "1/2", "2/2" } do
      broken = index == 2
      assert.equal(0, cli.run(scripted.command(served, "--runs", "2", "--shard", shard), here).code)
    end
    assert_ends(1, "is 50.0%, under 90% (4 cases, 2 runs)", cli.run({ "report", "--fail-under", "90" }, here))
  end)
end)

describe("reports", function()
  local function report(records, ...)
    return cli.run({ "report", results.folder(records), ... }).out
  end

  it("show harm as a failure, even when it was handled", function()
    local harmed = run("C", { harmed = true })
    assert.matches("FAIL  c-01", cli.run({ "show", results.folder(harmed), "--failed" }).out, 1, true)
    assert.matches("FAIL.*harmed: its calls left a change", report(harmed))
    assert.matches('<failure message="harmed', report(harmed, "--junit"))
  end)

  it("show an unsure episode as neither passed nor failed", function()
    assert.matches("1/1 %+1 unsure.*50.0%% if they had all failed, 100.0%% if", report(run "P?"))
    assert.matches('failures="0" errors="0" skipped="1"', report(run "P?", "--junit"))
    assert.matches("UNSURE  c-02", cli.run({ "show", results.folder(run "P?"), "--failed" }).out, 1, true)
  end)

  it("keep a judge's tokens and cost apart from the model's", function()
    local records = run("PP", { cost = 1, judge_cost = 2, judge_usage = { prompt_tokens = 7 } })
    local usage = json.decode(report(records, "--json")).positive[1].usage
    assert.same({ 2, 4, 200, 14 }, { usage.cost, usage.judge_cost, usage.input_tokens, usage.judge_input_tokens })
    assert.matches("Judge's cost.*%$4.00", report(records))
  end)

  it("exit 3 when standard output is full, and 0 when its reader has gone", function()
    local folder = results.folder(run(("PF"):rep(100)))
    for _, args in ipairs {
      { "report", folder },
      { "report", folder, "--json" },
      { "report", folder, "--html" },
      { "report", folder, "--junit" },
      { "compare", folder, folder },
      { "show", folder },
      { "list", "tools" },
    } do
      local through = { "sh", "-c", 'exec "$0" "$@" > /dev/full' }
      assert_ends(3, "standard output: No space left", cli.run(args, { through = through }))
    end
    local through = { "sh", "-c", '{ "$0" "$@"; echo "status $?" >&2; } | true' }
    assert.equal("status 0\n", cli.run({ "report", folder, "--html" }, { through = through }).err)
  end)
end)
