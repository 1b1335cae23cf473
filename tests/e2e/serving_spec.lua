-- The whole S-series, in each dialect, against servers with one defect each: just the right cases must complain.

local cli = require "support.cli"
local defects = require "support.serving_defects"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local serving = require("tevl").serving
local tables = require "tevl.base.tables"
local text = require "tevl.base.text"
local tool_server = require "support.tool_server"

local ALL = "chat anthropic responses"
local CASES = 47

local function sorted(ids)
  return table.concat(tables.keys(text.word_set(ids or "")), " ")
end

-- Each dialect is a model of its own name, so that one command runs them all.
local function run(hooks, apis, ...)
  local endpoint <close> = tool_server.start(hooks)
  endpoint.requests = nil
  local cwd, models = cli.tempdir(), {}
  for api in apis:gmatch "%a+" do
    models[api] = { base_url = endpoint.url, api = api, price = { input = 1, output = 1 } }
  end
  cli.write(cwd .. "/tevl.yaml", json.encode { models = models })
  local result = cli.run({ "serving", "--models", apis:gsub(" ", ","), "--retries", "0", ... }, { cwd = cwd })
  result.records = cli.records(cwd .. "/results/serving")
  return result
end

local function outcome(result, api)
  local found = { fails = "", warns = "", lacks = "", said = "", cases = 0 }
  for _, record in ipairs(result.records) do
    if record.api == api then
      assert.equal("ok", record.status, record.error)
      local list = record.not_offered and "lacks" or record.errors[1] and "fails" or record.warnings[1] and "warns"
      if list then
        found[list] = sorted(found[list] .. " " .. record.case_id)
      end
      found.said = found.said .. table.concat(record.errors, "\n") .. table.concat(record.warnings, "\n")
      found.cases = found.cases + 1
    end
  end
  return found
end

local function assert_outcome(result, api, defect)
  local found = outcome(result, api)
  local lacks = (defect.lacks or "") .. (api == "anthropic" and " S15" or "")
  assert.same(
    { api, CASES, sorted(defect.fails), sorted(defect.warns), sorted(lacks) },
    { api, found.cases, found.fails, found.warns, found.lacks },
    found.said:sub(1, 400)
  )
  assert.matches(defect.saying or "", found.said, 1, true)
end

describe("the S-series", function()
  it("passes a sound server, streamed or not, and within a budget", function()
    for _, options in ipairs { {}, { "--stream", "--strict" }, { "--budget", "5" } } do
      local result = run({}, ALL, "--no-analyze", table.unpack(options))
      assert.equal(0, result.code, result.err)
      for api in ALL:gmatch "%a+" do
        assert_outcome(result, api, {})
      end
    end
  end)

  for _, defect in ipairs(defects) do
    it("judges a server that " .. defect[1], function()
      local result = run(defect[2], defect.apis or ALL, "--no-analyze")
      for api in (defect.apis or ALL):gmatch "%a+" do
        assert_outcome(result, api, defect)
      end
      assert.equal(defect.fails and 1 or 0, result.code, result.err)
      for _, record in ipairs(result.records) do
        if record.errors[1] then
          local cause = (defect.causes or {})[record.case_id] or defect.cause or "server"
          assert.matches("^likely the " .. cause .. ": ", record.errors[1])
          assert.same({ cause, record.errors }, { record.cause, serving.score(record).errors })
        end
      end
    end)
  end

  it("has a defect for each case that spares most others", function()
    local failing = {}
    for _, defect in ipairs(defects) do
      local ids = text.word_set(defect.fails or "")
      tables.assign(failing, #tables.keys(ids) <= 5 and ids or {})
    end
    assert.equal(CASES, #tables.keys(failing))
  end)

  it("makes errors, not failures, of a server that is down or busy", function()
    for status, needs_tools in pairs { [500] = false, [503] = true, [429] = true } do
      local function refuse(asked)
        return status, (not needs_tools or next(asked.tools)) and "no"
      end
      local result = run({ request = refuse }, "chat", "--only", "S2")
      assert.same({ 3, "error", json.null }, { result.code, result.records[1].status, result.records[1].passed })
    end
  end)

  it("only warns when --max-tokens starves a thinking model", function()
    local function starve(turn)
      turn.text, turn.calls, turn.finish = nil, {}, "length"
    end
    local result = run({ turn = starve }, "chat")
    assert.matches("reasoning used up the token cap", outcome(result, "chat").said)
    assert.same({ 0, "" }, { result.code, outcome(result, "chat").fails })
  end)

  it("is reported, shown, verified and scored again", function()
    local function ignore_choice(asked)
      asked.choice = nil
    end
    local result = run({ request = ignore_choice }, "chat", "--only", "S4,S8,S20/42k")
    local function tevl(...)
      local ran = cli.run({ ... }, { cwd = result.cwd })
      assert.equal(0, ran.code, ran.err)
      return ran.out
    end
    assert.matches("2 of 3 checks.*FAIL +S4.*likely the server", result.out)
    assert.matches("likely the server", fs.read(result.cwd .. "/results/report_serving.md"))
    assert.is_nil(fs.kind(result.cwd .. "/results/report_basic.md"))
    assert.matches('call +get_weather {"city":"Oslo"}.*result.*31%.4', tevl("show", "results", "--only", "S8"))
    assert.matches("characters left out", tevl("show", "results", "--only", "S20/42k"))
    assert.equal("serving", json.decode(tevl("report", "results", "--json")).serving[1].suite)
    tevl("verify", "results")
    tevl("rescore", "results")
  end)

  it("names damaged exchanges, and never scores them", function()
    local record = run({}, "chat", "--only", "S8").records[1]
    table.remove(record.exchanges)
    assert.same({ nil, "its `exchanges` are missing or damaged" }, { serving.score(record) })
    record.exchanges[1].calls = nil
    assert.same({ nil, "its `exchanges` are missing or damaged" }, { serving.score(record) })
  end)

  it("selects by priority, which a case may have of its own", function()
    assert.equal(2, #run({}, "chat", "--only", "S20", "--priority", "p0").records)
  end)

  it("needs a server", function()
    for _, args in ipairs { { "serving" }, { "serving", "--model", "sim/careful" } } do
      local result = cli.run(args)
      assert.equal(2, result.code)
      assert.matches("^tevl: serving tests a server", result.err)
    end
    assert.matches("^No model is named", cli.run({ "basic", "--only", "A1" }).err)
  end)
end)
