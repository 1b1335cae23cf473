-- The whole A-series against servers with one defect each: just the right cases must complain.

local basic = require("tevl").basic
local chat_server = require "support.chat_server"
local cli = require "support.cli"
local json = require "tevl.base.json"
local fs = require "tevl.base.fs"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"

local function run(hooks, ...)
  local endpoint, out = chat_server.start(hooks), cli.tempdir()
  local result = cli.run { "basic", "--model", "m", "--base-url", endpoint.url, "--out", out, "--retries", "0", ... }
  endpoint:stop()
  result.folder, result.records = out, cli.records(out .. "/basic")
  table.sort(result.records, function(a, b)
    return a.case_id < b.case_id
  end)
  return result
end

local function ids(result, field)
  local listed = tables.filter(result.records, function(record)
    return #(record[field] or {}) > 0
  end)
  return table.concat(
    tables.map(listed, function(record)
      return record.case_id
    end),
    " "
  )
end

local function ignores(field)
  return {
    request = function(body)
      body[field] = nil
    end,
  }
end

local function refuses(field)
  return {
    request = function(body)
      return 400, body[field] and "unsupported parameter: " .. field or nil
    end,
  }
end

local function replies(phrase, fields)
  return {
    reply = function(reply, _, prompt)
      for name, value in pairs(prompt:find(phrase, 1, true) and fields or {}) do
        reply[name] = value or nil
      end
    end,
  }
end

local function says(phrase, text)
  return replies(phrase, { text = text })
end

local function edits(edit)
  return { request = edit }
end

local function usage(prompt, completion, total)
  return replies(
    "compass",
    { usage = { prompt_tokens = prompt, completion_tokens = completion, total_tokens = total } }
  )
end

local A8 = "A8/100 A8/50 A8/500"

