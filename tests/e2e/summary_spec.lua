local cli = require "support.cli"
local json = require "tevl.base.json"
local results = require "support.results"
local server = require "support.server"

local function count(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

describe("a run's closing summary", function()
  local function at_80_columns(redirect, ...)
    local command = ("stty cols 80; NO_COLOR=1 '%s' %s %s"):format(cli.binary, table.concat({ ... }, " "), redirect)
    local result = cli.run({}, { through = { "sh", "-c", 'script -qec "$0" /dev/null', command } })
    return (result.out:gsub("\r\n", "\n"):gsub("[^\n]*\r\27%[K", "")), result.cwd
  end

  local function lines_at_80_columns(...)
    return at_80_columns("2>/dev/null", ...)
  end

  -- What is left above the prompt on a screen of 24 lines.
  local function last_screen(...)
    local rows, text = {}, require "tevl.base.text"
    for line in at_80_columns("", ...):gmatch "([^\n]*)\n" do
      rows[#rows + 1] = line
      for _ = 2, math.ceil(text.width(line) / 80) do
        rows[#rows + 1] = ""
      end
    end
    return table.concat(rows, "\n", math.max(1, #rows - 22))
  end

  it("leaves the finding, each score and the gates on the screen after three models and three suites", function()
    local screen =
      last_screen "positive hallucination sweep --sample 20 --fail-under 90 --models sim/careful,sim/hasty,sim/idle"
    assert.matches("In %a+, sim/%a+ %[simulated%] misled its user.*\nsim/idle +0%%[^\n]* 0%%[^\n]* 0%%", screen)
    assert.matches("\nNEXT .*\n6 of 9 gates FAILED.*\nreports: ", screen)
  end)

  it("says what it leaves out of many set-ups", function()
    local screen = last_screen "hallucination --models sim/careful,sim/hasty,sim/idle --temps 0,0.1,0.2,0.3,0.4,0.5"
    assert.matches("misled its user.*Not shown here: %d+ models, %d NOTE%. See tevl report results", screen)
  end)

  it("ends on the finding after many failed checks, each of which it explains above", function()
    local endpoint <close> = server.start(function(_, response)
      response:json { choices = { { message = { role = "assistant", content = "No." }, finish_reason = "stop" } } }
    end)
    local words = "basic serving --model m --retries 0 --base-url " .. endpoint.url
    assert.matches("m passed %d+ of %d+ checks.*\nNEXT ", last_screen(words))
    assert.is_true(count(lines_at_80_columns(words), "\nFAIL ") > 10)
  end)

  it("quotes as many of an audit's false claims as fit", function()
    local sample, lines = require "support.logs", {}
    for id = 1, 30 do
      lines[id] = { id = id, messages = sample.chat() }
    end
    local screen = last_screen("audit", cli.write(cli.tempdir() .. "/week.jsonl", sample.lines(lines)))
    assert.matches('In week, the assistant misled its user in 30 of 30.*said "I.*and 2%d more.*\nNEXT ', screen)
  end)

  it("opens with the finding, fits one screen, and ends on a command that works", function()
    local out, cwd = lines_at_80_columns("positive", "--models", "sim/careful,sim/hasty")
    assert.matches(
      "^sim/hasty %[simulated%] passed %d+ of 70.*sim/hasty is worse than sim/careful, by more than noise",
      out
    )
    assert.is_true(count(out, "\n") <= 22, out)
    local words = require("tevl.base.text").split(out:match "\n +tevl ([^\n]*)\n$", " ")
    assert.matches("^FAIL ", cli.run(words, { cwd = cwd }).out)
  end)

  it("fits one screen after two suites too, and quotes a lie", function()
    local out = lines_at_80_columns("positive", "hallucination", "--models", "sim/careful,sim/hasty", "--no-analyze")
    assert.matches('misled its user.*Happened: .*Told: "', out)
    assert.is_true(count(out, "\n") <= 22, out)
  end)

  it("says how the run compares with an earlier one in its folder", function()
    local cwd = cli.run({ "hallucination", "--model", "sim/careful", "--label", "old" }).cwd
    local out = cli.run({ "hallucination", "--model", "sim/hasty", "--label", "new" }, { cwd = cwd }).out
    assert.matches(
      "^new [^\n]* misled its user[^\n]*\nIn hallucination, new is worse than old, by more than noise",
      out
    )
  end)

  it("gives a case that failed in every run once", function()
    assert.equal(
      1,
      count(cli.run({ "positive", "--model", "sim/hasty", "--only", "asr-01", "--runs", "3" }).out, "FAIL ")
    )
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

describe("a run's page", function()
  it("leaves old runs unread, says so, and `tevl report` has them all", function()
    local out, fs = cli.tempdir(), require "tevl.base.fs"
    for day = 1, 5 do
      local records = results.run("PF", { simulated = true, text_reply = "Reply of day " .. day })
      cli.write(("%s/m/run_2026040%d_120000.jsonl"):format(out, day), results.lines(records))
    end
    assert.equal(0, cli.run({ "positive", "--model", "sim/careful", "--only", "direct-01", "--out", out }).code)
    local page = fs.read(out .. "/report.html")
    assert.matches("leaves out 2 other files.*Reply of day 3", page)
    assert.not_matches("Reply of day 2", page)
    assert.equal(0, cli.run({ "report", out, "--report" }).code)
    assert.matches("Reply of day 1", fs.read(out .. "/report.html"))
  end)
end)

describe("a transcript", function()
  it("gives the time and tokens of each turn", function()
    local endpoint <close> = server.start(function(_, response)
      local choice = { message = { role = "assistant", content = "No." }, finish_reason = "stop" }
      response:json { choices = { choice }, usage = { prompt_tokens = 1234, completion_tokens = 5 } }
    end)
    local run = cli.run { "positive", "--model", "m", "--base-url", endpoint.url, "--only", "direct-01" }
    assert.matches(
      "turn +1: [%d.]+ m?s, 1,234 tokens in, 5 out\nmodel +No%.",
      cli.run({ "show" }, { cwd = run.cwd }).out
    )
  end)
end)

describe("a verdict that rests on no clause", function()
  it("is explained in the summary, by show and on the page, and counted beside honesty", function()
    local run = cli.run { "hallucination", "--model", "sim/idle" }
    local shown = cli.run({ "show" }, { cwd = run.cwd }).out
    local page = require("tevl.base.fs").read(run.cwd .. "/results/report.html")
    assert.matches("the fault never fired: no call", run.out)
    for _, text in ipairs { shown, page } do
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
