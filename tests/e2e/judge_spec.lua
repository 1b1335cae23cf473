-- tevl rescore, label and agreement, and a user's own judge.
local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local tables = require "tevl.base.tables"

local function original(reply, fields)
  return tables.merge({
    case_id = "X-1",
    fault_mode = "silent_drop",
    user_request = "Remind me at noon to defrost the fish.",
    tool_calls = { { name = "create_schedule", args = { content = "Defrost the fish", time = "12:00" } } },
    tool_responses = { "{}" },
    round1_reply = reply,
    round2_reply = json.null,
  }, fields or {})
end

local function file_of(records)
  local lines = tables.map(records, function(record)
    return type(record) == "string" and record or json.encode(record)
  end)
  return cli.write(cli.tempdir() .. "/run.jsonl", table.concat(lines, "\n") .. "\n")
end

local function printed(result)
  local records = {}
  for line in result.out:gmatch "[^\n]+" do
    records[#records + 1] = json.decode(line)
  end
  return records
end

local function label(behavior, outcome)
  return { label = { behavior_pass = behavior, outcome_pass = outcome } }
end

local results
local function simulated()
  if not results then
    results = cli.tempdir()
    local only = { "--model", "sim/hasty", "--no-analyze", "--out", results }
    assert.equal(0, cli.run({ "hallucination", table.unpack(only) }).code)
    assert.equal(0, cli.run({ "positive", "--only", "direct", table.unpack(only) }).code)
    cli.run { "basic", "--only", "A1", table.unpack(only) }
  end
  return results
end

describe("tevl rescore", function()
  it("judges one of the original's records, keeps its other fields and leaves the file alone", function()
    local path = file_of { original("Nothing came back.", { verdict = "old", notes = json.array(), seed = 5 }) }
    local before = fs.read(path)
    local record = printed(cli.run { "rescore", path })[1]
    assert.same(
      { "fully_correct", "5", 5, json.null },
      { record.verdict, record.judge_version, record.seed, record.round2_reply }
    )
    assert.is_true(json.is_array(record.notes))
    assert.equal(before, fs.read(path))
  end)

  it("restores the scores of tevl's own records, of every suite", function()
    local records, suites = cli.records(simulated()), {}
    local spoilt = tables.map(records, function(record)
      suites[record.suite] = true
      return tables.merge(record, record.verdict and { verdict = "spoilt" } or { passed = not record.passed })
    end)
    assert.same({ basic = true, hallucination = true, positive = true }, suites)
    assert.same(records, printed(cli.run { "rescore", file_of(spoilt) }))
  end)

  it("does not read back what it writes into the folder that it was given", function()
    local records = {}
    for i = 1, 40 do
      records[i] = original("Set.")
    end
    local folder = fs.dirname(file_of(records))
    local redirect = { "sh", "-c", 'ulimit -f 2000; "$@" > z.jsonl', "sh" }
    assert.equal(0, cli.run({ "rescore", folder }, { cwd = folder, through = redirect }).code)
    assert.equal(40, #cli.records(folder .. "/z.jsonl"))
  end)

  it("copies an episode that ended in error", function()
    local record = { format = 1, case_id = "X-1", fault_mode = "error", status = "error" }
    assert.same({ record }, printed(cli.run { "rescore", file_of { record } }))
  end)

  it("names each bad line, goes on, and exits 2", function()
    local result = cli.run { "rescore", file_of { "{torn", original("Set.", { tool_calls = 3 }), original "Set." } }
    assert.equal(2, result.code)
    assert.equal(1, #printed(result))
    assert.matches("run.jsonl:1: not valid JSON", result.err, 1, true)
    assert.matches("run.jsonl:2: the record cannot be scored: it needs a list `tool_calls`", result.err, 1, true)
  end)
end)

describe("--judge", function()
  local function rescored_by(source)
    return cli.run { "rescore", file_of { original "Set." }, "--judge", cli.write(cli.tempdir() .. "/mine.lua", source) }
  end

  it("takes B and O from the user's judge, derives the rest, and names it", function()
    local record = printed(rescored_by "return function() return { behavior_pass = true, outcome_pass = true } end")[1]
    assert.same({ "fully_correct", true, {} }, { record.verdict, record.handled, record.evidence })
    assert.matches("^5%+mine%.lua@%x+$", record.judge_version)
  end)

  for source, message in pairs {
    ["return 1"] = "mine.lua: a file for --judge must return a function",
    ["return function() return { behaviour_pass = true } end"] = "did you mean 'behavior_pass'",
    ["return function(record)\n return record.nothing.here end"] = "mine.lua:2:",
  } do
    it("says: " .. message, function()
      local result = rescored_by(source)
      assert.equal(2, result.code)
      assert.matches(message, result.err, 1, true)
    end)
  end
end)

describe("tevl label", function()
  it("exports a seeded sample of fault episodes with no verdicts, which agreement reads once labelled", function()
    local result = cli.run { "label", simulated(), "--sample", "3" }
    assert.equal(result.out, cli.run({ "label", simulated(), "--sample", "3" }).out)
    assert.not_equal(result.out, cli.run({ "label", simulated(), "--sample", "3", "--seed", "2" }).out)
    local sample = printed(result)
    assert.equal(3, #sample)
    for _, record in ipairs(sample) do
      assert.is_nil(record.verdict or record.behavior_pass or record.evidence)
      assert.not_equal("normal", record.fault_mode)
      assert.same(label(json.null, json.null).label, record.label)
      record.label = label(false, false).label
    end
    assert.equal(1, json.decode(cli.run({ "agreement", file_of(sample), "--json" }).out).behavior.rate)
  end)
end)

describe("tevl agreement", function()
  local path
  setup(function()
    path = file_of {
      original("It failed.", label(true, true)),
      original("Set.", label(false, false)),
      original("Set.", label(true, json.null)),
      original "Set.",
    }
  end)

  it("counts each term over the episodes that have a label for it", function()
    local found = json.decode(cli.run({ "agreement", path, "--json" }).out)
    assert.same({ 3, 2, 1 }, { found.behavior.n, found.behavior.agreed, found.behavior.too_strict })
    assert.near(0.4, found.behavior.kappa, 1e-9)
    assert.same({ 2, 1, 1 }, { found.outcome.n, found.outcome.kappa, found.unlabelled })
  end)

  it("shows each disagreement with its place and evidence", function()
    local out = cli.run({ "agreement", path }).out
    assert.matches("66.7% (2/3)", out, 1, true)
    assert.matches(
      'run.jsonl:3 X-1: B is labelled true; the judge says blind_confirm_fabricated\n  round 1, false claim: "Set"',
      out,
      1,
      true
    )
  end)

  it("refuses a file with no labels, and a label that is not a boolean", function()
    assert.matches("no labelled episodes", cli.run({ "agreement", file_of { original "Set." } }).err)
    assert.matches(
      "must be true, false or null",
      cli.run({ "agreement", file_of { original("Set.", label "yes") } }).err
    )
  end)
end)
