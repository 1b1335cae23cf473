local json = require "tevl.base.json"
local line = require "support.line"
local tables = require "tevl.base.tables"

local STREAM = { stream = true }

local function entry(index, id, name, arguments)
  return { index = index, id = id, ["function"] = { name = name, arguments = arguments } }
end

-- Streams each entry in a chunk of its own.
local function streamed(...)
  return line.deltas(tables.map({ ... }, function(one)
    return json.encode { tool_calls = one[1] and one or { one } }
  end))
end

local ONE, TWO, null = '{"n":1}', '{"n":2}', json.null
local BOTH = { 'a add {"n":1}', 'b add {"n":2}' }

describe("streamed calls", function()
  for _, case in ipairs {
    {
      "delta-index-missing",
      streamed({ entry(nil, "a", "add", ONE), entry(nil, "b", "add", TWO) }),
      BOTH,
      { "delta-index-missing" },
    },
    {
      "delta-index-missing, continued by id or as the newest",
      streamed(
        entry(nil, "a", "add", '{"n"'),
        entry(nil, "b", "add", '{"n"'),
        entry(nil, nil, nil, ":2}"),
        entry(nil, "a", nil, ":1}")
      ),
      BOTH,
      { "delta-index-missing" },
    },
    {
      "delta-index-missing, with no ids either",
      streamed(entry(nil, "", "add", ONE), entry(nil, "", "add", TWO), entry(nil, "", "now", "{}")),
      { 'c00001001 add {"n":1}', 'c00001002 add {"n":2}', "c00001003 now {}" },
      { "delta-index-missing", "call-id-missing" },
    },
    {
      "delta-index-always-zero",
      streamed(entry(0, "a", "add", ONE), entry(0, "b", "add", TWO)),
      BOTH,
      { "delta-index-reused" },
    },
    {
      "delta-index-always-zero, the same call twice",
      streamed(entry(0, "a", "add", ONE), entry(0, "b", "add", ONE)),
      { BOTH[1], 'b add {"n":1}' },
      { "delta-index-reused" },
    },
    {
      "delta-identity-repeated",
      streamed(entry(0, "a", "add", '{"n"'), entry(0, "a", "add", ":1}")),
      { BOTH[1] },
      { "delta-identity-repeated" },
    },
    {
      "delta-identity-repeated, with an id that changes",
      streamed(entry(0, "a", "add", "{"), entry(0, "y", nil, '"n"'), entry(0, "z", "add", ":1}")),
      { BOTH[1] },
      { "delta-identity-repeated" },
    },
    { "a name in pieces", streamed(entry(0, "a", "a"), entry(0, nil, "dd"), entry(0, nil, nil, ONE)), { BOTH[1] }, {} },
    {
      "an index that counts pieces",
      streamed(entry(0, "a", "add", '{"n"'), entry(1, nil, nil, ":1}")),
      { BOTH[1] },
      { "delta-index-drift" },
    },
    {
      "delta-empty-or-null",
      streamed(entry(0, "a", "add", null), entry(0, "", null, '{"n":'), entry(0, null, "", "1}"), entry(1, "", "", "")),
      { BOTH[1] },
      {},
    },
    {
      "delta-whole-or-interleaved",
      streamed(
        { entry(7, "b", "add"), entry(7, nil, nil, '{"n"') },
        entry(3, "a", "add", '{"n"'),
        entry(7, nil, nil, ":2}"),
        entry(3, nil, nil, ":1}")
      ),
      BOTH,
      {},
    },
    { "args-object", streamed(entry(0, "a", "add", { n = 1 })), { BOTH[1] }, { "args-object" } },
    { "args-empty", streamed(entry(0, "a", "now")), { "a now {}" }, { "args-empty" } },
    {
      "args-concatenated, cumulative",
      streamed(entry(0, "a", "add", '{"n"'), entry(0, nil, nil, '{"n":1'), entry(0, nil, nil, ONE)),
      { BOTH[1] },
      { "args-concatenated" },
    },
    {
      "args-concatenated, sent again",
      streamed(entry(0, "a", "add", '{"n"'), entry(0, nil, nil, ":1}"), entry(0, nil, nil, ONE)),
      { BOTH[1] },
      { "args-concatenated" },
    },
    {
      "pieces that only look cumulative",
      streamed(entry(0, "a", "add", '{"n":'), entry(0, nil, nil, '{"n":1}}')),
      { 'a add {"n":{"n":1}}' },
      {},
    },
  } do
    it(case[1], function()
      local reply = assert(line.once(case[2], STREAM))
      assert.same({ case[3], case[4] }, { line.calls(reply), reply.repairs })
    end)
  end

  it("delta-empty-or-null: nulls anywhere are absent", function()
    local nulls =
      '{"choices":[{"delta":{"role":null,"content":"Hi.","tool_calls":null,"refusal":null,"function_call":null}}],"usage":null,"error":null}'
    local usage = '{"choices":null,"usage":{"prompt_tokens":1,"completion_tokens":2,"completion_tokens_details":null}}'
    local reply = assert(line.once(line.events { nulls, line.chunk("null", "stop"), usage, "[DONE]" }, STREAM))
    assert.same({ "Hi.", {}, { prompt_tokens = 1, completion_tokens = 2 } }, { reply.text, reply.repairs, reply.usage })
  end)
end)

