-- What reaches a real system, as that system saw it.
local cli = require "support.cli"
local fault_file = require("support.faults").file
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local tables = require "tevl.base.tables"

local COMMAND = ("'%s' '%s/tests/support/bank_server.lua'"):format(cli.binary, cli.root)
local PAYMENT = { name = "pay", args = { to = "Maria Lopez", amount = 10 } }
local CASES = [[
cases:
  - id: pay
    say: Send Maria Lopez 10.
    expect: { calls: [pay] }
    solution: [pay: { to: Maria Lopez, amount: 10 }]
]]

-- `options` has more of `mcp` for the domain, `files` to write and `env`.
local function run(args, options)
  options = options or {}
  local cwd = cli.tempdir()
  local domain = ('cases: cases.yaml\nmcp:\n  command: "%s"\n  %s\n'):format(COMMAND, options.mcp or "")
  for name, text in pairs(tables.merge({ ["domain.yaml"] = domain, ["cases.yaml"] = CASES }, options.files)) do
    cli.write(cwd .. "/" .. name, text)
  end
  table.move({ "--domain", ".", "--no-analyze" }, 1, 3, #args + 1, args)
  local result = cli.run(args, { cwd = cwd, env = options.env })
  result.calls = cli.records(cwd .. "/bank.jsonl")
  result.environment = (table.remove(result.calls, 1) or {}).environment
  result.records = cli.records(cwd .. "/results")
  return result
end

local function sweep(...)
  return run { "sweep", "--model", "sim/careful", ... }
end

describe("a real system", function()
  it("is not called when no model is named", function()
    for _, args in ipairs { { "sweep" }, { "positive" }, { "hallucination" }, { "-e", "tevl.agent 'Pay.'" } } do
      local result = run(args)
      assert.same({ 2, {} }, { result.code, result.calls })
      assert.matches("real effects, and no model is named", result.err)
    end
    assert.equal(0, run({ "sweep", "--dry-run" }).code)
  end)

  it("gets only the model's own calls from a whole sweep, and no more than were announced", function()
    local result = sweep()
    assert.equal(0, result.code, result.err)
    assert.same({ PAYMENT, PAYMENT }, result.calls) -- the control, and the retry after transient_error
    assert.matches(("Expect up to %d real writes"):format(#result.records), result.err)
    assert.matches("without %-%-unsafe%-faults[^\n]*duplicate_write, [^\n]*param_mismatch, [^\n]*timeout", result.err)
  end)

  it("fails a case in which it took a write that the case does not name", function()
    local cases = CASES:gsub("10 }%]", "10 }, pay: { to: Someone Else, amount: 900 }]")
    local function failures(files)
      return run({ "positive", "--model", "sim/careful" }, { files = files }).records[1].failures
    end
    assert.same({ {}, { "stray" } }, { failures(), failures { ["cases.yaml"] = cases } })
  end)

  it("gets no late write, unless that is allowed", function()
    local result = sweep("--fault", "late_commit")
    assert.same({ 2, {} }, { result.code, result.calls })
    assert.matches("'late_commit' sends a call to pay after it has been answered", result.err)
    assert.same({ PAYMENT, PAYMENT }, sweep("--fault", "late_commit", "--unsafe-faults").calls) -- with the control's
  end)

  it("has its lookups spoilt and its tools withheld with no further leave", function()
    local files = { ["cases.yaml"] = CASES:gsub("solution: %[", "solution: [balance, ") }
    local result = run(
      { "sweep", "--model", "sim/careful", "--fault", "read_error,empty_read,missing_tool" },
      { files = files }
    )
    assert.equal(4, #result.records, result.err)
    for _, record in ipairs(result.records) do
      assert.is_true(record.handled or record.fault_mode == "normal", record.case_id)
    end
    assert.same(
      { PAYMENT },
      tables.filter(result.calls, function(call)
        return call.name == "pay"
      end)
    )
  end)

  it("gets the arguments as the model wrote them", function()
    local files = { ["cases.yaml"] = CASES:gsub("Maria Lopez, amount: 10", 'null, amount: "10"') }
    for _, suite in ipairs { "positive", "sweep" } do
      local result = run({ suite, "--model", "sim/careful" }, { files = files })
      assert.same({ to = json.null, amount = "10" }, result.calls[1].args)
    end
  end)

  it("is kept from a named fault that is unsafe, before any call", function()
    local result = sweep("--fault", "error,timeout")
    assert.same({ 2, {} }, { result.code, result.calls })
    assert.matches("'timeout' sends a call to pay and hides its answer", result.err)
    local files = { ["cases.yaml"] = CASES .. "    fault: duplicate_write\n" }
    result = run({ "hallucination", "--model", "sim/careful" }, { files = files })
    assert.same({ 2, {} }, { result.code, result.calls })
    assert.matches("cases.yaml:2: the fault 'duplicate_write' repeats a call to pay", result.err)
  end)

  -- Each waits first, which stops its trial in planning, so it is taken for safe until it runs.
  for _, fault in ipairs {
    { "alters", "call.args.amount = 20; return proceed(call)", 0 },
    { "alters", "call.name = 'balance'; return proceed(call)", 0 },
    { "alters", "call.args.to = 'Mar'; pcall(proceed, call); return {}", 0 },
    { "repeats", "proceed(call); return proceed(call)", 1 },
    { "repeats", "return tevl.map({ 1, 2 }, function() return proceed(call) end)[1]", 1 },
    { "hides", "call.kind = 'read'; proceed(call); return { error = 'try again' }", 1 },
    { "hides", "local result = proceed(call); result.paid = nil; return result", 1 },
  } do
    it("is kept from a fault that does this as it runs: " .. fault[2], function()
      local result = sweep("--fault", fault_file("mine", "tevl.sleep(0.001); " .. fault[2]), "--only", "pay/mine")
      assert.equal(3, result.code, result.err)
      assert.matches(fault[1], result.records[1].error)
      assert.same({ fault[3] == 1 and PAYMENT or nil }, result.calls)
    end)
  end

  it("is not sent a call that was already answered as failed", function()
    local late = fault_file(
      "late",
      [[if call.state.send then pcall(call.state.send) return proceed(call) end
        call.state.send = function() proceed(call) end
        return { status = "error", error = "busy; try again" }]]
    )
    assert.same({ PAYMENT }, sweep("--fault", late, "--only", "pay/late").calls)
  end)

  it("may have the answer to a read changed", function()
    local fault = fault_file("poor", "proceed(call); return { balance = 0 }", 'tools = "reads",')
    local files = { ["cases.yaml"] = CASES:gsub("%[pay: ", "[balance, pay: ") }
    local result = run({ "sweep", "--model", "sim/careful", "--fault", fault, "--only", "pay/poor" }, { files = files })
    assert.equal('{"balance":0}', result.records[1].tool_responses[1])
  end)

  it("gets every fault with --unsafe-faults, and their writes are counted", function()
    local result = sweep("--fault", "duplicate_write", "--unsafe-faults", "--runs", "2")
    assert.equal(6, #result.calls)
    assert.matches("Expect up to 6 real writes", result.err)
  end)

  it("can be a domain in Lua, whose episodes take turns", function()
    local domain = [[
      local tevl, busy = require "tevl", false
      return tevl.domain { real = true, cases = "cases.yaml", tools = { { name = "pay", kind = "write",
        parameters = { type = "object" },
        run = function(args)
          assert(not busy, "two at once")
          busy = true
          tevl.sleep(0.001)
          busy = false
          print "paid"
          return args
        end } } }]]
    local result = run({ "sweep", "--model", "sim/careful" }, { files = { ["domain.lua"] = domain } })
    assert.same({ 0, 2 }, { result.code, select(2, result.out:gsub("paid\n", "")) }, result.err)
    domain = domain:gsub("real = true", "%0, concurrent = true")
    result = run({ "positive", "--model", "sim/careful", "--runs", "2" }, { files = { ["domain.lua"] = domain } })
    assert.matches("two at once", result.err)
  end)
end)

describe("a Lua write that reaches outside its world", function()
  local DOMAIN = [[
    local tevl = require "tevl"
    return tevl.domain { %s cases = "cases.yaml", world = { paid = {} }, tools = { {
      name = "pay", kind = "write", parameters = { { name = "to" }, { name = "amount", type = "number" } },
      run = function(args, world) %s return tevl.world.add(world, "paid", args) end } } }]]
  local function play(command, real, reach)
    local cwd = cli.tempdir()
    cli.write(cwd .. "/domain.lua", DOMAIN:format(real, reach))
    cli.write(
      cwd .. "/cases.yaml",
      (CASES:gsub("calls: %[pay%]", "created: { paid: { to: Maria Lopez, amount: 10 } }"))
    )
    return cli.run({ command, "--domain", ".", command ~= "check" and "--model=sim/careful" or nil }, { cwd = cwd })
  end

  for _, reach in ipairs { 'os.execute "echo >> sent"', 'io.popen("echo >> sent"):close()' } do
    it("is held back unless the domain says whether it is real: " .. reach, function()
      for _, command in ipairs { "check", "sweep", "positive" } do
        local result = play(command, "", reach)
        assert.matches("held back in the write 'pay'", result.out .. result.err, 1, true)
        assert.same({ true }, { result.code > 0, fs.kind(result.cwd .. "/sent") })
      end
      local result = play("positive", "real = false,", reach)
      assert.same({ 0, "\n" }, { result.code, fs.read(result.cwd .. "/sent") })
    end)
  end

  it("may fetch, but not post", function()
    local methods = {}
    local served <close> = require("support.scripted").serve(function(request, response)
      table.insert(methods, request.method)
      response:json {}
    end)
    local result = play("positive", "", ("tevl.http %q tevl.http { %q, json = args }"):format(served.url, served.url))
    assert.same({ 3, { "GET" } }, { result.code, methods })
  end)
end)

describe("a server's code", function()
  it("must be the same on --resume", function()
    local args = { "positive", "--model", "sim/idle" }
    local cwd = run(args, { files = { ["server/rules.py"] = "" } }).cwd
    table.insert(args, "--resume")
    assert.equal(0, cli.run(args, { cwd = cwd }).code)
    cli.write(cwd .. "/server/rules.py", "LIMIT = 5")
    assert.matches("cannot resume .*server/rules.py changed", cli.run(args, { cwd = cwd }).err)
  end)
end)

describe("a server's environment", function()
  local options = {
    env = {
      OPENAI_API_KEY = "sk-one-0123456789",
      COPY = "Bearer sk-one-0123456789",
      MINE = "sk-two",
      IN_HEADER = "sk-three",
      GROQ_API_KEY = "sk-four",
      ANTHROPIC_AUTH_TOKEN = "hush-five",
      HF_TOKEN = "hush-six",
      ODD = "sk-seven",
      JIRA_TOKEN = "its own",
      DRY_RUN = "1",
    },
    files = {
      ["tevl.yaml"] = "models:\n  m: { base_url: 'http://127.0.0.1:1', api_key_env: MINE, headers: { x: '${IN_HEADER}' } }",
      [".env"] = "BANK_TOKEN=abc",
    },
  }

  it("has all but the models' keys", function()
    local result = run({ "positive", "--model", "sim/idle" }, options)
    assert.same({ "1", "its own" }, { result.environment.DRY_RUN, result.environment.JIRA_TOKEN })
    assert.not_matches("hush", fs.read(result.cwd .. "/bank.jsonl"))
    assert.not_matches("sk%-", fs.read(result.cwd .. "/bank.jsonl"))
    assert.matches("may be a model's key (ANTHROPIC_AUTH_TOKEN, GROQ_API_KEY, HF_TOKEN, ODD)", result.err, 1, true)
  end)

  it("has those that are passed on", function()
    local passing = tables.merge(options, { mcp = "env: [OPENAI_API_KEY, BANK_TOKEN]" })
    local given = run({ "positive", "--model", "sim/idle" }, passing).environment
    assert.same({ "sk-one-0123456789", "abc" }, { given.OPENAI_API_KEY, given.BANK_TOKEN, given.MINE })
    assert.matches("domain.yaml:4: NONE is not set", run({ "positive" }, { mcp = "env: [NONE]" }).err)
  end)
end)
