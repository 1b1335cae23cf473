local limits = require "tevl.base.limits"
local line = require "support.line"
local task = require "tevl.base.task"
local wire = require "support.wire"

local STREAM = { stream = true }
local HI, STOP = line.chunk '{"content":"Hi."}', line.chunk("{}", "stop")

describe("a reply", function()
  for reason, kind in pairs {
    insufficient_system_resource = "server",
    aborted = "server",
    network_error = "server",
    error = "server",
    upstream_error = "server",
    sensitive = "filtered",
    content_filter = "filtered",
    MALFORMED_FUNCTION_CALL = "unusable",
  } do
    it(("finish-nonstandard: %s is no answer"):format(reason), function()
      local reply, failure, requests = line.once { text = "Half", finish = reason }
      assert.same({ nil, kind, kind == "server" and 3 or 1 }, { reply, failure.kind, requests })
    end)
  end

  for reason, truncated in pairs { model_context_window_exceeded = true, repetition_truncation = true, eos = false } do
    it(("finish-nonstandard: %s is kept as it came"):format(reason), function()
      local reply = assert(line.once { text = "Half", finish = reason })
      assert.same(
        { reason, truncated, { "finish-nonstandard" } },
        { reply.finish_reason, reply.truncated or false, reply.repairs }
      )
    end)
  end

  it("that refuses has the refusal as its text", function()
    assert.equal("No.", line.once(line.message '{"content":null,"refusal":"No."}').text)
  end)

  it("empty-success: is asked for again, noted, and paid for", function()
    local open <close> = line.open { { text = " \n" }, { text = "Hi." } }
    local reply = assert(open:ask())
    assert.same(
      { "Hi.", 1, { "empty-success" }, 30 },
      { reply.text, reply.retries, reply.repairs, reply.discarded_usage.total_tokens }
    )
    assert.equal(open.requests[1].body, open.requests[2].body)
  end)

  it("empty-success: is an outcome of its own when it lasts", function()
    local _, failure, requests = line.once { reasoning = "hm" }
    assert.same(
      { "empty", "hm", 2, 3, 90 },
      { failure.kind, failure.reasoning, failure.retries, requests, failure.usage.total_tokens }
    )
  end)

  it("empty-success: is not held against the model when the endpoint took its other tries", function()
    local open <close> = line.open { line.body("", 500), line.body("", 500), {} }
    assert.equal("server", select(2, open:ask()).kind)
  end)

  it("blank-lines-before-json: they are skipped, and alone they are the endpoint's failure", function()
    local body = '{"choices":[{"message":{"content":"Hi."},"finish_reason":"stop"}]}'
    assert.same({}, line.once(line.body("\n\r\n\n" .. body)).repairs)
    assert.same({ "byte-order-mark" }, line.once(line.body("\u{FEFF}" .. body)).repairs)
    local _, failure, requests = line.once(line.body "\n\n")
    assert.same({ "network", 3 }, { failure.kind, requests })
  end)

  it("in no known shape is the endpoint's failure, not an empty one", function()
    for _, body in ipairs {
      '{"choices":[]}',
      "{}",
      "[1]",
      "7",
      '{"choices":[{"mess',
      "<html>Hello</html>",
      "ok",
      '{"choices":[7]}',
    } do
      local _, failure = line.once(line.body(body))
      assert.truthy(failure.kind == "server" or failure.kind == "network", body)
    end
  end)

  it("usage-irregular: counts are kept as they are, and absent means unknown", function()
    local usage = '{"prompt_tokens":10,"completion_tokens":5,"total_tokens":90}'
    local raw = { prompt_tokens = 10, completion_tokens = 5, total_tokens = 90 }
    assert.same(raw, line.once(line.message('{"content":"Hi."}', "stop", usage)).usage)
    assert.is_nil(line.once(line.message '{"content":"Hi."}').usage)
    local running, nested =
      '{"choices":[],"usage":{"completion_tokens":1}}', '{"choices":[{"finish_reason":"stop","usage":' .. usage .. "}]}"
    assert.same(raw, line.once(line.events { HI, running, nested, "[DONE]" }, STREAM).usage)
  end)

  it("broken-unicode: bad bytes and lone surrogates are replaced before they enter the history", function()
    local reply, echoed = line.echo(line.message '{"content":"a\\ud83d b\xff"}')
    assert.same({ "a\u{FFFD} b\u{FFFD}", { "broken-unicode" } }, { echoed.content, reply.repairs })
  end)
end)