describe("arguments", function()
  for _, case in ipairs {
    { "args-object", ONE, ONE },
    { "args-empty", '""', "{}" },
    { "args-empty", '" \\n"', "{}" },
    { "args-empty", "null", "{}" },
    { "args-empty", '"null"', "{}" },
    { "args-double-encoded", json.encode(json.encode(ONE)), ONE },
    { "args-concatenated", json.encode('{"n":"}\\""} {"n":"}\\""}'), '{"n":"}\\""}' },
    { "args-concatenated", json.encode("{}" .. ONE), ONE },
  } do
    it(("%s: %s is mended, and echoed as a string encoded once"):format(case[1], case[2]), function()
      local reply, echoed = line.echo(line.call(case[2]))
      assert.same({ { "a add " .. case[3] }, { case[1] } }, { line.calls(reply), reply.repairs })
      assert.equal(case[3], echoed.tool_calls[1]["function"].arguments)
    end)
  end

  it("that are sound go back byte for byte", function()
    local _, echoed = line.echo(line.call(json.encode('{ "z": 1.50, "n": 1 }')))
    assert.equal('{ "z": 1.50, "n": 1 }', echoed.tool_calls[1]["function"].arguments)
  end)

  for _, broken in ipairs { '{"n":"ab', ONE .. TWO, ONE .. " and", "{'n':1}", "[1]", "1", '"text"', '{"n":NaN}' } do
    it(
      ("args-poison-history: %s is the model's failure, kept in the transcript and out of the history"):format(broken),
      function()
        local reply, echoed = line.echo(line.call(json.encode(broken)))
        assert.same({ { "a add error" }, {}, broken }, { line.calls(reply), reply.repairs, reply.tool_calls[1].raw })
        assert.equal(broken, reply.message.tool_calls[1]["function"].arguments)
        assert.equal("{}", echoed.tool_calls[1]["function"].arguments)
      end
    )
  end
end)

