local json = require "tevl.base.json"
local line = require "support.line"
local random = require "tevl.base.random"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"
local wire = require "support.wire"

local BUSY = {
  reasoning = "Two things to do.",
  text = "On it — 好的 😀",
  calls = { { id = "a", name = "add", args = { n = 1 } }, { id = "b", name = "now" } },
}

local function meaning(reply)
  return {
    reply.message,
    reply.tool_calls,
    reply.finish_reason,
    reply.truncated,
    reply.repairs,
    reply.usage.total_tokens,
  }
end

local function using(api, options)
  return tables.merge({ model = { api = api } }, options or {})
end

describe("every dialect", function()
  for _, api in ipairs(wire.APIS) do
    for _, stream in ipairs { false, true } do
      local name = api .. (stream and ", streamed" or "")

      it(name .. ": gives the reply that plain chat gives", function()
        for _, turn in ipairs {
          BUSY,
          { text = "Hi." },
          { text = "Ha", finish = "length" },
          { reasoning = "hm", finish = "length" },
        } do
          local reply = assert(line.once(turn, using(api, { stream = stream })))
          assert.same(meaning(line.once(turn)), meaning(reply))
          assert.same({ {}, stream and "both" or nil }, { reply.repairs, reply.stream_end })
        end
      end)

      it(name .. ": sends back the same conversation", function()
        local open <close> = line.open({ BUSY, { text = "Done." } }, using(api, { stream = stream }))
        table.insert(open.messages, 1, { role = "system", content = "Be brief." })
        assert(open:continue(assert(open:continue(assert(open:ask())))))
        local expected, found = tables.copy(open.messages), wire.messages(open.requests[3])
        expected[3].reasoning_content, found[3].reasoning_content = nil, nil
        assert.same(expected, found)
      end)

      it(name .. ": tells empty and filtered replies, and a broken call, from answers", function()
        local options = using(api, { stream = stream })
        assert.equal("empty", select(2, line.once({}, options)).kind)
        assert.equal("filtered", select(2, line.once({ finish = "content_filter" }, options)).kind)
        local open <close> =
          line.open({ { calls = { { id = "a", name = "add", args = '{"n":' } } }, { text = "Oh." } }, options)
        local reply = assert(open:ask())
        assert(open:continue(reply))
        assert.same({ "a add error" }, line.calls(reply))
        assert.equal("{}", wire.messages(open.requests[2])[2].tool_calls[1]["function"].arguments)
      end)
    end

    it(api .. ": a stream that stops after any event before its finish is never a reply", function()
      local events = wire.events(api, BUSY)
      local last = #events - ({ chat = 3, anthropic = 2, responses = 1 })[api]
      local steps = {}
      for count = 1, last do
        steps[count] = line.events(table.move(events, 1, count, 1, {}))
      end
      local open <close> = line.open(steps, using(api, { stream = true, retries = 0 }))
      for _ = 1, last do
        assert.equal("network", select(2, open:ask()).kind)
      end
    end)

    it(api .. ": a stream of endless calls is refused without waiting for its end", function()
      local calls = {}
      for index = 1, 140 do
        calls[index] = { name = "now" }
      end
      local events = wire.events(api, { calls = calls })
      local _, failure = line.once(function(_, response)
        response:start()
        response:write(wire.sse(table.move(events, 1, #events - 3, 1, {})))
        task.sleep(60)
      end, using(api, { stream = true }))
      assert.equal("unusable", failure.kind)
    end)

    it(api .. ": a field of the wrong type anywhere gives a reply or a failure, never a crash", function()
      local pick, odd =
        random.new("odd", api), { json.null, 7, 1.5, "x", "", true, false, {}, json.array(), { 7 }, { { x = 1 } } }
      local function spoil(value)
        local keys = json.is_array(value) and { pick(#value) } or tables.keys(value)
        local key = keys[pick(#keys)]
        if type(value[key]) == "table" and next(value[key]) and pick(4) > 1 then
          return spoil(value[key])
        end
        value[key] = odd[pick(#odd)]
      end
      local open <close> = line.open({
        function(request, response)
          local events = pick(2) == 1 and wire.events(api, BUSY)
          local whole = events or wire.body(api, BUSY)
          spoil(whole)
          line.body(events and wire.sse(tables.map(events, function(event)
            return type(event) == "string" and event or json.encode(event)
          end)) or whole)(request, response)
        end,
      }, using(api, { retries = 0 }))
      for _ = 1, 30 do
        open.messages = { open.messages[1] }
        local reply, failure = open:ask()
        assert.is_string(reply and reply.text or failure.message)
        if reply then
          open:continue(reply)
          assert.is_table(open:sent())
        end
      end
    end)
  end
end)

describe("a stream split at any byte gives the same reply", function()
  local function in_pieces(bytes, cuts)
    return function(_, response)
      response:start(200, wire.SSE_HEADERS)
      local from = 1
      for _, cut in ipairs(cuts()) do
        -- Each write is an HTTP chunk, which the client is handed on its own.
        response:write(bytes:sub(from, cut))
        from = cut + 1
      end
      response:write(bytes:sub(from))
      response:finish()
    end
  end

  for _, api in ipairs(wire.APIS) do
    for name, newline in pairs { LF = "\n", CRLF = "\r\n", CR = "\r" } do
      it(("%s, %s"):format(api, name), function()
        local bytes = (": ping\n\n" .. wire.sse(wire.events(api, BUSY))):gsub("\n", newline)
        local pick, longest = random.new("split", api, name), 1
        local function cuts()
          local list, at = {}, pick(longest)
          while at < #bytes do
            list[#list + 1], at = at, at + pick(longest)
          end
          return list
        end
        local open <close> = line.open({ in_pieces(bytes, cuts) }, using(api, { stream = true }))
        local expected = meaning(line.once(BUSY))
        for _, most in ipairs { 1, 9, 60, 400, 3000 } do
          longest = most
          assert.same(expected, meaning(assert(open:ask())))
        end
      end)
    end
  end
end)

describe("anthropic", function()
  it("has its own path, cap, stops and tool shape", function()
    local open <close> = line.open({ { text = "Hi." } }, using("anthropic", { params = { stop = "END" } }))
    assert(open:ask())
    assert.same(
      { "/v1/messages", "2023-06-01" },
      { open.requests[1].path, open.requests[1].headers["anthropic-version"] }
    )
    assert.same({ 8192, { "END" } }, { open:sent().max_tokens, open:sent().stop_sequences, open:sent().stop })
    assert.same({ name = "now", input_schema = { type = "object", properties = {} } }, open:sent().tools[2])
  end)

  it("echoes every block in order, and answers all calls in the next message", function()
    local body = wire.body("anthropic", BUSY)
    table.insert(body.content, 2, { type = "redacted_thinking", data = "X" })
    body.usage.cache_read_input_tokens = 100
    local reply, echoed, request = line.echo(line.body(body), using "anthropic")
    assert.same(body.content, echoed.content)
    assert.same(
      { 3, "tool_result", "b" },
      { #request.messages, request.messages[3].content[1].type, request.messages[3].content[2].tool_use_id }
    )
    assert.equal(120, reply.usage.prompt_tokens)
  end)

  it("keeps a streamed signature, and retries an overload in mid-stream", function()
    local events = table.move(wire.events("anthropic", BUSY), 1, 5, 1, {})
    events[6], events[7] =
      { type = "unheard_of" }, { type = "error", error = { type = "overloaded_error", message = "Overloaded" } }
    local reply, echoed
    do
      local open <close> = line.open({ line.events(events), BUSY }, using("anthropic", { stream = true }))
      reply = assert(open:ask())
      assert(open:continue(reply))
      echoed = open:sent().messages[2].content[1]
    end
    assert.same(
      { 1, { type = "thinking", thinking = BUSY.reasoning, signature = "c2lnbmVk" } },
      { reply.retries, echoed }
    )
  end)
end)

describe("responses", function()
  it("stores nothing, replays reasoning with what followed it, and answers by call_id", function()
    local open <close> = line.open({ BUSY }, using("responses", { stream = true, params = { max_tokens = 99 } }))
    assert(open:continue(assert(open:ask())))
    local sent = open:sent()
    assert.same(
      { "/v1/responses", false, 99, false },
      { open.requests[1].path, sent.store, sent.max_output_tokens, sent.tools[1].strict }
    )
    assert.same(wire.body("responses", BUSY).output, table.move(sent.input, 2, 5, 1, {}))
    assert.same({ type = "function_call_output", call_id = "a", output = "ok" }, sent.input[6])
  end)

  for name, keep in pairs { ["finished items"] = ".", ["pieces"] = "^$" } do
    it("builds the reply from " .. name .. " when the last event has no output", function()
      local events = tables.filter(wire.events("responses", BUSY), function(event)
        return event.type ~= "response.output_item.done" or event.type:find(keep)
      end)
      events[#events].response.output = json.array()
      assert.same(
        meaning(line.once(BUSY)),
        meaning(assert(line.once(line.events(events), using("responses", { stream = true }))))
      )
    end)
  end

  it("sees a cut that the server calls complete, as llama.cpp does", function()
    local function using_all_of(cap)
      return line.once({ text = "Once upon", usage = { 9, 5 } }, using("responses", { params = { max_tokens = cap } }))
    end
    assert.same({ true, { "finish-stop-at-cap" } }, { using_all_of(5).truncated, using_all_of(5).repairs })
    assert.is_nil(using_all_of(6).truncated)
  end)

  it("takes a failed response and an error event as failures", function()
    local failed =
      { type = "response.failed", response = { status = "failed", error = { code = "server_error", message = "x" } } }
    local refused = { type = "error", code = "context_length_exceeded", message = "x" }
    assert.equal("server", select(2, line.once(line.events { failed }, using("responses", { stream = true }))).kind)
    assert.equal("context", select(2, line.once(line.events { refused }, using("responses", { stream = true }))).kind)
  end)
end)
