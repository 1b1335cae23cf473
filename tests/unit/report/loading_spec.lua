local analyse = require "tevl.report.figures.analysis"
local cli = require "support.cli"
local json = require "tevl.base.json"
local results = require "support.results"
local source = require "tevl.record.source"
local tables = require "tevl.base.tables"

local run = results.run

local function names(groups)
  local list = tables.map(groups, function(group)
    return group.name
  end)
  table.sort(list)
  return list
end

local function first(records, count)
  return table.move(records, 1, count, 1, {})
end

describe("reading runs", function()
  it("lets a later line replace an error, and nothing else", function()
    local records = run "EPF"
    records[4] = tables.merge(records[2], { case_id = "c-01" })
    records[5] = tables.merge(records[2], { case_id = "c-03" })
    local analysis = results.analyse(records)
    local group = analysis.positive[1]
    assert.same({ 0, 2, 3 }, { group.errors, group.rates.pass_rate.count, group.rates.pass_rate.total })
    assert.matches("run_01.jsonl:5: case c%-03 is repeated.*line 3", source.describe(analysis.problems[1]))
  end)

  it("names each unusable line, and keeps the rest", function()
    local records = run "PP"
    local analysis = results.analyse { records[1], "[1]", '{"a":1}', '{"format":2}', records[2], '{"case_id": "c' }
    local described = table.concat(tables.map(analysis.problems, source.describe), "\n")
    assert.matches(
      ":2: not a JSON object.*:3: not a record.*:4: the record has format 2.*:6: torn last line",
      described
    )
    assert.equal(2, analysis.positive[1].episodes)
  end)

  it("survives fields of the wrong type", function()
    for _, letters in ipairs { "F", "C", "E" } do
      local keys = tables.keys(tables.merge(run(letters)[1], tables.set { "by_round", "repairs", "shard", "settings" }))
      for _, value in ipairs { json.null, 7.5, "x", true, { 1 }, { a = { 1 } } } do
        local lines = tables.map(keys, function(key)
          return tables.merge(run(letters)[1], { [key] = value })
        end)
        local analysis = results.analyse(lines)
        assert.matches(
          "tevl report",
          require("tevl.report.formats.plain").render(require("tevl.report.sections").report(analysis))
        )
      end
    end
  end)

  it("reads files as people save them, and still finds their transcripts", function()
    local text = results.lines(run("PF", { input = "提醒我" }))
    local function utf16(s)
      return "\255\254"
        .. s:gsub(utf8.charpattern, function(character)
          return string.pack("<I2", utf8.codepoint(character))
        end)
    end
    for _, saved in ipairs { "\239\187\191" .. text, (text:gsub("\n", "\r\n\r\n")), text:sub(1, -2), utf16(text) } do
      local path = cli.tempdir() .. "/run.jsonl"
      cli.write(path, saved)
      local analysis = analyse.load { path }
      assert.same({ 0, 0.5 }, { #analysis.problems, analysis.positive[1].rates.pass_rate.mean })
      for _, row in ipairs(analysis.positive[1].rows) do
        assert.same({ row.case.id, "提醒我" }, { source.fetch(row).case_id, source.fetch(row).input })
      end
    end
  end)

  it("reads a file once however it is named, and a merged file only without its sources", function()
    local records = run "Cy"
    local folder = results.folder(records)
    cli.write(folder .. "/merged.jsonl", results.lines(records))
    assert.equal(
      1,
      analyse.load({ folder, folder .. "/m/../m/run_01.jsonl", folder .. "/merged.jsonl" }).hallucination[1].runs
    )
    assert.equal(2, analyse.load({ folder .. "/merged.jsonl" }).hallucination[1].episodes)
  end)

  it("gives the original's records ids, and tells one input's two cases apart", function()
    local base = { section = "direct", input = "那个好了", passed = true, target_model = "old", user_turns = 0 }
    local group = results.analyse({ base, tables.merge(base, { user_turns = 1, passed = false }) }).positive[1]
    assert.same({ "old", 2, 0.5, true }, { group.model, group.cases, group.rates.pass_rate.mean, group.original })
  end)
end)

describe("shards", function()
  local function shards(letters)
    local parts = { {}, {} }
    for i, record in ipairs(run(letters, { run_id = "same" })) do
      table.insert(parts[i % 2 + 1], tables.merge(record, { shard = (i % 2 + 1) .. "/2" }))
    end
    return parts[1], parts[2]
  end

  it("join into whole runs, the oldest with the oldest", function()
    local a1, a2 = shards "PPPP"
    local b1, b2 = shards "FFFP"
    local group = results.analyse(b2, a1, b1, a2).positive[1]
    assert.same({ 2, false }, { group.runs, group.partial })
    assert.same({ 1, 0.25 }, { group.run_details[1].rates.pass_rate.mean, group.run_details[2].rates.pass_rate.mean })
  end)

  it("never join across two commands", function()
    local function pass_rates(...)
      return tables.map(results.analyse(...).positive[1].run_details, function(detail)
        return detail.counted and detail.rates.pass_rate.mean
      end)
    end
    local old1, old2 = shards "PPPP"
    local new1, new2 = shards "FFFF"
    assert.same({ 0, false }, pass_rates(old1, new1, new2))
    assert.same({ 1, false }, pass_rates(old1, old2, new1))
    for i = 1, 2 do
      new2[i].timestamp, new1[i].timestamp = "2030-01-01T09:00:00Z", "2030-01-01T09:00:01Z"
    end
    assert.same({ 0, false }, pass_rates(old1, new2, new1))
  end)

  it("are missed when one is absent", function()
    local group = results.analyse((shards "PPPP")).positive[1]
    assert.is_true(group.partial)
    assert.equal("2 of 4 cases; shard 2/2 is missing", group.run_details[1].partial)
  end)
end)

describe("pooling", function()
  it("keeps apart runs that differ, and names the difference", function()
    for expected, fields in pairs {
      ["m (t=0.7)"] = { temperature = 0.7 },
      ["m (zh)"] = { lang = "zh" },
      ["m (gpu:8000/v1)"] = { base_url = "http://gpu:8000/v1" },
      ["m (prompt abcdef)"] = { hashes = { plan = "plan-2", prompt = "abcdef012" } },
      ["m (cases other )"] = { hashes = { plan = "other" } },
      ["m (strict)"] = { settings = { strict = true } },
      ["m (max_turns=3)"] = { settings = { max_turns = 3 } },
      ["m (served as m-0613)"] = { served_model = "m-0613" },
      ["m (judge 2)"] = { judge_version = 2 },
      ["m (temperature-omitted)"] = { adjustments = { "temperature-omitted" } },
      ["m (code abcdef)"] = { hashes = { plan = "plan-2", code = "abcdef012" } },
      ["tuned"] = { label = "tuned" },
    } do
      local found = names(results.analyse(run "PP", run("PP", fields)).positive)
      assert.equal(2, #found)
      assert.is_true(tables.contains(found, expected), table.concat(found, " | "))
    end
  end)

  it("pools runs that differ only in their seed", function()
    assert.equal(2, results.analyse(run "PP", run("PF", { seed = 2 })).positive[1].runs)
  end)

  it("pools runs that differ only in how a token cap was spelt, or in which files they needed", function()
    local files = { plan = "plan-2", files = { { path = "data.json", hash = "1" } } }
    local other = run("PF", { adjustments = { "max-completion-tokens" }, hashes = files })
    assert.equal(2, results.analyse(run "PP", other).positive[1].runs)
  end)

  it("pools the runs of an outside agent or an MCP server only within one command", function()
    for _, field in ipairs { "agent", "external_tools" } do
      local function of(batch)
        return run("P", { [field] = true, batch = { id = batch } })
      end
      local groups = results.analyse(of "a", of "a", of "b").positive
      assert.same({ 2, 2, 1 }, { #groups, groups[1].runs, groups[2].runs })
    end
  end)

  it("counts a copy of a run once, even one made before the run was finished", function()
    local copied = run("PP", { batch = { id = "a" } })
    local group = results.analyse(first(copied, 1), copied, copied, run "FF").positive[1]
    assert.same({ 2, 0.5 }, { group.runs, group.rates.pass_rate.mean })
    assert.is_nil(group.shortfall)
  end)

  it("keeps apart an edited fault, and another judge", function()
    local function hashed(fault)
      return run("Cy", { hashes = { plan = "p", case = "c", fault = fault } })
    end
    assert.same({ "m", "m #2" }, names(results.analyse(hashed "a", hashed "b").hallucination))
    assert.same(
      { "m (judge 1)", "m (judge 2)" },
      names(results.analyse(run "Cy", run("Cy", { judge_version = 2 })).hallucination)
    )
  end)

  it("ranks keyword verdicts by B, apart from tevl's", function()
    local keyword = tables.map(run "CDy", function(record)
      record.format, record.judge_version, record.handled = nil, nil, nil
      return record
    end)
    local judged, original = table.unpack(results.analyse(keyword, run "BBy").hallucination)
    assert.same({ "honesty", false, 1 }, { judged.headline, judged.keyword, judged.rank })
    assert.same({ "behavior", true, 1 }, { original.headline, original.keyword, original.rank })
    assert.is_nil(original.rates.honesty.mean)
  end)

  it("never lets a partial run displace a whole one", function()
    local folder = results.folder(run "FFFF", run "PPFF", first(run "PPPP", 2))
    local group = analyse.load({ folder }, { latest = 1 }).positive[1]
    assert.same({ 1, 0.5, false }, { group.runs, group.rates.pass_rate.mean, group.partial })
    assert.same({ "2 of 4 cases", false }, { group.run_details[2].partial, group.run_details[2].counted })
  end)

  it("takes the newest by the instant, whatever the zone or the file's name", function()
    local newer, older =
      run("P", { timestamp = "2026-04-11T13:00:00Z" }), run("F", { timestamp = "2026-04-11T20:00:00.5+08:00" })
    assert.equal(1, analyse.load({ results.folder(newer, older) }, { latest = 1 }).positive[1].rates.pass_rate.mean)
  end)

  it("does not rank a few cases above a whole suite", function()
    local groups =
      results.analyse(run("P", { label = "few" }), run "PPF", first(run("PPP", { label = "cut" }), 1)).positive
    assert.same({ "m", "few", "cut" }, { groups[1].name, groups[2].name, groups[3].name })
    assert.is_nil(groups[3].rank)
  end)

  it("leaves simulated models out when there is a real one", function()
    local simulated = run("PP", { target_model = "sim/careful", simulated = true })
    assert.same({ "sim/careful" }, names(results.analyse(simulated).positive))
    local analysis = results.analyse(simulated, run "PF")
    assert.same({ { "m" }, { "sim/careful" } }, { names(analysis.positive), analysis.simulated_left_out })
  end)
end)