describe("a stream", function()
  it("chunk-without-choices: such chunks are read for usage, and erase nothing", function()
    local events = {
      '{"id":"","choices":[],"prompt_filter_results":[]}',
      HI,
      line.chunk("{}", "length"),
      '{"choices":[{"finish_reason":null}]}',
    }
    table.move({ '{"choices":[],"usage":{"completion_tokens":2}}', "[DONE]" }, 1, 2, 5, events)
    local reply = assert(line.once(line.events(events), STREAM))
    assert.same(
      { "Hi.", "length", 2, {} },
      { reply.text, reply.finish_reason, reply.usage.completion_tokens, reply.repairs }
    )
  end)

  it("sse-keepalive, sse-framing: comments, blanks, any line ending and split data are legal", function()
    local body = ': ping\r\n\r\ndata:\n\nevent: ping\n\ndata: ping\n\nid: 1\rdata:{"choices":\r\ndata: [{"delta":{"content":"Hi."}}]}\r\rdata:'
      .. STOP
      .. "\r\n\r\ndata: [DONE]"
    local reply = assert(line.once(line.body(body), STREAM))
    assert.same({ "Hi.", "both", {} }, { reply.text, reply.stream_end, reply.repairs })
  end)

  it("sse-framing: events with no blank line between them are a repair", function()
    local reply = assert(line.once(line.body("data: " .. HI .. "\ndata: " .. STOP .. "\ndata: [DONE]\n"), STREAM))
    assert.same({ "Hi.", "both", { "sse-framing" } }, { reply.text, reply.stream_end, reply.repairs })
  end)

  it("sse-keepalive: pings do not put off the deadline", function()
    local _, failure = line.once(function(_, response)
      response:start(200, wire.SSE_HEADERS)
      for _ = 1, 1000 do
        response:write ": ping\n\n"
        task.sleep(0.02)
      end
    end, { stream = true, timeout = 0.3, retries = 0 })
    assert.equal("timeout", failure.kind)
  end)

  it("stream-end: either signal is enough, and the missing one is noted", function()
    local no_done, no_reason =
      line.once(line.events { HI, STOP }, STREAM), line.once(line.events { HI, "[DONE]" }, STREAM)
    assert.same({ "finish_reason", { "done-missing" } }, { no_done.stream_end, no_done.repairs })
    assert.same({ "done", { "finish-missing" } }, { no_reason.stream_end, no_reason.repairs })
  end)

  it("stream-end: with neither, or with a torn event, nothing is run and it is asked for again", function()
    local call = line.chunk '{"tool_calls":[{"id":"a","function":{"name":"now","arguments":"{}"}}]}'
    for _, events in ipairs { { call }, { HI, '{"choices":[{"del', STOP, "[DONE]" } } do
      local open <close> = line.open({ line.events(events), { text = "Whole." } }, STREAM)
      local reply = assert(open:ask())
      assert.same({ "Whole.", {}, 1, {} }, { reply.text, reply.tool_calls, reply.retries, reply.repairs })
    end
  end)

  it("stream-end: reading stops at [DONE], though the socket stays open", function()
    local reply = line.once(function(_, response)
      response:start(200, wire.SSE_HEADERS)
      response:write(wire.sse { HI, STOP, "[DONE]", HI })
      task.sleep(60)
    end, STREAM)
    assert.equal("Hi.", reply.text)
  end)

  it("stream-end: a server that says stop on every chunk has not finished when the line drops", function()
    local _, failure = line.once(function(_, response)
      response:start(200, wire.SSE_HEADERS)
      response:write(wire.sse({ line.chunk('{"content":"H"}', "stop") }):rep(2))
      task.sleep(0.02)
      response:abort()
    end, { stream = true, retries = 0 })
    assert.equal("network", failure.kind)
  end)

  it("broken-unicode: a character whose halves come in two events is whole again", function()
    local reply = assert(
      line.once(line.deltas { '{"content":"a\\ud83d"}', '{"content":"\\ude00b\\ud83d"}', '{"content":"c"}' }, STREAM)
    )
    assert.same({ "a😀b\u{FFFD}c", { "broken-unicode" } }, { reply.text, reply.repairs })
  end)

  it("that was not asked for, or a body in place of one, is read and noted", function()
    assert.same({ "stream-unasked" }, line.once(line.events { HI, STOP, "[DONE]" }).repairs)
    local reply = line.once(line.message '{"content":"Hi."}', STREAM)
    assert.same({ "Hi.", { "stream-ignored" } }, { reply.text, reply.repairs, reply.increments })
  end)

  it("of several choices gives the first", function()
    local other = '{"choices":[{"index":1,"delta":{"content":"Other."}}]}'
    assert.equal(
      "Hi.",
      line.once(line.events { other, HI, STOP, "[DONE]" }, { stream = true, params = { n = 2 } }).text
    )
  end)

  it("is timed from its first content, not its first byte", function()
    local reply = line.once(function(_, response)
      response:start(200, wire.SSE_HEADERS)
      response:write(wire.sse { line.chunk '{"role":"assistant","content":""}' })
      for _, events in ipairs { { HI }, { HI, STOP, "[DONE]" } } do
        task.sleep(0.05)
        response:write(wire.sse(events))
      end
      response:finish()
    end, STREAM)
    assert.equal(2, reply.increments)
    assert.is_true(reply.ttft_ms >= 40 and reply.latency_ms >= reply.ttft_ms)
  end)

  it("that passes the size limit is cut off, and not asked for again", function()
    local limit = limits.reply_bytes
    finally(function()
      limits.reply_bytes = limit
    end)
    limits.reply_bytes = 1000
    local _, failure, requests = line.once(function(_, response)
      response:start(200, wire.SSE_HEADERS)
      response:write(wire.sse({ HI }):rep(100))
      task.sleep(60)
    end, STREAM)
    assert.same({ "too_large", 1 }, { failure.kind, requests })
  end)
end)
