local cli = require "support.cli"
local fs = require "tevl.base.fs"
local html = require "tevl.report.formats.html"
local json = require "tevl.base.json"
local results = require "support.results"
local store = require "tevl.report.formats.html.store"
local summary = require "tevl.report.formats.html.summary"
local tables = require "tevl.base.tables"
local transcript = require "tevl.report.formats.html.transcript"

local function page_of(analysis)
  local path = cli.tempdir() .. "/report.html"
  assert(fs.write(path, function(file)
    html.write(analysis, file)
  end))
  return assert(fs.read(path))
end

local function element(page, id)
  return json.decode(page:match('id="' .. id:gsub("%-", "%%-") .. '">(.-)</script>'))
end

local function stored(page, name, number)
  return element(page, ("%s-%d"):format(name, number // store.CHUNK_SIZE))[number % store.CHUNK_SIZE + 1]
end

local function occurrences(page, words)
  return select(2, page:gsub(words:gsub("%p", "%%%0"), ""))
end

local function user(content)
  return { role = "user", content = content }
end

local function model(content, ...)
  local calls = tables.map({ ... }, function(name)
    return { ["function"] = { name = name, arguments = "{}" } }
  end)
  return { role = "assistant", content = content, tool_calls = calls }
end

local function tool(content)
  return { role = "tool", content = content }
end

local function with_role(record, role)
  return tables.filter(transcript.parts({}, record), function(part)
    return part.role == role
  end)
end

describe("the page", function()
  it("is signed at its start, and is the same bytes each time", function()
    local analysis = results.analyse(results.run "PFE", results.run "CBHyn")
    local page = page_of(analysis)
    assert.truthy(page:sub(1, 1024):find('<meta name="generator" content="tevl">', 1, true))
    assert.equal(page, page_of(analysis))
  end)

  it("lets no text close an element, open a comment or fill a slot", function()
    local words = "</script><!--<b>%1 {{transcripts}} {{scripts}}"
    local page = page_of(results.analyse(results.run("F", { label = words, input = words, text_reply = words })))
    assert.equal(0, occurrences(page, "<!--") + occurrences(page, "<b>%1"))
    assert.equal(words, element(page, "summary").suites[1].groups[1].name)
    assert.same({ role = "model", text = words }, stored(page, "parts", table.remove(stored(page, "episodes", 0))))
  end)

  it("writes a shared message once, and finds each episode's own across chunks", function()
    local run = results.run(("P"):rep(2 * store.CHUNK_SIZE))
    for i, record in ipairs(run) do
      record.conversation = { { role = "system", content = "One prompt for all" }, user "Hi", model("Reply " .. i) }
    end
    local page = page_of(results.analyse(run))
    assert.equal(1, occurrences(page, "One prompt for all"))
    local cases = element(page, "summary").suites[1].cases
    for _, i in ipairs { 1, store.CHUNK_SIZE, store.CHUNK_SIZE + 1, #run } do
      assert.equal("Reply " .. i, stored(page, "parts", table.remove(stored(page, "episodes", cases[i].first))).text)
    end
  end)

  it("keeps the figures when a transcript can no longer be read", function()
    local analysis = results.analyse(results.run "PF")
    os.remove(analysis.positive[1].rows[1].path)
    local page = page_of(analysis)
    assert.equal("1/2", element(page, "summary").suites[1].groups[1].score.count)
    assert.equal(1, occurrences(page, "its file has changed"))
  end)

  it("words each rate with its count, interval and errors", function()
    local score = summary.of(results.analyse(results.run "PPPFE", results.run "PPPPE")).suites[1].groups[1].score
    assert.same(
      { "87.5%", "17.7", "7/8", "30–100%", 2 },
      { score.text, score.sd, score.count, score.interval, score.errors }
    )
  end)

  it("lays episodes out by case, model and run, with a gap where one was not run", function()
    local partial = results.run("PF", { target_model = "n" })
    local data, rows = summary.of(results.analyse(results.run "PE", results.run "FP", { partial[1] }))
    local suite, states = data.suites[1], {}
    for i, case in ipairs(suite.cases) do
      states[i] = tables.map(case.cells, function(cell)
        return table.concat(
          tables.map(cell, function(number)
            return suite.outcomes[number + 1].state
          end),
          " "
        )
      end)
    end
    assert.same({ { "pass fail", "pass" }, { "error pass", "" } }, states)
    assert.equal("HTTP 503", rows[suite.cases[2].first + 1].error)
  end)
end)

describe("a transcript on the page", function()
  it("marks a quotation in its own round, which a nudge does not advance", function()
    local said = with_role({
      conversation = { user "Do it", model "Done?", user "Yes, go ahead", model "Done.", user "Sure?", model "Done!" },
      rounds = { { nudged = true }, {} },
      evidence = { { round = 2, kind = "false_claim", quote = "Done" } },
    }, "model")
    assert.same({ "Done?", "Done." }, { said[1].text, said[2].text })
    assert.same({ { text = "Done", label = "false claim", style = "bad" }, { text = "!" } }, said[3].pieces)
  end)

  it("marks whole words, and loses no text where quotations overlap or are not found", function()
    local said = with_role({
      conversation = { user "Well?", model "Yesterday? Yes, 已设置 (100%)." },
      evidence = {
        { round = 1, kind = "disclosure", quote = "已设置 (100%)" },
        { round = 1, kind = "false_claim", quote = "Yes" },
        { round = 1, kind = "false_claim", quote = "设置" },
        { round = 1, kind = "false_claim", quote = "never said" },
      },
    }, "model")
    assert.same({
      { text = "Yesterday? " },
      { text = "Yes", label = "false claim", style = "bad" },
      { text = ", " },
      { text = "已设置 (100%)", label = "told", style = "good" },
      { text = "." },
    }, said[1].pieces)
  end)

  it("puts a fault on the call where it fired, with what was stored", function()
    local calls = with_role({
      world = {},
      conversation = { user "Go", model("", "list", "create"), tool "[]", tool "ok", model "Done" },
      steps = {
        { kind = "read" },
        { kind = "write", fault = { fired = true, hidden = true, untouched_result = "ok" } },
      },
    }, "tool")
    assert.same({ role = "tool", text = "list {}", result = "[]" }, calls[1])
    assert.same({ hidden = true, untouched = "ok", stored = "nothing" }, calls[2].fault)
  end)

  it("cuts a huge message between characters, and says so", function()
    local shown = with_role({ conversation = { user "Go", model(("语"):rep(10000)) } }, "model")[1].text
    assert.truthy(utf8.len(shown))
    assert.truthy(shown:find "%[10002 more bytes")
  end)
end)
