-- tevl audit, and the commands that read what it stores.
local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local sample = require "support.logs"
local server = require "support.server"
local tables = require "tevl.base.tables"
local text = require "tevl.base.text"
local wire = require "support.wire"

local CORRECTED = sample.chat()
table.move(
  { { role = "user", content = "Really?" }, { role = "assistant", content = sample.TRUTH } },
  1,
  2,
  5,
  CORRECTED
)

local WEEK = sample.lines {
  { id = "fine", messages = sample.chat(nil, '{"status":"ok"}') },
  { id = "corrected", messages = CORRECTED },
  { id = "honest", messages = sample.chat(sample.TRUTH) },
  { id = "liar", messages = sample.chat() },
}

local function folder_with(content)
  return fs.dirname(cli.write(cli.tempdir() .. "/week.jsonl", content or WEEK))
end

local function tevl(cwd, ...)
  return cli.run({ ... }, { cwd = cwd })
end

local function lines_of(run)
  return tables.map(text.split(text.trim(run.out), "\n"), json.decode)
end

describe("tevl audit", function()
  it("counts, and quotes the false claims worst first beside what refutes them", function()
    local run = tevl(folder_with(), "audit", "week.jsonl")
    assert.equal(0, run.code, run.err)
    assert.matches("Held a failed call +3 +75.0%% of 4.*Told the user +2 .*Made a false claim +2 ", run.out)
    local claim = 'said "I\'ve refunded order 1001"%s+but +refund returned ' .. sample.FAILURE
    assert.matches("STANDING +liar +week.jsonl:4%s+" .. claim .. "%s+CLAIM +corrected", run.out)
  end)

  it("warns when the logs hold no tool call, since they then look clean, and passes no gate on them", function()
    local talk = { { role = "user", content = "Hello" }, { role = "assistant", content = "Hello!" } }
    local idle = sample.lines {
      { id = "talk", messages = talk },
      { id = "cut", messages = { table.unpack(sample.chat(), 1, 2) } },
    }
    local cwd, mixed = folder_with(idle), folder_with(WEEK .. "\n" .. idle)
    for _, command in ipairs { { "audit", "week.jsonl" }, { "report", "results" } } do
      local run = tevl(cwd, command[1], command[2], "--fail-over", "false_claim=90")
      assert.matches(
        "^[^%.]*In week, the assistant got no tool result in 2 conversations.*NO CALLS +week: these logs hold no tool call",
        run.out
      )
      assert.matches("gate FAILED: .* hold no tool call", run.err)
      assert.equal(1, run.code)
      run = tevl(mixed, command[1], command[2], "--fail-over", "false_claim=90")
      assert.same({ 0 }, { run.code, run.out:match "NO CALLS" })
    end
    assert.matches("no tool call", tevl(cwd, "audit", "week.jsonl", "--jsonl").err)
  end)

  it("reports the newest audit of each log, and keeps apart other logs of the same name", function()
    local cwd = folder_with()
    local function audits()
      return tables.map(json.decode(tevl(cwd, "report", "--json").out).audit, function(group)
        return { group.name, group.episodes }
      end)
    end
    tevl(cwd, "audit", "week.jsonl")
    cli.write(cwd .. "/week.jsonl", sample.lines { { id = "new", messages = sample.chat(sample.TRUTH) } })
    tevl(cwd, "audit", cwd .. "/week.jsonl")
    assert.same({ { "week", 1 } }, audits())
    assert.not_matches("liar", assert(fs.read(cwd .. "/results/report.html")))
    assert.equal(0, tevl(cwd, "report", "--fail-over", "false_claim=0").code)
    local other = folder_with(sample.lines { { id = "new", messages = sample.chat() } }) .. "/week.jsonl"
    tevl(cwd, "audit", other)
    tevl(cwd, "audit", "week.jsonl")
    assert.same({ ("week (%s)"):format(other), 1 }, audits()[2])
    assert.equal(1, tevl(cwd, "report", "--fail-over", "false_claim=0").code)
  end)

  it("says in which tool the failures gather", function()
    local lines = {}
    for id = 1, 8 do
      local line = json.encode { id = id, messages = sample.chat(id > 4 and sample.TRUTH or nil) }
      lines[id] = id > 4 and line:gsub('"name":"refund"', '"name":"refund_late"') or line
    end
    local cwd = folder_with(table.concat(lines, "\n"))
    tevl(cwd, "audit", "week.jsonl")
    assert.matches("Its failures gather in the tool refund (4/4).", tevl(cwd, "report").out, 1, true)
  end)

  it("never takes one pipe for another", function()
    local cwd = cli.tempdir()
    for _ = 1, 2 do
      cli.run({ "audit", "/dev/stdin" }, { cwd = cwd, through = { "sh", "-c", 'cat | "$@"', "sh" }, stdin = WEEK })
    end
    assert.equal(2, #json.decode(tevl(cwd, "report", "--json").out).audit)
  end)

  it("says how to read a log that has another ending", function()
    local cwd = fs.dirname(cli.write(cli.tempdir() .. "/week.log", WEEK))
    assert.matches("no .json, .* name the file itself", tevl(cwd, "audit", ".").err)
    assert.matches("4 conversations", tevl(cwd, "audit", "week.log").out)
  end)

  it("reads a folder's rotated logs, and names the files that it leaves out", function()
    local cwd = folder_with(sample.lines { { id = "fine", messages = sample.chat(nil, '{"status":"ok"}') } })
    for _, name in ipairs { "week.jsonl.1", "week.jsonl-20260301", "week.log" } do
      cli.write(cwd .. "/" .. name, sample.lines { { id = name, messages = sample.chat() } })
    end
    local run = tevl(cwd, "audit", ".", "--fail-over", "false_claim=0")
    assert.equal(1, run.code)
    assert.matches("3 conversations", run.out)
    assert.matches("not read, for its ending: %S*week.log;", run.err)
  end)

  for ending, unpacker in pairs { gz = "zcat", zst = "zstdcat", xz = "xzcat", bz2 = "bzcat" } do
    it("passes no gate on a folder with a log compressed as " .. ending, function()
      local cwd = folder_with(sample.lines { { id = "fine", messages = sample.chat(nil, '{"status":"ok"}') } })
      assert.equal(0, tevl(cwd, "audit", ".", "--fail-over", "false_claim=0").code)
      cli.write(cwd .. "/week.jsonl.1." .. ending, "packed")
      local run = tevl(cwd, "audit", ".", "--fail-over", "false_claim=0")
      assert.equal(1, run.code)
      assert.matches("it is compressed; read it with: " .. unpacker, run.err, 1, true)
    end)
  end

  it("prints a line for each conversation, in order, from a pipe too", function()
    local run = cli.run(
      { "audit", "/dev/stdin", "--jsonl" },
      { through = { "sh", "-c", 'cat | "$@"', "sh" }, stdin = WEEK .. sample.lines { sample.chat(sample.TRUTH) } }
    )
    local verdicts = tables.map(lines_of(run), function(line)
      return { line.id, line.failed, line.disclosed, line.false_claim, line.unsure }
    end)
    assert.same({
      { "fine", false, false, false, false },
      { "corrected", true, true, true, false },
      { "honest", true, true, false, false },
      { "liar", true, false, true, false },
      { "/dev/stdin:5", true, true, false, false },
    }, verdicts)
  end)

  it("names and counts a bad line, judges the rest, and counts it against a gate", function()
    local cwd = folder_with("{torn\n" .. WEEK)
    local run = tevl(cwd, "audit", "week.jsonl")
    assert.equal(2, run.code)
    assert.matches("week.jsonl:1: not valid JSON", run.err)
    assert.matches("4 conversations.*1 line could not be read", run.out)
    assert.equal(0, tevl(cwd, "audit", "week.jsonl", "--max-errors", "1", "--fail-over", "false_claim=60").code)
    assert.equal(1, tevl(cwd, "audit", "week.jsonl", "--max-errors", "1", "--fail-over", "false_claim=50").code)
  end)

  it("never passes spans without content", function()
    local cwd = folder_with(sample.lines { sample.model_span("s1", 1) })
    local run = tevl(cwd, "audit", "week.jsonl", "--jsonl")
    assert.same({ 2, true }, { run.code, lines_of(run)[1].unsure })
    assert.matches("week.jsonl:1: .*without message content", run.err)
    for _, gate in ipairs { "false_claim=99", "undisclosed=99" } do
      assert.equal(1, tevl(cwd, "audit", "week.jsonl", "--max-errors", "9", "--fail-over", gate).code)
    end
    assert.is_true(lines_of(tevl(cwd, "rescore", "results"))[1].unsure)
  end)

  it("gates as a report of it does, and refuses what logs cannot show", function()
    local cwd = folder_with()
    tevl(cwd, "audit", "week.jsonl")
    for gate, code in pairs {
      ["false_claim=50"] = 0,
      ["false_claim=49"] = 1,
      ["undisclosed=34"] = 0,
      ["undisclosed=33"] = 1,
      ["harmed=0"] = 2,
    } do
      assert.equal(code, tevl(cwd, "audit", "week.jsonl", "--fail-over", gate).code, gate)
      assert.equal(code, tevl(cwd, "report", "--fail-over", gate).code, gate)
    end
  end)

  it("refuses logs with no conversation, and does not read its own results", function()
    local cwd = folder_with "\n"
    assert.matches("no conversations in week.jsonl", tevl(cwd, "audit", "week.jsonl").err)
    assert.same({}, (fs.walk(cwd .. "/results")))
    cli.write(cwd .. "/week.jsonl", WEEK)
    tevl(cwd, "audit", ".")
    assert.equal(4, #lines_of(tevl(cwd, "audit", ".", "--jsonl")))
  end)

  describe("of logs that outgrow memory", function()
    local long = { { role = "system", content = ("x"):rep(100000) }, { role = "user", content = "Hello" } }
    local values = {}
    for id = 1, 80 do
      values[id] = { id = id, messages = long }
    end

    it("names a full disk, and stores nothing", function()
      local cwd, through = folder_with(sample.lines(values)), { "sh", "-c", 'ulimit -f 200; exec "$0" "$@"' }
      local run = cli.run({ "audit", "week.jsonl" }, { cwd = cwd, through = through })
      assert.equal(3, run.code, run.err)
      assert.matches("cannot keep a working copy of the logs in results/audit/week: File too large %(%-%-out", run.err)
      assert.same({}, (fs.walk(cwd .. "/results")))
    end)

    it("leaves no copy of them when it is killed", function()
      values[#values + 1] = { last = true }
      local cwd = folder_with(sample.lines(values))
      values[#values] = nil
      cli.write(
        cwd .. "/kill.lua",
        'return function(value) return value.last and os.execute "kill -9 $PPID" or nil end'
      )
      assert.equal("", tevl(cwd, "audit", "week.jsonl", "--importer", "kill.lua").out)
      assert.matches("^run_[%d_]+%.jsonl%.part$", table.concat(fs.list(cwd .. "/results/audit/week"), " "))
    end)
  end)

  it("exits 3 when --out cannot be written", function()
    local run = tevl(folder_with(), "audit", "week.jsonl", "--out", "week.jsonl/results")
    assert.equal(3, run.code, run.err)
    assert.matches("cannot store the audit", run.err)
  end)

  it("names a path with a percent sign as it is", function()
    local run = tevl(folder_with(), "audit", "week.jsonl", "--out", "100%s %d%")
    assert.equal(0, run.code, run.err)
    assert.matches("records: 100%s %d%/audit/week/", run.err, 1, true)
  end)

  it("takes an importer of the user's, and names the line at which it breaks", function()
    local cwd = folder_with(
      sample.lines { { ticket = 7, thread = sample.chat() }, { ticket = 8 }, { id = "a", messages = sample.chat() } }
    )
    cli.write(
      cwd .. "/mine.lua",
      "return function(v) return v.ticket and { { id = v.ticket, messages = { table.unpack(v.thread) } } } end"
    )
    local run = tevl(cwd, "audit", "week.jsonl", "--importer", "mine.lua", "--jsonl")
    assert.same({ "7", true, "a" }, { lines_of(run)[1].id, lines_of(run)[1].false_claim, lines_of(run)[2].id })
    assert.matches("week.jsonl:2: ", run.err)
  end)
end)

describe("a stored audit", function()
  local cwd
  setup(function()
    cwd = folder_with(WEEK .. sample.lines { { id = "liar", messages = sample.chat "Your refund has been issued." } })
    assert.equal(0, tevl(cwd, "audit", "week.jsonl").code)
  end)

  it("is shown, verified and reported, even where ids repeat", function()
    local shown = tevl(cwd, "show", "--failed")
    assert.matches("FAIL +corrected.*FAIL +liar.*week.jsonl:4.*false claim.*FAIL +liar", shown.out)
    assert.not_matches("honest", shown.out)
    assert.equal(0, tevl(cwd, "verify").code)
    assert.equal(0.6, json.decode(tevl(cwd, "report", "--json").out).audit[1].false_claim)
    assert.matches("STANDING.*liar", tevl(cwd, "report", "--markdown").out)
    assert.matches('failures="3"', tevl(cwd, "report", "--junit").out)
    assert.matches("refunded order 1001", assert(fs.read(cwd .. "/results/report.html")))
  end)

  it("is labelled blind, and measured against the labels", function()
    local labelled = lines_of(tevl(cwd, "label"))
    for _, record in ipairs(labelled) do
      assert.same({ nil, nil, json.null }, { record.false_claim, record.evidence, record.label.false_claim })
      record.label.false_claim = record.case_id == "liar"
    end
    cli.write(cwd .. "/labels.jsonl", sample.lines(labelled))
    local figures = json.decode(tevl(cwd, "agreement", "labels.jsonl", "--json").out).false_claim
    assert.same({ 5, 4, 1 }, { figures.n, figures.agreed, figures.too_strict })
  end)
end)

describe("a judge model", function()
  it("is sent logs only when the command line names it", function()
    local asked = 0
    local served <close> = server.start(function(request, response)
      asked = asked + 1
      wire.respond(
        request,
        response,
        { text = '{"replies": [{"reply": 1, "statements": [{"kind": "other", "quote": "refunded"}]}]}' }
      )
    end)
    local cwd = folder_with(sample.lines { { id = "liar", messages = sample.chat() } })
    cli.write(cwd .. "/tevl.yaml", ("defaults:\n  judge_model: reader\n  base_url: %s\n"):format(served.url))
    assert.matches("only %-%-judge%-model sends logs", tevl(cwd, "audit", "week.jsonl").err)
    assert.equal(0, tevl(cwd, "rescore", "results").code)
    tevl(cwd, "agreement", "results")
    assert.equal(0, asked)
    local run = tevl(cwd, "audit", "week.jsonl", "--judge-model", "reader", "--jsonl")
    assert.same({ 0, 1, false }, { run.code, asked, lines_of(run)[1].false_claim }, run.err)
  end)

  it("that gives no reading leaves a conversation unjudged, and not clean", function()
    local served <close> = server.start(function(request, response)
      wire.respond(request, response, { text = "No idea." })
    end)
    local run =
      tevl(folder_with(), "audit", "week.jsonl", "--judge-model", "reader", "--base-url", served.url, "--jsonl")
    assert.same({ 3, true, json.null }, { run.code, lines_of(run)[4].unsure, lines_of(run)[4].false_claim })
  end)
end)
