local assistant = require "tevl.tools.assistant"
local endpoint = require "tevl.run.agent.endpoint"
local http = require "tevl.base.http"
local json = require "tevl.base.json"
local server = require "tevl.base.server"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"

local CURRENT = "2026-07-28"

describe("an agent's endpoint", function()
  local listening, serving, calls, result

  before_each(function()
    local news = task.signal()
    listening, calls, result = assert(server.start(news)), {}, '{"status":"ok"}'
    serving = task.spawn(function()
      while true do
        for request in listening.take, listening do
          local call = endpoint.serve(request, { tools = assistant:schemas "en", domain = assistant })
          if call then
            table.insert(calls, { call.name, call.args or call.error })
            call.respond(result)
          end
        end
        news:wait()
      end
    end)
  end)

  after_each(function()
    serving:cancel()
    listening:close()
  end)

  local function send(path, body, headers)
    local reply = assert(http.request { url = listening.url .. path, body = body, headers = headers })
    return reply.status, json.decode(reply.body) or reply.body
  end

  local function older(method, params, headers)
    return send("/mcp", json.encode { jsonrpc = "2.0", id = "a", method = method, params = params }, headers)
  end

  local function current(method, params, headers, version)
    params = tables.merge(params, { _meta = { ["io.modelcontextprotocol/protocolVersion"] = version or CURRENT } })
    local own = { ["MCP-Protocol-Version"] = version or CURRENT, ["Mcp-Method"] = method, ["Mcp-Name"] = params.name }
    return older(method, params, tables.merge(own, headers))
  end

  local function refusal(status, body)
    return { status, body.error.code }
  end

  it("lists the tools as a model gets them, and gives a result as it is", function()
    assert.same({ 200, json.decode(json.encode(assistant:schemas "en")) }, { send "/tools" })
    result = "<html>502</html>"
    assert.same({ 200, result }, { send("/tools/create_todo", '{"content":"买菜"}') })
    send("/tools/list_todos", "")
    send("/tools/list_todos", "[1]")
    local unusable = { "list_todos", "the arguments must be a JSON object" }
    assert.same({ { "create_todo", { content = "买菜" } }, { "list_todos", {} }, unusable }, calls)
  end)

  it("refuses other tokens, origins, hosts, paths and methods, and a body past the limit", function()
    local origin = listening.url:match "^http://[^/]+"
    for _, token in ipairs { "", "/" .. ("0"):rep(32), listening.url:sub(#origin + 1, -2) } do
      assert.equal(404, http.request({ url = origin .. token .. "/tools/list_todos", body = "{}" }).status)
    end
    assert.equal(403, (send("/tools/list_todos", "{}", { Origin = "http://other.test" })))
    assert.equal(403, (send("/tools/list_todos", "{}", { Origin = "null" })))
    assert.equal(403, (send("/tools/list_todos", "{}", { Host = "other.test" })))
    assert.equal(413, (send("/tools/list_todos", (" "):rep(1024 * 1024 + 1))))
    assert.same({ 404, 405, 405 }, { send "/other", send "/tools/list_todos", (send "/mcp") })
    assert.same({}, calls)
    assert.equal(200, (send("/tools/list_todos", (" "):rep(1024 * 1024), { Origin = origin })))
  end)

  it("has a token of its own, and drops a waiting request when it is closed", function()
    local news = task.signal()
    local other <close> = assert(server.start(news))
    assert.not_equal(listening.url:match "%x+$", other.url:match "^http://127%.0%.0%.1:%d+/(%x+)$")
    local waiting <close> = task.spawn(http.request, { url = other.url })
    news:wait()
    other:close()
    assert.is_nil((select(2, waiting:join())))
  end)

  it("speaks the older MCP, with its handshake", function()
    for asked, agreed in pairs { ["2025-03-26"] = "2025-03-26", ["1999-01-01"] = "2025-11-25" } do
      assert.equal(agreed, select(2, older("initialize", { protocolVersion = asked })).result.protocolVersion)
    end
    assert.same({ 202, "" }, { send("/mcp", '{"jsonrpc":"2.0","method":"notifications/initialized"}') })
    assert.same({ 200, { jsonrpc = "2.0", id = "a", result = {} } }, { older "ping" })
    local listed = select(2, older("tools/list", nil, { ["MCP-Protocol-Version"] = "2025-06-18" })).result.tools
    assert.same({ #assistant.tools, "object" }, { #listed, listed[1].inputSchema.type })
    local _, body = older("tools/call", { name = "list_todos" })
    assert.same({ content = { { type = "text", text = result } }, isError = false }, body.result)
    assert.same({ 200, -32601 }, refusal(older "resources/list"))
  end)

  it("speaks the current MCP, with none", function()
    local found = select(2, current "server/discover").result
    assert.same({ CURRENT, "complete", 0 }, { found.supportedVersions[1], found.resultType, found.ttlMs })
    assert.equal("private", select(2, current "tools/list").result.cacheScope)
    local _, body = current("tools/call", { name = "create_todo", arguments = { content = "x" } })
    assert.same({ "complete", result }, { body.result.resultType, body.result.content[1].text })
    assert.same({ 404, -32601 }, refusal(current "ping"))
    assert.same({ 400, -32022 }, refusal(current("tools/list", {}, {}, "2099-01-01")))
    for _, header in ipairs { "MCP-Protocol-Version", "Mcp-Method", "Mcp-Name" } do
      assert.same({ 400, -32020 }, refusal(current("tools/call", { name = "list_todos" }, { [header] = "other" })))
    end
    assert.same({ { "create_todo", { content = "x" } } }, calls)
  end)

  it("flags as an MCP error only a result that calls itself one", function()
    for shown, flagged in pairs {
      ['{"status":"error","error":"timed out"}'] = true,
      ['{"status":"ok","warning":"left unchanged"}'] = false,
      ['{"cont'] = false,
    } do
      result = shown
      assert.equal(flagged, select(2, older("tools/call", { name = "list_todos" })).result.isError)
    end
  end)

  it("names what is wrong with a message", function()
    assert.same({ 400, -32700 }, refusal(send("/mcp", "{")))
    assert.same({ 400, -32600 }, refusal(send("/mcp", "[]")))
    assert.same({ 200, -32602 }, refusal(older("tools/call", { name = 7 })))
  end)
end)
