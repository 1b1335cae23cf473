-- Checks the dialects and the test server against the official Python SDKs. $TEVL_PYTHON has `openai` and `anthropic`.

local cli = require "support.cli"
local json = require "tevl.base.json"
local line = require "support.line"
local process = require "tevl.base.process"
local tables = require "tevl.base.tables"
local url = require "tevl.base.url"
local wire = require "support.wire"

local KEY, SYSTEM, QUESTION = "sk-interop-0123456789", "Be brief.", "Add 1, 好吗?"
local TURNS = {
  {
    reasoning = "Two things to do.",
    text = "On it 😀",
    calls = { { name = "add", args = { n = 1 } }, { name = "now" } },
  },
  { text = "Done." },
}

local function python(job)
  local interpreter = assert(os.getenv "TEVL_PYTHON", "set TEVL_PYTHON to a Python that has the SDKs")
  local child <close> =
    assert(process.spawn { interpreter, cli.root .. "/tests/interop/sdk_client.py", stderr = "pipe" })
  child:write(json.encode(job))
  child:close_input()
  local out, err = child:read_all()
  assert.equal(0, (child:wait()), err)
  return json.decode(out)
end

local function by_sdk(api, stream)
  local open <close> = line.open(TURNS)
  local job =
    { api = api, url = open.server.url, stream = stream, tools = line.TOOLS, system = SYSTEM, question = QUESTION }
  return python(job), open.requests
end

local function by_tevl(api, stream, params, turns)
  local open <close> = line.open(turns or TURNS, { model = { api = api }, stream = stream, params = params })
  local model = tables.merge(open.model, {
    access = function()
      return { url = url.parse(open.server.url), key = KEY }
    end,
  })
  open.session = require("tevl.model.client").session(model, open.session.options)
  open.messages = { { role = "system", content = SYSTEM }, { role = "user", content = QUESTION } }
  local first = assert(open:ask())
  return {
    text = first.text,
    reasoning = first.reasoning,
    calls = tables.map(first.tool_calls, function(call)
      return { call.id, call.name, call.args }
    end),
    usage = { first.usage.prompt_tokens, first.usage.completion_tokens },
    answer = assert(open:continue(first)).text,
  },
    open.requests
end

local function essentials(request)
  return { request.path, request.headers["content-type"], request.json }
end

local function assert_same_credentials(expected, found)
  local name = expected["x-api-key"] and "x-api-key" or "authorization"
  assert.matches(KEY, expected[name], 1, true)
  assert.equal(expected[name], found[name])
  -- tevl stays on the version that compatible servers know, while the SDK moves on.
  assert.equal(expected["anthropic-version"] and "2023-06-01", found["anthropic-version"])
end

for _, api in ipairs(wire.APIS) do
  describe("the SDK for " .. api, function()
    for _, stream in ipairs { false, true } do
      it(
        "reads the replies that tevl reads, and sends the requests that it sends" .. (stream and ", streamed" or ""),
        function()
          local expected, sdk_requests = by_sdk(api, stream)
          local found, requests = by_tevl(api, stream, { temperature = 0.5, max_tokens = 99 })
          assert.same(expected, found)
          assert.same(tables.map(sdk_requests, essentials), tables.map(requests, essentials))
          assert_same_credentials(sdk_requests[1].headers, requests[1].headers)
        end
      )
    end

    it("has a type for every field that tevl sends", function()
      -- Reasoning is an extension to chat completions, which OpenAI's types don't have.
      local turns = { tables.merge(TURNS[1]), TURNS[2] }
      turns[1].reasoning = api ~= "chat" and turns[1].reasoning or nil
      local _, requests = by_tevl(api, true, { max_tokens = 99, tool_choice = "required" }, turns)
      local bodies = { requests[1].json, requests[2].json }
      assert.same(bodies, python { api = api, requests = bodies })
    end)
  end)
end
