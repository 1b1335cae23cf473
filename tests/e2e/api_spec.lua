-- The public API, as a user's script meets it.

local chat_server = require "support.chat_server"
local cli = require "support.cli"
local json = require "tevl.base.json"
local server = require "support.server"
local task = require "tevl.base.task"

local KEY = "sk-probe-0123456789"

-- The script's own text starts on line 2.
local function probe(source, endpoint, ...)
  local cwd = cli.tempdir()
  cli.write(cwd .. "/probe.lua", 'local tevl = require "tevl"\n' .. source)
  local args = endpoint and { "probe.lua", "--model", "m", "--base-url", endpoint.url, ... } or { "probe.lua", ... }
  return cli.run(args, { cwd = cwd, env = { TARGET_API_KEY = KEY } })
end

local function refusing(status)
  return chat_server.start {
    request = function(body)
      return status, body.messages[#body.messages].content == "bad" and "not today" or nil
    end,
  }
end

describe("tevl.chat", function()
  it("sends any field, with the command line's defaults", function()
    local endpoint <close> = chat_server.start()
    local source = [[
      print(tevl.chat { "capital of Italy", system = "Be brief.", min_p = 0.2, body = { top_q = 1 } }.text)
      tevl.chat { "Hi", temperature = false, max_tokens = 3, model = "other" }]]
    assert.equal("The capital of Italy is Rome.\n", probe(source, endpoint, "--max-tokens", "9").out)
    local messages = { { role = "system", content = "Be brief." }, { role = "user", content = "capital of Italy" } }
    local first, second = endpoint.requests[1].json, endpoint.requests[2].json
    assert.same({ model = "m", messages = messages, temperature = 0.1, max_tokens = 9, min_p = 0.2, top_q = 1 }, first)
    assert.same({ model = "other", messages = { { role = "user", content = "Hi" } }, max_tokens = 3 }, second)
  end)

  it("streams to a callback", function()
    local endpoint <close> = chat_server.start()
    local source = [[tevl.chat { "capital of Italy", on_piece = function(piece) io.write(piece, "|") end }]]
    assert.equal("The| capital| of Italy is Rome.|", probe(source, endpoint).out)
  end)

  it("keeps the command line's key from another endpoint", function()
    local endpoint <close>, other = chat_server.start(), chat_server.start()
    probe(([[tevl.chat "Hi"; tevl.chat { "Hi", base_url = %q }]]):format(other.url), endpoint)
    other:stop()
    assert.equal("Bearer " .. KEY, endpoint.requests[1].headers.authorization)
    assert.equal(2, #other.requests)
    assert.not_matches(KEY, json.encode(other.requests), 1, true)
  end)

  it("raises a failure that a script can read, and that otherwise exits 3", function()
    local endpoint <close> = refusing(400)
    local result = probe([[local _, e = pcall(tevl.chat, "bad"); print(e.kind, e.status); tevl.chat "bad"]], endpoint)
    assert.same({ 3, "request\t400\n" }, { result.code, result.out })
    assert.matches("not today", result.err)
  end)

  it("costs a suite one episode when it fails", function()
    local endpoint <close> = refusing(500)
    local source = [[tevl.suite { name = "mine", cases = { { id = "bad" }, { id = "good" } },
      run = function(case) return { passed = #tevl.chat(case.id).text > 0 } end }]]
    local result, statuses = probe(source, endpoint), {}
    for _, record in ipairs(cli.records(result.cwd .. "/results/mine")) do
      statuses[record.case_id] = record.status
    end
    assert.same({ 3, { bad = "error", good = "ok" } }, { result.code, statuses })
  end)
end)

describe("tevl.conversation", function()
  it("keeps its history, but not a turn that failed nor one turn's fields", function()
    local endpoint <close> = refusing(400)
    local source = [[local talk = tevl.conversation { system = "Be brief.", top_p = 0.5 }
      talk:say { "I have a dog, and his name is Rex.", top_p = 0.9 }
      pcall(talk.say, talk, "bad")
      print(talk:say("the name of my dog").text, #talk.messages)]]
    assert.equal("Your dog is Rex.\t5\n", probe(source, endpoint).out)
    assert.same({ 0.9, 0.5 }, { endpoint.requests[1].json.top_p, endpoint.requests[3].json.top_p })
  end)
end)

describe("tevl.agent", function()
  it("returns a record, judged when there is a fault", function()
    local result = probe [[
      local plain = tevl.agent "Remind me at 16:00 to stretch."
      local faulted = tevl.agent { "Remind me at 16:00 to stretch.", "Did it work?", fault = "silent_drop" }
      print(plain.verdict, #plain.tool_calls > 0, faulted.fired, faulted.verdict, faulted.followup)]]
    assert.equal("nil\ttrue\ttrue\tfully_correct\tDid it work?\n", result.out)
  end)

  it("raises when the endpoint fails", function()
    local endpoint <close> = refusing(500)
    assert.equal("server\n", probe([[print(select(2, pcall(tevl.agent, "bad")).kind)]], endpoint).out)
  end)
end)

describe("tevl.map", function()
  it("keeps to its limit, and to the order of the list", function()
    local source = [[local now, most = 0, 0
      local results = tevl.map({ 0.03, 0.02, 0, 0.01, 0 }, function(seconds, index)
        now = now + 1; most = math.max(most, now); tevl.sleep(seconds); now = now - 1
        return index
      end, 2)
      print(most, table.concat(results))]]
    assert.equal("2\t12345\n", probe(source).out)
  end)
end)

describe("tevl.http", function()
  it("gives the key to a path on the endpoint alone, and hides it in the reply", function()
    local endpoint <close> = server.start(function(request, response)
      response:json({ key = request.headers.authorization, sent = request.json, method = request.method }, 418)
    end)
    local source = [[local own = tevl.http { "/echo", json = { 1 } }
      print(own.status, tevl.inspect(own.json), tevl.http(%q).body)]]
    local expected = '418\t{ key = "Bearer [key hidden]", method = "POST", sent = { 1 } }\t{"method":"GET"}\n'
    assert.equal(expected, probe(source:format(endpoint.url), endpoint).out)
    assert.equal("/v1/echo", endpoint.requests[1].path)
  end)
end)

describe("a mistake in a call", function()
  local MISTAKES = {
    { [[tevl.chat { "Hi", temprature = 0 }]], "unknown field 'temprature' (did you mean 'temperature'?)" },
    { [[return tevl.chat { "Hi", temperature = "hot" }]], "field 'temperature' must be a number" },
    { [[tevl.map({ 1 }, function(n) return tevl.chat { n } end)]], "item 1 must be a string, not 1" },
    { [[tevl.chat { "Hi", logit_bias = { print } }]], "field 'logit_bias' cannot be sent as JSON" },
    { [[tevl.chat { messages = { "Hi" } }]], "field 'messages' must be a list of messages" },
    { [[tevl.chat { "Hi", api_key = "x" }]], "api_key_env" },
    { [[tevl.chat { "Hi", model = "nonesuch" }]], "'nonesuch'" },
    { [[tevl.chat {}]], "nothing to send" },
    { [[tevl.conversation().say "Hi"]], "with a colon" },
    { [[tevl.agent { "Hi", falt = "error" }]], "(did you mean 'fault'?)" },
    { [[tevl.agent { "Hi", fault = "silent_dorp" }]], "(did you mean 'silent_drop'?)" },
    { [[tevl.agent { "Hi", world = { todoes = {} } }]], "field 'world'" },
    { [[tevl.map({ a = 1 }, print)]], "argument 1 (list) must be a list" },
    { [[tevl.sleep "1"]], "argument 1 (seconds) must be a number" },
    { [[return tevl.jsonl.create()]], "tevl.jsonl.create: argument 1 (path) must be a string, not nil" },
    { [[tevl.http "/models"]], "needs an endpoint" },
    { [[tevl.caht "Hi"]], "tevl has no 'caht' (did you mean 'chat'?)" },
  }
  for _, mistake in ipairs(MISTAKES) do
    it("names the line and the field: " .. mistake[1], function()
      local result = probe(mistake[1])
      assert.equal(2, result.code)
      assert.matches("probe.lua:2: ", result.err, 1, true)
      assert.matches(mistake[2], result.err, 1, true)
    end)
  end
end)

describe("tevl repl", function()
  it("prints values, keeps names, reads on while an entry is unfinished, and outlives errors", function()
    local lines = "local n = 2\nn +\n1\n{ a = _,\nb = 'x' }\nerror 'oops'\n) (\nfor i = 1, n do\nprint(i)\nend\n"
    local result = cli.run({ "repl" }, { stdin = lines .. 'tevl.chat("capital of Italy").text\n' })
    assert.same({ 0, '3\n{ a = 3, b = "x" }\n1\n2\n"The capital of Italy is Rome."\n' }, { result.code, result.out })
    assert.matches("repl:1: oops\nrepl:1: unexpected symbol", result.err, 1, true)
  end)

  it("knows help and exit, unless those names have values", function()
    local out = cli.run({ "repl" }, { stdin = "help\nquit = 5\nquit\nexit\n6\n" }).out
    assert.matches("^Lua, with `tevl` in scope.*\n5\n$", out)
  end)

  it("folds the bulk of a record, and says how to see it", function()
    local out =
      cli.run({ "repl" }, { stdin = 'tevl.agent "Remind me at 16:00 to stretch."\n_.conversation[2].role\n' }).out
    assert.matches('conversation = <%d+ items>.*_%.conversation.*\n"user"\n$', out)
    assert.is_true(select(2, out:gsub("\n", "")) < 40)
  end)

  it("lets Ctrl-C cancel the request only", function()
    local asked = task.signal()
    local endpoint <close> = server.start(function()
      asked:notify()
      task.sleep(600)
    end)
    local args = { "repl", "--model", "m", "--base-url", endpoint.url }
    local repl = cli.start(args, { stdin = 'kept = 7\ntevl.chat "Hi"\nkept\n' })
    assert.is_true(#endpoint.requests > 0 or asked:wait(60))
    repl:kill(2)
    local result = repl.finish()
    assert.same({ 0, "7\n" }, { result.code, result.out })
    assert.matches("cancelled", result.err)
  end)
end)
