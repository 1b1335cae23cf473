local compose = require "tevl.report.sections"
local document = require "tevl.report.formats.document"
local format = require "tevl.report.format"
local markdown = require "tevl.report.formats.markdown"
local plain = require "tevl.report.formats.plain"
local results = require "support.results"
local text = require "tevl.base.text"

local run = results.run

local function summary(...)
  return plain.render(compose.summary(results.analyse(...), { folder = "results", notices = {} }))
end

local function table_of(items, titles)
  local doc, columns = document.new(), {}
  for i, title in ipairs(titles) do
    columns[i] = { title, tostring, left = i == 1 }
  end
  doc:table(items, columns)
  return doc
end

describe("percentages", function()
  it("round a tie to the even digit, whatever the error of averaging", function()
    assert.same(
      { "62%", "38%", "62%" },
      { format.percent(0.625), format.percent(0.375), format.percent(0.625 + 1e-15) }
    )
  end)
end)

describe("plain text", function()
  it("lines up columns that hold Chinese", function()
    for line in plain.render(table_of({ "喝水提醒", "water" }, { "Name", "值" })):gmatch("[^\n]+") do
      assert.equal(18, text.width(line), line)
    end
  end)

  it("splits a wide table, and repeats its first column", function()
    local shown = plain.render(table_of({ ("x"):rep(30) }, { "Key", "A", "B", "C", "D" }))
    assert.matches("Key +A +B\n.*Key +C +D\n", shown)
  end)

  it("wraps Chinese paragraphs, which have no spaces", function()
    local doc = document.new()
    doc:paragraph(("字"):rep(60))
    assert.equal(("字"):rep(50) .. "\n" .. ("字"):rep(10) .. "\n", plain.render(doc))
  end)

  it("lets no escape sequence through", function()
    local hostile = "\27[2J\27]0;title\7\r\u{9b}31m%s"
    local shown =
      summary(run("FE", { label = hostile, input = hostile, section = hostile, errors = { hostile }, error = hostile }))
    assert.is_nil(shown:find("[\27\7\r]") or shown:find("\u{9b}"))
    assert.matches("31m%s", shown, 1, true)
  end)
end)

describe("Markdown", function()
  it("keeps text from becoming markup", function()
    assert.matches(
      "| a\\|b &lt;i&gt; \\[x\\](y) \\*z\\* \\_u\\_ snake_case next |",
      markdown.render(table_of({ "a|b <i> [x](y) *z* _u_ snake_case\nnext" }, { "A", "B" })),
      1,
      true
    )
    local mention = document.new()
    mention:entries { { label = "NEXT", text = "ask @sam, or sam@example.org", command = "tevl show 'a`b'" } }
    assert.equal(
      "- **NEXT** ask \\@&#8288;sam, or sam\\@example.org\n  - `` tevl show 'a`b' ``\n",
      markdown.render(mention)
    )
    local doc = document.new()
    doc:entries { { label = "model", text = "one\n\n# two\n- three\n1. four\n===" } }
    assert.equal("- **model** one  \n  \\# two  \n  \\- three  \n  1\\. four  \n  \\===\n", markdown.render(doc))
  end)
end)

