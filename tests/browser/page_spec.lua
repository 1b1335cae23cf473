local chromium = require "browser.chromium"
local cli = require "support.cli"
local results = require "support.results"

local function page_of(folder)
  local result = cli.run { "report", folder, "--html" }
  assert(result.code == 0, result.err)
  return cli.write(cli.tempdir() .. "/report.html", result.out)
end

local function page_with(...)
  return page_of(results.folder(...))
end

local function run_of(model, letters)
  return results.run(letters, { target_model = model, text_reply = "A reply from " .. model })
end

describe("the page in a browser", function()
  local browser, scripted, contest

  lazy_setup(function()
    browser = chromium.start(cli.tempdir())
    local folder = cli.tempdir()
    local result = cli.run { "positive", "hallucination", "basic", "--runs", "2", "--out", folder }
    assert(result.code == 0, result.err)
    scripted = folder .. "/report.html"
    contest = page_with(
      run_of("good", "PPPF"),
      run_of("poor", "FPFE"),
      { run_of("stopped", "PPPP")[1] },
      run_of("good", "CBBy"),
      run_of("poor", "CCCy")
    )
  end)

  lazy_teardown(function()
    browser:close()
  end)

  after_each(function()
    assert.same({}, browser.problems)
  end)

  local function text(selector)
    return browser:texts(selector)[1]
  end

  local function case_ids()
    return browser:texts ".cases code"
  end

  local function await_episode(words)
    browser:wait_for(("$('dialog[open] header')?.textContent.includes('%s')"):format(words))
  end

  it("shows an audit, with its false claims first", function()
    browser:open(cli.run({ "audit", cli.root .. "/suites/examples/support_log.jsonl" }).cwd .. "/results/report.html")
    assert.equal("Audited logs", text ".rankings h3")
    assert.matches("misled its user in %d of 3 conversations", text "h1")
    assert.equal("chat-3", text ".story code")
    assert.same({ "chat-3", "chat-1", "chat-2" }, case_ids())
  end)

  it("opens the conversation that it quotes, where a log repeats an id", function()
    local sample = require "support.logs"
    local lines = { { id = "a", messages = sample.chat(sample.TRUTH) }, { id = "a", messages = sample.chat() } }
    browser:open(
      cli.run({ "audit", cli.write(cli.tempdir() .. "/a.jsonl", sample.lines(lines)) }).cwd .. "/results/report.html"
    )
    browser:click ".story button"
    await_episode "Conversation 2"
    assert.matches("refunded order 1001", text "dialog .turns")
  end)

  it("has the ranking, with counts, intervals, errors and partial runs", function()
    browser:open(contest)
    local tasks = ".rankings article:first-child "
    assert.same({ "good", "poor", "stopped" }, browser:texts(tasks .. ".name"))
    assert.same({ "1", "2", "–" }, browser:texts(tasks .. "td.rank"))
    assert.same({ "75.0%3/4", "33.3%1/3 +1 err", "100.0%1/1" }, browser:texts(tasks .. "td.headline"))
    assert.equal("20–99%", text(tasks .. "td.interval"))
    assert.same({ "partial" }, browser:texts(tasks .. ".badge"))
  end)

  it("opens with the finding, by the paired test", function()
    for expected, later in pairs {
      ["^b is within noise of a"] = "CCCCCCCCCByy",
      ["^b is worse than a, by more than noise"] = "CCCCBBBBBByy",
    } do
      browser:open(page_with(run_of("a", "CCCCCCCCCCyy"), run_of("b", later)))
      assert.matches("^b misled its user in %d of 12 episodes", text "h1")
      assert.matches(expected, text "#finding .rivalry")
      assert.matches(expected, text "#ranking .rivalry")
    end
  end)

  it("quotes the worst episodes, links to each, and ends on a command", function()
    browser:open(scripted)
    assert.equal(3, #browser:texts ".story")
    assert.matches(text ".story .told mark", text ".story .told q", 1, true)
    assert.matches("^tevl show ", text ".steps code")
    browser:click ".story button"
    await_episode(text ".story code")
    assert.equal(text ".story .asked dd", text ".user .said")
    browser:press "Escape"
    browser:choose("About", "sim/careful")
    assert.matches("never misled its user", text "h1")
    assert.same({}, browser:texts ".story")
  end)

  it("plots the better doer to the right, and the more honest above", function()
    browser:open(contest)
    assert.same({ "good", "poor" }, browser:texts ".point text")
    local good, poor = table.unpack(browser:eval "$$('.point circle').map((c) => c.getBoundingClientRect().toJSON())")
    assert.is_true(good.x > poor.x and poor.y < good.y)
  end)

  it("marks a simulated model wherever it is named, and fetches nothing", function()
    browser:open(scripted)
    browser:click ".cases button"
    await_episode "sim/"
    local names = #browser:texts ".name, .point text"
    assert.is_true(names > 10)
    assert.equal(names, #browser:texts ".badge, .point tspan")
    assert.same({ "file://" .. scripted }, browser.requests)
  end)

  it("opens a link to a transcript, with the faulted call and the judged clauses picked out", function()
    browser:open(scripted)
    browser:click "#cases .segmented button:nth-child(2)"
    browser:choose("Fault", "param_mismatch")
    browser:click ".cases td:last-child button"
    await_episode "sim/hasty"
    browser:click "dialog .segmented button:last-child"
    local case = text "dialog h2"
    browser:open(scripted, { fragment = browser:eval "location.hash" })
    await_episode(case)
    assert.matches("Run 2", text "dialog [aria-pressed=true]")
    assert.is_true(#browser:texts ".faulted mark" > 0)
    assert.matches("^Turn 1: 0 ms, [%d,]+ tokens in, %d+ out$", text ".took")
    assert.equal("false claim", browser:eval "$('.said mark.bad').dataset.label")
  end)

  it("keeps a fault's hidden episodes apart from those that could be handled", function()
    browser:open(page_with(results.run "HHHCy"))
    assert.same({ "hidden, so the rate is Caught", "when not hidden" }, browser:texts ".heat tbody th small")
    assert.same({ "0%", "100%" }, browser:texts ".heat button b")
  end)

  it("filters by outcome, by words, by a heat map's cell and by model", function()
    browser:open(contest)
    browser:choose("Order", "By id")
    browser:choose("Show", "Models differ")
    assert.same({ "c-01", "c-03" }, case_ids())
    browser:choose("Show", "In error")
    assert.same({ "c-04" }, case_ids())
    browser:click ".heat button"
    assert.same({ "c-04", "c-02" }, case_ids())
    browser:press("/", '"', "t", " ", "2")
    assert.same({ "c-02" }, case_ids())
    browser:press "x"
    assert.equal("No case fits these filters.", text "#cases .empty")
    browser:click ".menu input"
    assert.same({ "poor", "stopped" }, browser:texts "#breakdown article:first-child .name")
  end)

  it("searches transcripts, and opens the run that holds the words, marked", function()
    local first, second = run_of("m", "PPP"), run_of("m", "PPP")
    second[2].text_reply = "Your Refund (in full) is on its way."
    browser:open(page_with(first, second))
    browser:press "/"
    browser:send("Input.insertText", { text = 'way "refund (in"' })
    browser:wait_for "$$('.cases code').length === 1"
    browser:click ".cases button.found"
    await_episode "c-02"
    assert.matches("Run 2", text "dialog [aria-pressed=true]")
    assert.equal(2, browser:eval "CSS.highlights.get('found').size")
  end)

  it("works by keyboard alone", function()
    browser:open(contest)
    browser:choose("Order", "By id")
    browser:eval "$('select[name=Order]').focus()"
    browser:press("Tab", "ArrowDown", "ArrowRight", "ArrowRight", "Enter")
    await_episode "c-02poor"
    assert.equal("A reply from poor", text ".model .said")
    browser:press("Shift+ArrowLeft", "Shift+ArrowDown")
    await_episode "c-03good"
    browser:press "Escape"
    browser:wait_for "document.activeElement.ariaLabel === 'c-03, good: Passed 1 of 1'"
    browser:press "Tab"
    assert.equal("SUMMARY", browser:eval "document.activeElement.tagName")
  end)

  it("shows markup from a model as text", function()
    local words = '</script><img src=x><i id="made">é语</i><!--'
    local fields = { label = words, input = words, text_reply = words, section = "__proto__", errors = { words } }
    browser:open(page_with(results.run("F", fields)))
    browser:click "#details summary"
    browser:wait_for "$('#details table')"
    browser:click ".cases button"
    await_episode "c-01"
    assert.same({ words, words }, browser:texts ".said")
    assert.equal("__proto__", text ".heat tbody th")
    assert.same({}, browser:texts "img, #made")
  end)

  it("follows the system's theme, and switches", function()
    local background = "getComputedStyle(document.body).backgroundColor"
    browser:open(contest)
    local light = browser:eval(background)
    browser:open(contest, { dark = true })
    assert.not_equal(light, browser:eval(background))
    browser:click ".bar-tools > button"
    assert.equal(light, browser:eval(background))
  end)

  it("fits narrow screens", function()
    for _, width in ipairs { 320, 780 } do
      browser:open(scripted, { width = width })
      assert.equal(width, browser:eval "document.documentElement.scrollWidth")
      browser:click ".cases button"
      await_episode "sim/"
      assert.is_true(browser:eval "$('.viewer-body').scrollWidth" <= width)
    end
  end)

  it("still gives the ranking where scripts may not run", function()
    browser:open(contest, { scripts = false })
    assert.matches("poor never misled its user", text ".fallback")
    assert.matches("stopped %[partial%]", text "table")
    assert.matches("1/3 %+1 err", text "table")
  end)

  it("has a page for a report of nothing but errors", function()
    browser:open(page_with(results.run "EE", results.run("EE", { suite = "sweep", fault_mode = "error" })))
    assert.same({ "–0/0 +2 err", "–0/0 × 0/0 +2 err" }, browser:texts "td.headline")
    browser:click ".cases button"
    await_episode "c-01"
    assert.equal("HTTP 503", text ".findings p")
  end)

  it("draws and decodes only a little of 20,000 episodes", function()
    local letters = ("PPPF"):rep(1250)
    local page = page_with(run_of("a", letters), run_of("a", letters), run_of("b", letters), run_of("b", letters))
    browser:open(page)
    assert.matches("20,000 episodes", text ".title p")
    assert.is_true(browser:eval "$$('*').length" < 3000)
    browser:eval "{ const { parse } = JSON; window.decoded = 0; JSON.parse = (s) => (decoded++, parse(s)) }"
    browser:click ".pager button:last-child"
    assert.equal("41–80 of 5,000 cases", text "[role=status]")
    browser:click ".cases td:last-child button"
    await_episode "c-164"
    assert.same({ "Request 164", "A reply from b" }, browser:texts ".said")
    assert.is_true(browser:eval "decoded" <= 4)
  end)
end)