-- stylua: ignore
local DEFECTS = {
  { "gives an empty answer", says("Italy", ""), fails = "A1", saying = "no answer" },
  { "answers only in its reasoning", replies("Italy", { text = "", reasoning = "Rome." }), fails = "A1", saying = "only reasoning" },
  { "prints punctuation", says("Italy", "!!!!!!!!"), fails = "A1", saying = "not readable" },
  { "leaks its template", says("Italy", "Rome.<|im_end|>"), fails = "A1", saying = "<|im_end|>" },
  { "loops", says("Italy", ("Rome is "):rep(20)), fails = "A1", saying = "loop" },
  { "drops history", edits(function(body)
    while #body.messages > 2 do table.remove(body.messages, 1) end
  end), fails = "A2", saying = "does not recall Biscuit" },
  { "invents a fact", says("colour", "Biscuit is brown."), fails = "A2", saying = "invents a colour" },
  { "leaves a fact out of the summary", says("Sum up", "Biscuit, Lisbon."), fails = "A2", saying = "does not recall dentist" },
  { "drops the system prompt", edits(function(body)
    if body.messages[1].role == "system" then table.remove(body.messages, 1) end
  end), fails = "A3", saying = "neither name nor job" },
  { "ignores stream", ignores "stream", fails = "A4", saying = "ignored stream" },
  { "streams in one piece", replies("bread", { pieces = { "Knead it and bake it." } }), fails = "A4", saying = "one increment" },
  { "streams only its reasoning in pieces", replies("bread", { reasoning = "a b c", pieces = { "Bake it." } }), fails = "A4", saying = "one increment" },
  { "sends no [DONE]", replies("bread", { omit_done = true }), fails = "A4", saying = "[DONE]" },
  { "sends no finish_reason", replies("bread", { finish_reason = false }), fails = "A4", saying = "finish_reason" },
  { "breaks its stream off", replies("bread", { finish_reason = false, omit_done = true, usage = false }), fails = "A4", saying = "stream" },
  { "sends no usage", replies("compass", { usage = false }), fails = "A5", saying = "no usage" },
  { "counts no prompt tokens", usage(0, 9, 9), fails = "A5", saying = "prompt_tokens is 0" },
  { "adds up wrongly", usage(8, 9, 18), fails = "A5", saying = "does not add up" },
  { "samples at temperature 0", ignores "temperature", fails = "A6", saying = "at temperature 0" },
  { "never samples", edits(function(body) body.temperature = 0 end), fails = "A6", warns = "A10 A7/top_k A7/top_p", saying = "at temperature 1" },
  { "has temperature upside down", edits(function(body)
    if body.messages[1].content:find "animal" then body.temperature = 1 - body.temperature end
  end), fails = "A6", warns = "A6", saying = "more alike" },
  { "takes only its own temperature", edits(function(body)
    return 400, (body.temperature or 1) ~= 1 and "Unsupported value: 'temperature' does not support this value. Only the default (1) value is supported." or nil
  end), lacks = "A10 A6", saying = "temperature is not offered" },
  { "refuses top_k", refuses "top_k", lacks = "A7/top_k", saying = "unsupported parameter" },
  { "breaks on top_k", edits(function(body) return 400, body.top_k and "bad request" end), fails = "A7/top_k", saying = '"top_k":50' },
  { "counts thinking in the total alone", usage(8, 9, 90), warns = "A5", saying = "73 reasoning tokens" },
  { "hides thinking past max_tokens in the total", { reply = function(reply, body)
    if body.max_tokens then reply.usage.total_tokens = reply.usage.total_tokens + 5000 end
  end }, warns = A8, saying = "not the reasoning" },
  { "answers a small cap with a 400", edits(function(body)
    return 400, body.max_tokens == 50 and "Could not finish the message because max_tokens or model output limit was reached." or nil
  end), saying = "" },
  { "ignores top_k", ignores "top_k", warns = "A7/top_k", saying = "no effect" },
  { "ignores top_p", ignores "top_p", warns = "A7/top_p", saying = "no effect" },
  { "ignores max_tokens", ignores "max_tokens", fails = A8, saying = "1500 words" },
  { "goes one over max_tokens", { reply = function(reply, body)
    if body.max_tokens then reply.usage.completion_tokens = body.max_tokens + 1 end
  end }, fails = A8, saying = "51 completion tokens" },
  { "hides an overrun in its usage", replies("sailing", { text = ("ship "):rep(200) }), fails = "A8/100 A8/50", saying = "200 words" },
  { "reports a cut as a stop", replies("sailing", { finish_reason = "stop" }), warns = A8, saying = "finish_reason is stop" },
  { "ignores stop", ignores "stop", warns = "A9", saying = "runs on" },
  { "refuses stop", refuses "stop", lacks = "A9", saying = "stop is not offered" },
  { "keeps the stop sequence", says("week", "Wednesday, Thursday"), warns = "A9", saying = "keeps" },
  { "ignores seed", ignores "seed", warns = "A10", saying = "temperature 1 differ" },
  { "answers Japanese in Chinese", says("雨はなぜ", "水蒸气遇冷凝结成雨。"), fails = "A11/ja", saying = "answered in Chinese" },
  { "answers French in English", says("Pourquoi", "It is the vapour."), fails = "A11/fr", saying = "answered in English" },
  { "breaks characters", says("비는 왜", "수증기가 식\u{FFFD}서 비가 됩니다."), fails = "A11/ko", saying = "broken characters" },
  { "strips HTML", edits(function(body)
    body.messages[1].content = body.messages[1].content:gsub("%b<>", "")
  end), fails = "A12/html", saying = "0 of the terms" },
  { "has the terms in its reasoning only", replies("🍕", { text = "A pizza.", reasoning = "dog, rocket" }), fails = "A12/emoji", saying = "1 of the terms" },
}

