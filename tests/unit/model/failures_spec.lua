local client = require "tevl.model.client"
local line = require "support.line"
local retry = require "tevl.base.retry"
local task = require "tevl.base.task"
local wire = require "support.wire"

local function coded(code, message)
  return ('{"error":{"code":"%s","message":"%s"}}'):format(code, message or "x")
end

local function over_quota(id)
  return ('[{"error":{"code":429,"details":[{"violations":[{"quotaId":"%s"}]}]}}]'):format(id)
end

describe("an error status", function()
  -- The status, the body, the kind, then whether it is retried ("again"), fatal, or neither.
  for _, case in ipairs {
    { "retryable-statuses", 408, "", "server", "again" },
    { "retryable-statuses", 409, "", "server", "again" },
    { "retryable-statuses", 429, coded "RateLimitExceeded.EndpointRPMExceeded", "rate", "again" },
    { "retryable-statuses", 429, coded("QuotaExceeded", "The queue is full"), "rate", "again" },
    { "retryable-statuses", 502, "<html>Bad gateway</html>", "server", "again" },
    { "retryable-statuses", 529, '{"error":{"type":"overloaded_error"}}', "server", "again" },
    { "retryable-statuses", 500, "", "server", headers = { ["X-Should-Retry"] = "false" } },
    { "retryable-statuses", 400, "", "request", "again", headers = { ["x-should-retry"] = "true" } },
    { "retryable-statuses", 422, "", "request" },
    { "retryable-statuses", 421, "", "moderation" },
    { "retryable-statuses", 400, coded "InputTextSensitiveContentDetected", "moderation" },
    { "retryable-statuses", 400, coded "context_length_exceeded", "context" },
    { "retryable-statuses", 400, coded("", "prompt is too long: 9 tokens > 8 maximum"), "context" },
    { "retryable-statuses", 500, coded("500", "Context size has been exceeded."), "context" },
    { "out-of-money", 402, "", "quota", "fatal" },
    { "out-of-money", 429, coded "insufficient_quota", "quota", "fatal" },
    { "out-of-money", 429, coded "project_spend_limit_exceeded", "quota", "fatal" },
    { "out-of-money", 429, '{"error":{"code":1113}}', "quota", "fatal" },
    { "out-of-money", 429, coded "SetLimitExceeded", "quota", "fatal" },
    { "out-of-money", 429, coded("QuotaExceeded", "Your free trial is spent"), "quota", "fatal" },
    { "out-of-money", 403, coded "AccountOverdueError", "quota", "fatal" },
    { "out-of-money", 400, coded "Arrearage", "quota", "fatal" },
    { "out-of-money", 429, coded("insufficient_quota", "see /error-code#token-limit"), "rate", "again" },
    { "out-of-money", 402, "", "rate", "again", headers = { ["Retry-After"] = "0" } },
    { "out-of-money", 400, coded("", "You have reached your specified API usage limits."), "quota", "fatal" },
    { "out-of-money", 429, over_quota "GenerateRequestsPerDayPerProjectPerModel-FreeTier", "quota", "fatal" },
    { "out-of-money", 429, over_quota "GenerateRequestsPerMinutePerProjectPerModel", "rate", "again" },
    { "a refused key", 401, "", "auth", "fatal" },
    { "a refused key", 403, "", "auth", "fatal" },
    { "a refused key", 400, '[{"error":{"code":400,"message":"API key not valid."}}]', "auth", "fatal" },
    { "an unknown model", 404, "", "not_found", "fatal" },
    { "a redirect", 307, "", "redirect", "fatal", headers = { location = "/elsewhere" } },
    { "the model's own broken call", 400, coded "tool_use_failed", "unusable" },
    { "the model's own broken call", 500, coded("500", "Failed to parse tool call arguments as JSON"), "unusable" },
  } do
    local name, status, body, kind, fate = table.unpack(case)
    it(("%s: %d %s is %s"):format(name, status, body, kind), function()
      local _, failure, requests = line.once(line.body(body, status, case.headers))
      assert.same({ kind, status, fate == "again" and 3 or 1 }, { failure.kind, failure.status, requests })
      assert.same({ fate == "fatal" or nil, requests - 1 }, { failure.fatal, failure.retries })
    end)
  end

  for body, cause in pairs {
    ['data:{"error":{"code":"400","message":"generic","param":"real cause"}}\n\n'] = "generic (real cause)",
    ['[{"error":{"code":null,"message":"real cause"}}]'] = "real cause",
    ['{"message":{"detail":"real cause"}}'] = '{"detail":"real cause"}',
    ['{"detail":"real cause"}'] = "real cause",
    ['{"error":"real cause"}'] = "real cause",
    ['{"error":{"message":"generic","metadata":{"raw":"{\\"error\\":{\\"message\\":\\"real cause\\"}}"}}}'] = "generic real cause",
    ["real\n  cause: 100%s"] = "real cause: 100%s",
  } do
    it("error-body-shapes: " .. body:gsub("\n", " "), function()
      local _, failure = line.once(line.body(body, 400))
      assert.equal("HTTP 400: " .. cause, failure.message)
    end)
  end

  it("is shown in one short line, with no escape sequence", function()
    local _, failure = line.once(line.body("\27[2J\xff" .. ("long\n"):rep(9999), 400))
    assert.is_true(#failure.message < 600 and not failure.message:find("%c") and utf8.len(failure.message) ~= nil)
  end)

  it("of 404 is not fatal once the endpoint has answered", function()
    local open <close> = line.open { { text = "Hi." }, line.body("", 404) }
    local _, failure = open:continue(assert(open:ask()))
    assert.same({ "not_found" }, { failure.kind, failure.fatal })
  end)
end)

describe("error-in-200", function()
  local PARTIAL = line.chunk '{"tool_calls":[{"index":0,"id":"a","function":{"name":"now","arguments":"{}"}}]}'

  it("in a body is classified by its inner code, and noted", function()
    local open <close> = line.open { line.body '{"error":{"code":502,"message":"x"}}', { text = "Hi." } }
    local reply = assert(open:ask())
    assert.same({ 1, { "error-in-200" } }, { reply.retries, reply.repairs })
    local _, failure, requests =
      line.once(line.body '{"choices":[{"error":{"code":400,"message":"bad"},"message":{"content":"x"}}]}')
    assert.same({ "request", 1 }, { failure.kind, requests })
  end)

  for _, ending in ipairs {
    'data: {"error":{"code":400,"message":"bad"}}',
    'data: {"choices":[{"error":{"code":400,"message":"bad"}}]}',
    'error: {"code":400,"message":"bad"}',
    'event: error\ndata: {"code":400,"message":"bad"}',
  } do
    it("in a stream drops the calls, whatever follows: " .. ending:gsub("\n", " "), function()
      local reply, failure =
        line.once(line.body(wire.sse { PARTIAL } .. ending .. "\n\ndata: [DONE]\n\n"), { stream = true })
      assert.same({ nil, "request", "the reply is an error: bad" }, { reply, failure.kind, failure.message })
    end)
  end

  it("is not an error field that is empty", function()
    assert.truthy(line.once(line.body '{"error":{"code":0,"message":""},"choices":[{"message":{"content":"Hi."}}]}'))
  end)
end)

describe("retry-after-forms", function()
  for name, step in pairs {
    seconds = line.body("", 429, { ["Retry-After"] = "0.08" }),
    milliseconds = line.body("", 503, { ["retry-after-ms"] = "80", ["Retry-After"] = "9000" }),
    ["the body"] = line.body(
      '[{"error":{"code":429,"details":[{"retryDelay":"0.08s"}]}}]',
      429,
      { ["Retry-After"] = "-1" }
    ),
  } do
    it("waits as long as " .. name .. " ask", function()
      local open <close> = line.open { step, { text = "Hi." } }
      local began = task.now()
      assert.equal(1, assert(open:ask()).retries)
      assert.is_true(task.now() - began >= 0.07)
    end)
  end

  it("stops, and says why, when the wait is past the cap", function()
    local date = os.date("!%a, %d %b %Y %H:%M:%S GMT", os.time() + 7200)
    assert.is_true(retry.after { ["retry-after"] = date } > 7000)
    local _, failure, requests = line.once(line.body("", 429, { ["Retry-After"] = date }))
    assert.same({ "rate", 1 }, { failure.kind, requests })
    assert.matches("asks for a wait of 7%d%d%d s", failure.message)
  end)
end)

describe("the line", function()
  it("is tried again when it drops", function()
    local open <close> = line.open {
      function(_, response)
        response:abort()
      end,
      { text = "Hi." },
    }
    assert.equal(1, assert(open:ask()).retries)
  end)

  it("that drops every time is fatal after a few requests, unless it has ever answered", function()
    local function drop(_, response)
      response:abort()
    end
    for fatal, steps in pairs { [true] = { drop }, [false] = { line.body("", 500), drop } } do
      local open <close> = line.open(steps, { retries = 3 })
      assert.is_nil(select(2, open:ask()).fatal)
      open:ask()
      open:ask()
      assert.equal(fatal, select(2, open:ask()).fatal or false)
    end
  end)

  it("to a dead endpoint is fatal", function()
    local open = line.open {}
    open.server:stop()
    local _, failure = client.session(open.model):complete(open.messages)
    assert.same({ "connect", true }, { failure.kind, failure.fatal })
    assert.truthy(failure.message:find("cannot reach " .. open.model.base_url, 1, true))
  end)
end)
