local cli = require "support.cli"
local dispatcher = require "tevl.tools.dispatcher"
local domain = require "tevl.tools.domain"
local errors = require "tevl.base.errors"
local json = require "tevl.base.json"
local result_of = require "tevl.tools.mcp.result"
local server = require "support.server"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"

local COMMAND = ("'%s' '%s/tests/support/mcp_server.lua'"):format(cli.binary, cli.root)

local function connect(options)
  options.command = options.command or not options.url and COMMAND or nil
  local notes = domain.define { mcp = options }
  return dispatcher.new(notes, notes:world()), notes
end

local function failure(...)
  local ok, err = pcall(...)
  assert.is_false(ok)
  return errors.message(err)
end

describe("an MCP server", function()
  it("gives its tools, from every page, as reads and writes that can be overridden", function()
    local _, notes = connect { reads = { "hang" } }
    assert.is_true(notes.stateless)
    assert.same(
      { "write", "read", "read" },
      { notes.tool("add_note").kind, notes.tool("list_notes").kind, notes.tool("hang").kind }
    )
    assert.matches('"text":.*"stars":', json.encode(notes:schemas()))
  end)

  for _, mode in ipairs { "older", "current", "silent", "exits", "slow" } do
    it("is spoken to in its own protocol, also after a restart: " .. mode, function()
      local tools, notes = connect { command = COMMAND .. " " .. mode, reset = "restart" }
      assert.matches("\n\nBe brief.$", notes:prompt())
      for _ = 1, 2 do
        assert.equal('{"note_id":1,"text":"a"}', (tools:call("add_note", { text = "a" })))
        notes:reset()
      end
    end)
  end

  it("is reset by a tool, which the model is not shown, or by a command", function()
    local tools, notes = connect { reset = { tool = "notes.clear" } }
    tools:call("add_note", { text = "a" })
    notes:reset()
    assert.same({ '{"notes":[]}' }, { (tools:call "list_notes"), notes.tool "notes.clear" })
    local mark = cli.tempdir() .. "/mark"
    notes = select(2, connect { reset = { command = "mkdir 2>/dev/null " .. mark } })
    notes:reset()
    assert.matches("could not be reset: `mkdir.* exited with status 1", failure(notes.reset, notes))
    os.remove(mark)
    notes:reset()
    assert.equal('{"notes":[]}', (dispatcher.new(notes):call "list_notes"))
    assert.matches("'reset' must be restart, { command", failure(connect, { reset = "yes" }), 1, true)
  end)

  it("answers many episodes at once, each with its own result", function()
    local tools = connect {}
    local texts = { "a", "b", "c", "d" }
    local echoed = task.map(texts, function(text)
      return json.decode((tools:call("add_note", { text = text }))).text
    end, #texts)
    assert.same(texts, echoed)
    assert.equal(4, #json.decode((tools:call "list_notes")).notes)
    local result, step = tools:call("add_note", { text = "bad" })
    assert.same(
      { '{"isError":true,"content":[{"text":"no bad notes","type":"text"}]}', true },
      { result, step.rejected }
    )
  end)

  it("raises when it dies, and from then on", function()
    local tools = connect {}
    assert.matches(
      "exited, or closed its output before it answered tools/call (die)",
      failure(tools.call, tools, "die"),
      1,
      true
    )
    assert.matches("exited", failure(tools.call, tools, "list_notes"))
  end)

  it("raises when it hangs, or is no server", function()
    assert.matches(
      "did not answer initialize within 0.05 s",
      failure(connect, { command = "while read -r line; do :; done", timeout = 0.05 })
    )
    assert.matches("`true` exited", failure(connect, { command = "true" }))
    assert.matches("no tool 'list_note' (did you mean", failure(connect, { reads = { "list_note" } }), 1, true)
  end)
end)

describe("an MCP result", function()
  local function text(words)
    return json.encode { type = "text", text = words }
  end
  local LINK = '{"type":"resource_link","uri":"file:///a"}'
  -- What the server sent, and what the model is shown if that is not the whole.
  for _, row in ipairs {
    { '{"content":[' .. text '{ "status": "error", "b": 1.50 }' .. "]}", '{ "status": "error", "b": 1.50 }' },
    { '{"content":[' .. text "Not found" .. '],"structuredContent":{"result":"Not found"}}', "Not found" },
    { '{"content":[' .. text '{"a": 1}' .. '],"structuredContent":{"a":1}}', '{"a": 1}' },
    {
      '{"content":[' .. text "a" .. "," .. text "2" .. '],"structuredContent":{"result":["a",2]}}',
      '{"result":["a",2]}',
    },
    { '{"content":[],"structuredContent":[1,2]}', "[1,2]" },
    { '{"content":[],"structuredContent":false}', "false" },
    { '{"content":[' .. text "Two found" .. '],"structuredContent":[1,2]}' },
    { '{"content":[' .. text "See" .. "," .. LINK .. "]}" },
    { '{"isError":true,"content":[' .. text "Limit 0" .. '],"structuredContent":{"wait":5}}' },
    {
      '{"content":[{"type":"image","data":"AAAA"}]}',
      '{"content":[{"data":"(4 characters of base64)","type":"image"}]}',
    },
  } do
    it(row[1], function()
      local given = result_of { result = json.decode(row[1]) }
      assert.same({ row[2] or row[1], row[1]:find "isError" ~= nil }, { given.text, given.refused })
    end)
  end
end)

describe("an MCP server over HTTP", function()
  local SCHEMA = { type = "object", properties = { city = { type = "string", ["x-mcp-header"] = "City" } } }
  local RESULTS = {
    initialize = { protocolVersion = "2025-03-26" },
    ["server/discover"] = { supportedVersions = { "2026-07-28" } },
    ["tools/list"] = { tools = { { name = "go", inputSchema = SCHEMA } } },
    ["tools/call"] = { content = { { type = "text", text = "gone" } } },
  }

  -- `on_call(response)` may answer a call in place of the server, and then returns true.
  local function serve(is_current, on_call)
    local sessions = 0
    return server.start(function(request, response)
      local message = request.json or {}
      local answer = { jsonrpc = "2.0", id = message.id, result = RESULTS[message.method] }
      if message.method == "tools/call" and on_call and on_call(response) then
        return
      elseif not (message.id and message.method) then
        response:send(202)
      elseif is_current then
        response:json(answer)
      elseif message.method == "server/discover" then
        response:send(400, nil, "no session")
      else
        sessions = sessions + (message.method == "initialize" and 1 or 0)
        response:start(200, { ["content-type"] = "text/event-stream", ["mcp-session-id"] = "s" .. sessions })
        response:write('data:\n\ndata: {"id":"p","method":"ping"}\n\ndata: ' .. json.encode(answer) .. "\n\n")
        response:finish()
      end
    end)
  end

  local function calls_to(endpoint)
    return tables.filter(endpoint.requests, function(request)
      return request.json and request.json.method == "tools/call"
    end)
  end

  it("gets the current protocol's headers, and the user's", function()
    local endpoint <close> = serve(true)
    local tools = connect { url = endpoint.url, headers = { ["X-Path"] = "${PATH}" } }
    assert.equal("gone", (tools:call("go", { city = "Hello, 世界" })))
    local sent = calls_to(endpoint)[1].headers
    assert.same(
      { "2026-07-28", "tools/call", "go", "=?base64?SGVsbG8sIOS4lueVjA==?=", os.getenv "PATH" },
      { sent["mcp-protocol-version"], sent["mcp-method"], sent["mcp-name"], sent["mcp-param-city"], sent["x-path"] }
    )
  end)

  it("keeps a session in the older protocol, and starts another once that has ended", function()
    local expired = true
    local endpoint <close> = serve(false, function(response)
      return expired and response:send(404)
    end)
    local tools, remote = connect { url = endpoint.url }
    assert.matches("ended its session", failure(tools.call, tools, "go"))
    expired = false
    remote:reset()
    assert.equal("gone", (tools:call "go"))
    local sent = calls_to(endpoint)[2].headers
    assert.same({ "s2", "2025-03-26" }, { sent["mcp-session-id"], sent["mcp-protocol-version"] })
  end)

  it("is never sent a call again when the connection drops", function()
    local endpoint <close> = serve(true, function(response)
      response:abort()
      return true
    end)
    local tools = connect { url = endpoint.url }
    assert.matches("failed %(.* before it answered tools/call", failure(tools.call, tools, "go"))
    assert.equal(1, #calls_to(endpoint))
  end)

  it("has its refusal named, without the key that it echoes", function()
    local endpoint <close> = server.start(function(request, response)
      response:send(401, nil, "bad " .. request.headers.authorization)
    end)
    local problem = failure(connect, { url = endpoint.url, headers = { Authorization = "Bearer mcp-0123456789" } })
    assert.matches("gave HTTP 401 (bad Bearer [key hidden])", problem, 1, true)
  end)

  it("has a credential hidden, and an author's name left", function()
    local endpoint <close> = server.start(function(request, response)
      response:send(401, nil, request.headers["x-author"] .. " " .. request.headers["x-credential"])
    end)
    local headers = { ["X-Author"] = "Okonkwo", ["X-Credential"] = "mcp-9876543210" }
    assert.matches("(Okonkwo [key hidden])", failure(connect, { url = endpoint.url, headers = headers }), 1, true)
  end)
end)