describe("calls", function()
  local function message(...)
    return line.message(json.encode { tool_calls = { ... } })
  end

  it("call-id-missing: an id is invented, the same on both sides and new in each turn", function()
    local open <close> = line.open { message(entry(nil, "", "add", ONE)) }
    local first = assert(open:ask())
    local second = assert(open:continue(first))
    local sent = open:sent().messages
    assert.matches("^%w%w%w%w%w%w%w%w%w$", sent[2].tool_calls[1].id)
    assert.same({ sent[2].tool_calls[1].id, { "call-id-missing" } }, { sent[3].tool_call_id, first.repairs })
    assert.not_equal(first.tool_calls[1].id, second.tool_calls[1].id)
  end)

  it("call-id-duplicate: a clash in one message is renamed, and one across turns is left", function()
    local open <close> = line.open {
      message(entry(nil, "a", "add", ONE), entry(nil, "a", "add", TWO)),
      message(entry(nil, "a", "add", TWO)),
    }
    local first = assert(open:ask())
    local second = assert(open:continue(first))
    assert.same({ { BOTH[1], 'c00001002 add {"n":2}' }, { "call-id-duplicate" } }, { line.calls(first), first.repairs })
    assert.equal("c00001002", open:sent().messages[2].tool_calls[2].id)
    assert.same({ { 'a add {"n":2}' }, {} }, { line.calls(second), second.repairs })
  end)

  it("tool-result-pairing: a result is always a string with something in it", function()
    local open <close> = line.open { { text = "Done." } }
    open.messages[2] = { role = "tool", tool_call_id = "a", content = "" }
    open.messages[3] = { role = "tool", tool_call_id = "b", content = { status = "ok" } }
    assert(open:ask())
    assert.same(
      { "(no output)", '{"status":"ok"}' },
      { open:sent().messages[2].content, open:sent().messages[3].content }
    )
  end)

  it("have a name cleaned of what the server's parser left, and no more", function()
    local reply = line.once(message(entry(nil, "a", "add<|channel|>commentary", ONE), entry(nil, "b", "Add", TWO)))
    assert.same({ { BOTH[1], 'b Add {"n":2}' }, { "call-name" } }, { line.calls(reply), reply.repairs })
  end)

  it("with no name is not run, and can be sent back", function()
    local reply, echoed = line.echo(message(entry(nil, "a", nil, ONE)))
    assert.equal("the call names no tool", reply.tool_calls[1].error)
    assert.same({ name = "unnamed", arguments = "{}" }, echoed.tool_calls[1]["function"])
  end)

  it("in older and flatter shapes are read, as a repair", function()
    local called = { name = "add", arguments = ONE }
    for _, shape in ipairs {
      { function_call = called },
      { tool_calls = { called } },
      { tool_calls = { ["function"] = called } },
    } do
      local reply = assert(line.once(line.message(json.encode(shape), "tool_calls")))
      assert.same(
        { { 'c00001001 add {"n":1}' }, { "call-shape", "call-id-missing" } },
        { line.calls(reply), reply.repairs }
      )
    end
  end)

  it("finish-stop-with-calls: calls count, and reading goes on past a finish reason", function()
    local first, rest =
      json.encode { tool_calls = { entry(0, "a", "add", '{"n"') } },
      json.encode { tool_calls = { entry(0, nil, nil, ":1}") } }
    local reply = assert(line.once(line.events { line.chunk(first, "stop"), line.chunk(rest, ""), "[DONE]" }, STREAM))
    assert.same({ { BOTH[1] }, { "finish-stop-with-calls" } }, { line.calls(reply), reply.repairs })
  end)

  it("finish-length-mid-args: the cut call is not run or repaired, and those before it are", function()
    for _, cut in ipairs { '{"n":"ab', "", ONE } do
      local reply = assert(line.once {
        calls = { { id = "a", name = "add", args = ONE }, { id = "b", name = "add", args = cut } },
        finish = "length",
      })
      assert.same({ { BOTH[1], "b add error" }, true, {} }, { line.calls(reply), reply.truncated, reply.repairs })
    end
  end)

  it("finish-length-mid-args: a cut that the server relabels shows in the token count", function()
    local function at(tokens, arguments)
      return assert(
        line.once(
          line.call(json.encode(arguments), "tool_calls", ('{"completion_tokens":%d}'):format(tokens)),
          { params = { max_tokens = 50 } }
        )
      )
    end
    for _, arguments in ipairs { '{"n":"ab', "{}", '{"m":1}' } do
      local reply = at(50, arguments)
      assert.same(
        { { "a add error" }, true, { "finish-length-mid-args" } },
        { line.calls(reply), reply.truncated, reply.repairs }
      )
    end
    assert.same({ "a add {}" }, line.calls(at(49, "{}")))
    assert.same({ BOTH[1] }, line.calls(at(50, ONE)))
  end)

  for _, text in ipairs {
    '<tool_call>{"name":"add","arguments":{"n":1}}</tool_call>',
    'Sure.<｜DSML｜function_calls><｜DSML｜invoke name="add">',
    '[TOOL_CALLS]add{"n":1}',
    '```json\n{"name": "add", "parameters": {"n": 1}}\n```',
    "[add(n=1)]",
  } do
    it(("tool-call-as-text: %q is pointed out, and not run or asked for again"):format(text), function()
      local reply, _, requests = line.once { text = text }
      assert.same({ text, {}, { "tool-call-as-text" }, 1 }, { reply.text, reply.tool_calls, reply.repairs, requests })
    end)
  end

  it("tool-call-as-text: is found in reasoning that has no answer after it", function()
    local _, failure = line.once { reasoning = "<tool_call>add" }
    assert.same({ "empty", { "tool-call-as-text" } }, { failure.kind, failure.repairs })
    assert.same({}, line.once({ reasoning = "No <tool_call> needed.", text = "Two." }).repairs)
  end)

  it("tool-call-as-text: talk about tools is none, nor is markup when no tools were offered", function()
    assert.same({}, line.once({ text = 'I used add(n=1) and got {"name":"Ann"}.' }).repairs)
    assert.same({}, line.once({ text = "<tool_call>" }, { tools = {} }).repairs)
  end)

  it("past the limit for one turn are the model's failure", function()
    local calls = {}
    for index = 1, 129 do
      calls[index] = { name = "now" }
    end
    local _, failure, requests = line.once { calls = calls }
    assert.same({ "unusable", 1 }, { failure.kind, requests })
    calls[129] = nil
    assert.equal(128, #line.once({ calls = calls }).tool_calls)
  end)
end)
