local client = require "tevl.model.client"
local json = require "tevl.base.json"
local line = require "support.line"
local tables = require "tevl.base.tables"
local terminal = require "tevl.base.terminal"

local HI = { text = "Hi." }

local function refusing(field, body)
  return function(request, response)
    if request.body:find(field, 1, true) then
      return response:send(400, {}, body)
    end
    require("support.wire").respond(request, response, HI)
  end
end

local function sent(options)
  local open <close> = line.open({ HI }, options)
  assert(open:ask())
  return open:sent(), open.requests[1].body
end

describe("a request", function()
  before_each(function()
    stub(terminal, "notice")
  end)
  after_each(function()
    terminal.notice:revert()
  end)

  it("sampling-rejected, empty-arrays-rejected: holds only what was set", function()
    local _, body = sent { tools = {}, params = { seed = json.null } }
    assert.equal('{"model":"m","messages":[{"content":"Go.","role":"user"}]}', body)
  end)

  it("takes extra fields from the model, under the caller's own, and a null takes one out", function()
    local body = sent {
      tools = {},
      params = { top_p = 0.5, temperature = 0.1 },
      model = { body = { top_p = 1, think = false, temperature = json.null } },
    }
    assert.same({ 0.5, false }, { body.top_p, body.think, body.temperature })
  end)

  it("is the same bytes whether it was built up turn by turn or all at once", function()
    local open <close> = line.open { { reasoning = "hm", calls = { { name = "add", args = "{bad" } } }, HI }
    assert(open:continue(assert(open:continue(assert(open:ask())))))
    assert(client.session(open.model, { tools = line.TOOLS }):complete(open.messages))
    assert.equal(open.requests[3].body, open.requests[4].body)
  end)

  it("follows a history that was replaced", function()
    local open <close> = line.open { HI }
    assert(open:continue(assert(open:ask())))
    assert(open.session:complete { { role = "user", content = "Anew." } })
    assert.same({ { role = "user", content = "Anew." } }, open:sent().messages)
  end)

  it("schema-empty-types: a tool with no parameters has an empty object of them", function()
    for _, parameters in ipairs { {}, { type = "object" }, { type = "object", properties = json.array(), required = {} } } do
      local _, body =
        sent { tools = { { type = "function", ["function"] = { name = "now", parameters = parameters } } } }
      assert.truthy(body:find('"properties":{}', 1, true) and body:find('"type":"object"', 1, true))
      assert.is_nil(body:find("required"))
    end
  end)

  it("keeps parameters in the order declared", function()
    local properties = json.ordered({ z = { type = "string" }, a = { type = "string" } }, { "z", "a" })
    local _, body = sent {
      tools = { { type = "function", ["function"] = { name = "f", parameters = { properties = properties } } } },
    }
    assert.is_true(body:find('"z"') < body:find('"a"'))
  end)

  it("empty-arrays-rejected: an empty list of calls is none, and is not sent back", function()
    local reply, echoed = line.echo(line.message '{"content":"ok","tool_calls":[],"annotations":[]}')
    assert.same({ {}, { role = "assistant", content = "ok" } }, { reply.repairs, echoed })
  end)

  it("content-null: null, absent and empty content are legal, and go back as an empty string", function()
    for _, content in ipairs { '"content":null,', "", '"content":"",' } do
      local reply, echoed = line.echo(
        line.message("{" .. content .. '"tool_calls":[{"id":"a","function":{"name":"now","arguments":"{}"}}]}')
      )
      assert.same({ "", {} }, { echoed.content, reply.repairs })
    end
  end)

  it("content-null: a server that refuses the empty string gets none", function()
    local open <close> =
      line.open { { calls = { { name = "now" } } }, refusing('"content":""', "content must not be empty") }
    assert(open:continue(assert(open:ask())))
    assert.same({ "role", "tool_calls" }, tables.keys(open:sent().messages[2]))
  end)

  it("tool-result-pairing: a server that refuses a user straight after a tool gets a turn between them", function()
    local refusal = line.body("{\"message\":\"Unexpected role 'user' after role 'tool'\"}", 400)
    local open <close> = line.open { refusal, HI }
    open.messages[2], open.messages[3] = { role = "tool", tool_call_id = "a", content = "ok" }, open.messages[1]
    assert.same({ "roles-alternated" }, assert(open:ask()).adjustments)
    assert.same({ role = "assistant", content = "(no reply)" }, open:sent().messages[3])
  end)

  it("max-tokens-name: has one name, which a refusal switches once for the endpoint", function()
    local refusal = '{"error":{"code":"unsupported_parameter","param":"max_tokens"}}'
    local open <close> = line.open({ refusing('"max_tokens"', refusal) }, { params = { max_tokens = 9 } })
    assert.same({ "max-completion-tokens" }, assert(open:ask()).adjustments)
    assert(client.session(open.model, { params = { max_tokens = 9 } }):complete(open.messages))
    assert.same({ 3, 9 }, { #open.requests, open:sent().max_completion_tokens })
  end)

  it("max-tokens-name: does not go back and forth, nor switch for a value that is too large", function()
    local both =
      line.body('{"error":{"code":"unsupported_parameter","message":"max_tokens, max_completion_tokens"}}', 400)
    assert.equal(3, select(3, line.once(both, { params = { max_tokens = 9 } })))
    assert.equal(1, select(3, line.once(line.body("max_tokens is too large", 400), { params = { max_tokens = 9 } })))
  end)

  it("sampling-rejected: a refused temperature is left out, and that is said", function()
    local step = refusing("temperature", '{"error":{"message":"invalid temperature: only 1 is allowed","param":null}}')
    assert.same({ "temperature-omitted" }, line.once(step, { params = { temperature = 0.1 } }).adjustments)
    assert.stub(terminal.notice).called(1)
    assert.equal("request", select(2, line.once(step, { params = { temperature = 0.1 }, exact = true })).kind)
  end)

  it("sampling-rejected: a setting that only the user sends is never left out", function()
    local _, failure =
      line.once(refusing("top_k", "Unrecognized request argument: top_k"), { params = { top_k = 40, temperature = 0 } })
    assert.equal("HTTP 400: Unrecognized request argument: top_k", failure.message)
  end)

  it("usage-irregular: a stream asks for usage, unless that is refused or switched off", function()
    assert.same({ include_usage = true }, sent({ stream = true }).stream_options)
    assert.is_nil(sent({ stream = true, model = { wire = { stream_usage = "omit" } } }).stream_options)
    assert.same(
      { "stream-usage-omitted" },
      line.once(refusing("stream_options", "Unknown parameter: stream_options"), { stream = true }).adjustments
    )
  end)

  it("tools-versus-thinking: has no tool_choice, and a refusal of tools with reasoning says what to do", function()
    assert.is_nil(sent().tool_choice)
    local _, failure = line.once(line.body("Function tools with reasoning_effort are not supported", 400))
    assert.matches("use %-%-api responses", failure.message)
    assert.is_true(failure.fatal)
  end)

  it("broken-unicode: is valid UTF-8 though a tool's output was cut mid-character", function()
    local open <close> = line.open { HI }
    open.messages[1].content = ("日本"):sub(1, 4)
    assert(open:ask())
    assert.equal("日\u{FFFD}", open:sent().messages[1].content)
    assert.truthy(utf8.len(open.requests[1].body))
  end)
end)
