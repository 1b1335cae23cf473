local core = require "tevl.core"
local http = require "tevl.base.http"
local process = require "tevl.base.process"
local retry = require "tevl.base.retry"
local server = require "support.server"
local socket = require "socket"
local task = require "tevl.base.task"

local function events_from(chunks)
  local s <close> = server.start(function(_, response)
    response:start()
    for _, chunk in ipairs(chunks) do
      response:write(chunk)
    end
    response:finish()
  end)
  local events = {}
  local reply = assert(http.request {
    url = s.url,
    on_event = function(data, name)
      events[#events + 1] = (name or "") .. "=" .. data
    end,
  })
  return events, reply
end

describe("http", function()
  it("sends requests as given, over one connection", function()
    local s <close> = server.start(function(request, response)
      response:send(201, { ["X-Seen"] = request.method }, request.body)
    end)
    local reply = http.request { url = s.url, body = "a\0b", headers = { ["X-Key"] = "k" } }
    assert.same({ 201, "POST", "a\0b" }, { reply.status, reply.headers["x-seen"], reply.body })
    assert.equal("DELETE", http.request({ url = s.url, method = "DELETE" }).headers["x-seen"])
    assert.equal("GET", http.request({ url = s.url }).headers["x-seen"])
    assert.same({ "k", nil }, { s.requests[1].headers["x-key"], s.requests[3].headers["x-key"] })
    assert.equal(1, s.connections)
  end)

  it("joins the parts of a body, and keeps no option for the next request", function()
    local s <close> = server.start(function(request, response)
      response:send(200, {}, request.method .. " " .. request.body)
    end)
    local function echo(method, body)
      return assert(http.request { url = s.url, method = method, body = body }).body
    end
    assert.same(
      { "POST ab", "POST ", "GET ", "PUT c", "POST d" },
      { echo(nil, { "a", "", "b" }), echo(nil, ""), echo(), echo("PUT", "c"), echo(nil, "d") }
    )
    assert.error_matches(function()
      echo(nil, { "a", {} })
    end, "must be a string")
  end)

  it("gets over any number of kept connections that turn out dead", function()
    local served = {}
    local s <close> = server.start(function(_, response)
      if not served[response.client] then
        served[response.client] = response:send(200)
      end
    end)
    for _ = 1, 10 do
      assert.equal(200, assert(http.request { url = s.url, body = "x" }).status)
    end
    assert.equal(10, s.connections)
  end)

  it("goes on with a transfer while a task is too busy to wait", function()
    local stopped = server.start(error)
    stopped.stop()
    local transfer <close> = core.http.start(stopped.url, nil, http.header_list {}, nil, false, 0, 60, 60, 100, 100)
    local give_up = os.clock() + 20
    repeat
    until transfer:drained() or os.clock() > give_up
    assert.equal("connect", (select(7, transfer:reply())))
  end)

  it("gives every event of a stream that ends while its reader is busy or waiting", function()
    local function spin(seconds)
      local until_time = os.clock() + seconds
      repeat
      until os.clock() > until_time
    end
    for _, dawdle in ipairs { spin, task.sleep } do
      local s <close> = server.start(function(_, response)
        response:start()
        for number = 1, 3 do
          response:write(("data: %d\n\n"):format(number))
          task.sleep(0.002)
        end
        response:finish()
      end)
      local seen = {}
      assert(http.request {
        url = s.url,
        timeout = 20,
        on_event = function(data)
          seen[#seen + 1] = data
          dawdle(0.03)
        end,
      })
      assert.same({ "1", "2", "3" }, seen)
    end
  end)

  it("leaves nothing behind of connections that timed out, for whatever gets their descriptors", function()
    -- Once a listener's queue is full, the next connection is neither accepted nor refused.
    local full = assert(socket.bind("127.0.0.1", 0, 0))
    local port = select(2, full:getsockname())
    local queued = assert(socket.connect("127.0.0.1", port))
    local kinds = task.map({ 1, 2, 3, 4 }, function()
      return select(2, http.request { url = "http://127.0.0.1:" .. port, timeout = 0.2 }).kind
    end)
    local child <close> = assert(process.spawn { "echo", "hi" })
    local line = child:read_line(20)
    queued:close()
    full:close()
    assert.same({ "connect", "hi" }, { kinds[4], line })
  end)

  it("follows no redirect", function()
    local s <close> = server.start(function(_, response)
      response:send(307, { Location = "/elsewhere" })
    end)
    assert.equal(307, http.request({ url = s.url }).status)
    assert.equal(1, #s.requests)
  end)

  it("refuses a header that would become two", function()
    local s <close> = server.start(error)
    assert.error_matches(function()
      http.request { url = s.url, headers = { A = "b\r\nC: d" } }
    end, "line break")
  end)

  it("names the kind of failure", function()
    local function kind(handler, timeout)
      local s <close> = server.start(handler)
      return select(2, http.request { url = s.url, timeout = timeout }).kind
    end
    assert.equal(
      "timeout",
      kind(function()
        task.sleep(600)
      end, 0.3)
    )
    assert.equal(
      "network",
      kind(function(_, response)
        response:abort()
      end)
    )
    assert.equal(
      "too_large",
      kind(function(_, response)
        response:start()
        local block = ("x"):rep(1 << 20)
        repeat
        until not response:write(block)
      end)
    )
    local stopped = server.start(error)
    stopped.stop()
    assert.equal("connect", select(2, http.request { url = stopped.url }).kind)
    assert.equal("url", select(2, http.request { url = "file:///dev/null" }).kind)
  end)

  it("reads the same events wherever a stream is cut", function()
    local stream = "\xEF\xBB\xBF: ping\r\n\r\nevent: e\rdata:好\r\ndata: b\n\ndata:\n\nerror: x\n\ndata: end"
    for cut = 0, #stream do
      assert.same({ "e=好\nb", "error=x", "=end" }, (events_from { stream:sub(1, cut), stream:sub(cut + 1) }))
    end
  end)

  it("gives a whole body when the server did not stream", function()
    local events, reply = events_from { "\n\n", '{"a":1}' }
    assert.same({ {}, false, '\n\n{"a":1}' }, { events, reply.streamed, reply.body })
  end)

  it("stops at the wanted event though the server holds on", function()
    local s <close> = server.start(function(_, response)
      response:start()
      response:write "data: done\n\n"
      task.sleep(600)
    end)
    local reply = http.request {
      url = s.url,
      on_event = function()
        return true
      end,
    }
    assert.is_true(reply.streamed)
  end)
end)

describe("retry", function()
  local function waits(failure)
    local delays = {}
    local _, last, retries = core.retry.run(
      function()
        return nil, failure
      end,
      nil,
      function(seconds)
        delays[#delays + 1] = seconds
      end,
      { retries = 3, first_delay = 1, max_backoff = 3, max_wait = 60 }
    )
    assert.same({ failure, #delays }, { last, retries })
    return delays
  end

  it("backs off, with jitter, up to a cap", function()
    for index, delay in ipairs(waits { status = 503 }) do
      local most = ({ 1, 2, 3 })[index]
      assert.is_true(delay >= most / 2 and delay <= most)
    end
    assert.not_same(waits {}, waits {})
  end)

  it("retries only what may clear", function()
    for status, count in pairs { [0] = 3, [400] = 0, [401] = 0, [408] = 3, [421] = 0, [429] = 3, [529] = 3 } do
      assert.equal(count, #waits { status = status })
    end
    assert.equal(0, #waits { status = 500, headers = { ["x-should-retry"] = "false" } })
    assert.equal(0, #waits { status = 429, retryable = false })
    assert.equal(3, #waits { status = 200, retryable = true })
  end)

  it("waits as long as it is asked to, or not at all", function()
    assert.near(7.125, waits({ status = 429, headers = { ["retry-after"] = "7" } })[1], 0.125)
    assert.same({}, waits { status = 429, headers = { ["retry-after"] = "61" } })
    assert.equal(0.25, retry.after { ["retry-after-ms"] = "250", ["retry-after"] = "7" })
    assert.near(100, retry.after { ["retry-after"] = os.date("!%a, %d %b %Y %H:%M:%S GMT", os.time() + 100) }, 10)
    assert.is_nil(retry.after { ["retry-after"] = "-1" })
    assert.is_nil(retry.after { ["retry-after"] = "inf" })
  end)

  it("returns the first success", function()
    local result, _, retries = retry.run(function(answers)
      return table.remove(answers, 1), { retry_after = 0 }
    end, { false, "ok" })
    assert.same({ "ok", 1 }, { result, retries })
  end)
end)