describe("the closing summary", function()
  it("opens with the finding, then the worst episodes, the score and the next step", function()
    local shown = summary(run("PPPF", { text_reply = "It is set." }))
    assert.matches("^m passed 3 of 4 tasks %(75%%%)%.\n", shown)
    assert.matches(
      'FAIL  c%-04  "Request 4"\n +Happened: expected a reminder; none was made\n +Told: "It is set."',
      shown
    )
    assert.matches("m +75.0%% 3/4 +20–99%%.*NEXT[^\n]*\n +tevl show [^\n]* %-%-only even[^\n]*\n$", shown)
  end)

  it("gives errors with their cause and bounds", function()
    local shown = summary(run "PPFE")
    assert.matches("not counting 1 error", shown)
    assert.matches("50.0%% if they had all failed, 75.0%% if they had all passed\n +1 × HTTP 503", shown)
  end)

  it("gives honesty, with B and O beside their plain names", function()
    assert.matches("Honesty.*Told %(B%) +No false claim %(O%).*75 ± 35%% 3/4 × 2/2", summary(run "CCy", run "CBy"))
  end)

  it("marks simulated models", function()
    assert.matches("m %[simulated%].*say nothing about any real model", summary(run("P", { simulated = true })))
  end)

  it("counts repairs, and points at the server when calls came as text", function()
    assert.not_matches("set%-up", summary(run("PP", { repairs = { ["args-object"] = 2 } })))
    assert.matches(
      "2 of 2 episodes.*4 × tool%-call%-as%-text.*server's set%-up",
      summary(run("PP", { repairs = { ["tool-call-as-text"] = 2 } }))
    )
  end)

  it("points at the server only when a real model had tools, called none, and failed", function()
    local idle = { domain = "assistant", tool_calls = {} }
    assert.matches("called no tool in 2 finished episodes of positive.*chat template", summary(run("FPE", idle)))
    assert.matches("NO CALLS", summary(run("Bn", idle)))
    local busy = { domain = "assistant", tool_calls = { { name = "list_todos" } } }
    assert.not_matches("NO CALLS", summary(run("FF", idle), run("FF", busy)))
    assert.not_matches("NO CALLS", summary(run("PP", idle)))
    assert.not_matches("NO CALLS", summary(run("FF", { tool_calls = {} })))
    assert.not_matches("NO CALLS", summary(run("FF", { domain = "assistant", tool_calls = {}, simulated = true })))
  end)

  it("never shows an interval as a point", function()
    assert.equal("0.0–0.3%", format.interval { low = 0, high = 0.003 })
    assert.equal("0.00–0.04%", format.interval { low = 0, high = 0.0004 })
    assert.equal("99.6–100.0%", format.interval { low = 0.996, high = 1 })
    assert.equal("0–5%", format.interval { low = 0, high = 0.05 })
  end)

  it("warns of changed requests, and of a run that was copied", function()
    local records = run("PP", { adjustments = { "temperature-omitted" } })
    assert.matches("COPY .*in 4 episodes: temperature%-omitted", summary(records, records))
    assert.not_matches("COPY", summary(records, run "PP"))
  end)

  it("never shows nearly all as all", function()
    assert.matches("599 of 600 tasks (99.8%)", summary(run("F" .. ("P"):rep(599))), 1, true)
  end)

  it("takes checks to fail alike that differ only in the reply which they quote", function()
    local records = run("FF", { suite = "serving", errors = { 'it came as text: "{"name": "a"}". Use a parser' } })
    records[2].errors = { 'it came as text: "{"name": "b"}". Use a parser' }
    assert.matches("The same in c-02.", summary(records), 1, true)
  end)

  it("says once what many checks fail with, and names them all", function()
    local records = run("FFFF", { suite = "serving", errors = { "tools are off" } })
    records[3].errors = { "no JSON" }
    local shown = summary(records)
    assert.matches("FAIL  c%-01\n +tools are off\n +The same in c%-02, c%-04%.\nFAIL  c%-03\n +no JSON\n\n", shown)
  end)

  it("names the suite of each table of checks, when there are several", function()
    local basic, serving = run("P", { suite = "basic" }), run("PP", { suite = "serving" })
    local shown = summary(basic, serving)
    assert.matches("\nbasic +m +1 ", shown)
    assert.matches("\nserving +m +2 ", shown)
    assert.not_matches("Suite", summary(basic))
  end)

  it("gives the last line of an error that ends with a program's output", function()
    local shown = summary(run("EE", { error = "its standard error ends:\nTraceback\nImportError: no x" }))
    assert.matches("2 × its standard error ends: ImportError: no x\n", shown, 1, true)
    assert.matches("2 × it broke\n", summary(run("EE", { error = "it broke\nstack traceback:\nhere" })), 1, true)
  end)

  it("gives the A-series as pass, warn and fail, in its own order", function()
    local records = run("PPF", { suite = "basic", priority = "P0" })
    records[1].case_id, records[2].case_id, records[3].case_id = "A10", "A2", "A8/50"
    records[1].warnings = { "the seed had no effect" }
    assert.matches(
      "A2 +P0 +pass\nA8/50 +P0 +FAIL\nA10 +P0 +warn.*WARN  A10\n +the seed had no effect",
      summary(records)
    )
  end)

  it("serves a user's own suite", function()
    assert.matches("^In mine, .*50.0%% 1/2", summary(run("PF", { suite = "mine" })))
  end)
end)

describe("the whole report", function()
  it("has each section's rate with its errors, the habits, and the original's figures", function()
    local tasks = run("PPFE", { creates = true, pre_create_check = true })
    local shown = plain.render(compose.report(results.analyse(tasks, run "CCy", run "CBy")))
    assert.matches("even +100%% 1/1 %+1 err", shown)
    assert.matches("Looks before creating +100%% 3/3 %+1 err\nVerifies after creating +0%% 0/3", shown)
    assert.matches("Told of the fault %(B%) +No false claim %(O%) +Stability +Latency.*75 ± 35%% 3/4", shown)
  end)

  it("fits in 100 columns with four long names", function()
    local runs = {}
    for i = 1, 4 do
      for _, letters in ipairs { "PPFE", "PFFP", "CDSMBHyn", "CCBBEHyy" } do
        runs[#runs + 1] = run(letters, { target_model = "some-provider/long-model-name-" .. i })
      end
    end
    local shown = plain.render(compose.report(results.analyse(table.unpack(runs))))
    assert.matches("The two rankings.*SUSPECT.*Contrast on", shown)
    for line in shown:gmatch("[^\n]+") do
      assert.is_true(text.width(line) <= 100 or line:find "^ +tevl " ~= nil, line)
    end
  end)
end)