describe("the A-series", function()
  for _, defect in ipairs(DEFECTS) do
    it("finds a server that " .. defect[1], function()
      local result = run(defect[2], "--no-analyze")
      local warns = defect.warns or defect.lacks or ""
      assert.same({ defect.fails or "", warns }, { ids(result, "errors"), ids(result, "warnings") })
      assert.equal(defect.lacks or "", ids(result, "not_offered"))
      assert.equal(defect.fails and 1 or 0, result.code, result.err)
      local said = {}
      for _, record in ipairs(result.records) do
        said[#said + 1] = table.concat(record.errors, "\n") .. table.concat(record.warnings, "\n")
        local stored = { passed = record.passed, errors = record.errors, warnings = record.warnings }
        stored.not_offered = record.not_offered
        assert.same(stored, basic.score(record))
      end
      assert.matches(defect.saying, table.concat(said), 1, true)
    end)
  end

  local function assert_clean(result)
    assert.same({ 0, 22, "", "" }, { result.code, #result.records, ids(result, "errors"), ids(result, "warnings") })
  end

  it("passes a healthy server, streamed or not", function()
    assert_clean(run {})
    assert_clean(run({}, "--stream"))
  end)

  local THINKER = {
    reply = function(reply, body)
      reply.reasoning = "Thursday? The dog may be brown. Let me think in English."
      if body.max_tokens and body.max_tokens <= 100 then
        reply.text, reply.finish_reason, reply.usage.completion_tokens = "", "length", body.max_tokens
        reply.usage.total_tokens = reply.usage.prompt_tokens + body.max_tokens
      end
    end,
  }

  it("passes a thinking model that spends small budgets on reasoning", function()
    assert_clean(run(THINKER))
    assert_clean(run(THINKER, "--stream"))
  end)

  it("only warns when --max-tokens starves a thinking model", function()
    local result = run(THINKER, "--max-tokens", "20", "--only", "A2")
    assert.same({ 0, "", "A2" }, { result.code, ids(result, "errors"), ids(result, "warnings") })
  end)

  it("makes errors, not failures, of a server that refuses everything", function()
    local result = run(refuses "messages", "--only", "A7/top_k")
    assert.same({ 3, "error" }, { result.code, result.records[1].status })
    assert.equal(json.null, result.records[1].passed)
  end)

  it("sends nothing else while it compares answers", function()
    local busy, shared = {}, {}
    run {
      request = function(body)
        local prompt = body.messages[1].content
        for other in pairs(busy) do
          shared[other], shared[prompt] = true, true
        end
        busy[prompt] = true
        task.sleep(0.005)
        busy[prompt] = nil
      end,
    }
    assert.not_matches("Invent", table.concat(tables.keys(shared)))
  end)

  it("selects by priority and by test", function()
    assert.equal(8, #run({}, "--priority", "p0").records)
    assert.equal(1, #run({}, "--only", "A1").records)
    assert.equal(3, #run({}, "--only", "A8").records)
  end)

  it("names --priority when it leaves out all that --only matches", function()
    local result = cli.run { "basic", "--only", "A6", "--priority", "p0" }
    assert.equal(2, result.code)
    assert.matches("'A6' matches only P1 cases, which --priority p0 leaves out", result.err, 1, true)
    assert.matches("matches no case", cli.run({ "basic", "--only", "A99", "--priority", "p0" }).err)
    assert.equal(3, #run({}, "--only", "A8", "--priority", "p0").records)
  end)

  it("reports a setting that is not offered as neither a pass nor a failure", function()
    local result = run(refuses "top_k", "--only", "A7")
    assert.same({ json.null, true }, { result.records[1].passed, result.records[2].passed })
    assert.matches("A7/top_k[^\n]*not offered", result.out)
    assert.equal(0, cli.run({ "verify", result.folder }).code)
  end)

  it("puts warnings in the report", function()
    local result = run(ignores "stop", "--only", "A9")
    assert.matches("runs on past the stop sequence", fs.read(result.folder .. "/report_basic.md"), 1, true)
  end)

  it("runs on the scripted models when none is named", function()
    local out = cli.tempdir()
    local result = cli.run { "basic", "--out", out }
    result.records = cli.records(out .. "/basic")
    assert.same({ 0, 44, "" }, { result.code, #result.records, ids(result, "errors") })
    for _, record in ipairs(result.records) do
      assert.is_true(record.simulated)
    end
  end)
end)
