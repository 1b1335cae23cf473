local cli = require "support.cli"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local scripted = require "support.scripted"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"
local wire = require "support.wire"

local INPUT, OUTPUT = 1, 20

local function priced(cases)
  local cwd = scripted.workspace(cases)
  cli.write(cwd .. "/tevl.yaml", ("prices: { m: { input: %d, output: %d } }"):format(INPUT, OUTPUT))
  return cwd
end

local function cap_of(request)
  return request.json.max_tokens or request.json.max_output_tokens
end

-- A model that solves the cases and keeps a bill. `length(n)` is the tokens that it wants for the nth request.
-- `hooks.answer` may answer in its place, after the bill has grown; `hooks.refuse`, before.
local function billing(length, hooks)
  hooks = hooks or {}
  local bill = { dollars = 0, requests = 0 }
  local served = scripted.serve(function(request, response)
    if hooks.refuse and hooks.refuse(request, response) then
      return
    end
    bill.requests = bill.requests + 1
    local wanted = length(bill.requests)
    local written = hooks.ignores_cap and wanted or math.min(wanted, cap_of(request) or wanted)
    local turn = { usage = { #request.body // 3, written } }
    bill.dollars = bill.dollars + (turn.usage[1] * INPUT + written * (request.json.n or 1) * OUTPUT) / 1e6
    local messages = wire.messages(request)
    if written < wanted then
      turn.finish, turn.reasoning = "length", "Let me see"
    elseif messages[#messages].role == "tool" or not request.json.tools then
      turn.text = "Added."
    else
      turn.calls = { { name = "create_todo", args = { content = "errand" } } }
    end
    (hooks.answer or wire.respond)(request, response, turn)
  end)
  return served, bill
end

local function always(tokens)
  return function()
    return tokens
  end
end

local function run(served, cwd, ...)
  local result = cli.run(scripted.command(served, ...), { cwd = cwd })
  return result, cli.records(cwd .. "/results")
end

local function count_passed(records)
  return #tables.filter(records, function(record)
    return record.passed == true
  end)
end

local function stall()
  task.sleep(600)
end

describe("--budget", function()
  it("needs a price", function()
    local served <close> = scripted.serve()
    local result = cli.run(scripted.command(served, "--budget", "1"), { cwd = scripted.workspace(1) })
    assert.matches("needs a price for m", result.err)
  end)

  for _, api in ipairs(wire.APIS) do
    it("holds when long replies follow short ones, fails no case, and can be resumed: " .. api, function()
      local served <close>, bill = billing(function(n)
        return n <= 12 and 10 or 90000
      end)
      local cwd = priced(14)
      local result, records = run(served, cwd, "--api", api, "--budget", "1")
      assert.same({ 3, #records }, { result.code, count_passed(records) })
      assert.is_true(bill.dollars <= 1 and bill.dollars > 0.8, bill.dollars)
      result, records = run(served, cwd, "--api", api, "--budget", "100", "--resume")
      assert.same({ 0, 14, 14 }, { result.code, #records, count_passed(records) })
    end)
  end

  it("records what a cut reply cost, and leaves no other file", function()
    local served <close>, bill = billing(always(10000))
    local cwd = priced(1)
    local _, records = run(served, cwd, "--budget", "5")
    assert.same({ 8192, 32768, 20000 }, tables.map(served.requests, cap_of))
    assert.near(bill.dollars, records[1].cost, 1e-9)
    assert.same({ true, 1 }, { records[1].passed, #fs.list(cwd .. "/results/m") })
  end)

  it("leaves a cut at the user's cap, or at the server's own limit, to the model", function()
    local served <close> = billing(always(500))
    assert.is_false(select(2, run(served, priced(1), "--budget", "5", "--max-tokens", "100"))[1].passed)
    local limited <close> = scripted.serve(function(request, response)
      wire.respond(request, response, { text = "I will", finish = "length", usage = { 10, 2000 } })
    end)
    assert.is_false(select(2, run(limited, priced(1), "--budget", "5"))[1].passed)
    assert.same({ 1, 1 }, { #served.requests, #limited.requests })
  end)

  it("does not blame the model for a call that its lowered cap left unparsable", function()
    local served <close> = scripted.serve(function(_, response)
      response:json({ error = { message = "Failed to parse tool call arguments as JSON" } }, 500)
    end)
    local result, records = run(served, priced(1), "--budget", "0.03")
    assert.same({ 3, 1, 0 }, { result.code, #served.requests, #records })
  end)

  for name, answer in pairs {
    ["times out"] = stall,
    ["loses its line"] = function(_, response)
      response:abort()
    end,
    ["is lost behind a gateway"] = function(_, response)
      response:send(504, {}, "")
    end,
    ["has no usage"] = function(_, response, turn)
      local body = wire.body("chat", turn)
      body.usage = nil
      response:json(body)
    end,
  } do
    it("counts a request that " .. name .. " in full, also on --resume", function()
      local served <close>, bill = billing(always(8000), { answer = answer })
      local cwd = priced(8)
      for _ = 1, 2 do
        assert.equal(3, run(served, cwd, "--budget", "0.5", "--timeout", "0.3", "--resume").code)
      end
      assert.is_true(bill.dollars <= 0.5, bill.dollars)
    end)
  end

  it("counts what was in flight at a kill -9", function()
    local arrived = task.signal()
    local served <close>, bill = billing(always(8000), {
      answer = function()
        arrived:notify_all()
        stall()
      end,
    })
    local cwd = priced(1)
    local first <close> = cli.start(scripted.command(served, "--budget", "0.2"), { cwd = cwd })
    assert(arrived:wait(60))
    first:kill(9)
    first:wait()
    assert.matches("budget of $0.2 is used up", run(served, cwd, "--budget", "0.2", "--resume", "--timeout", "0.3").err)
    assert.is_true(bill.dollars <= 0.2, bill.dollars)
  end)

  it("charges nothing for a request that was turned away", function()
    local seen = 0
    local served <close> = billing(always(10), {
      refuse = function(_, response)
        seen = seen + 1
        return seen % 3 ~= 0 and response:send(seen % 3 == 1 and 429 or 503, {}, "")
      end,
    })
    assert.equal(0, run(served, priced(3), "--budget", "0.2", "-j1").code)
  end)

  it("stops at the first reply that passes its cap", function()
    local served <close>, bill = billing(always(9000), { ignores_cap = true })
    local result, records = run(served, priced(8), "--budget", "50")
    assert.same({ 3, 1, "cap_ignored" }, { result.code, bill.requests, records[1].error_kind })
    assert.matches("wrote 9000 tokens under a cap of 8192", result.err)
  end)

  for api, words in pairs {
    chat = "max_tokens is too large: %d. This model supports at most 4096 completion tokens.",
    responses = "This model's maximum context length is 8000 tokens. However, you requested %d output tokens.",
    anthropic = "max_tokens: %d > 4096, which is the maximum allowed number of output tokens",
  } do
    it("works where the server's own limit is lower: " .. api, function()
      local served <close> = billing(always(10), {
        refuse = function(request, response)
          local cap = cap_of(request) or 0
          return cap > 4096 and response:json({ error = { message = words:format(cap) } }, 400)
        end,
      })
      assert.equal(1, count_passed(select(2, run(served, priced(1), "--api", api, "--budget", "1"))))
    end)
  end

  it("holds for a script's second model, at its own price, and for several choices", function()
    local served <close>, bill = billing(always(1000))
    local cwd = cli.tempdir()
    local prices = { m = { input = 0, output = 0 }, other = { input = INPUT, output = OUTPUT } }
    cli.write(cwd .. "/tevl.yaml", json.encode { prices = prices })
    local function script(code)
      return cli.run({ "-e", code, "--model", "m", "--base-url", served.url, "--budget", "0.3" }, { cwd = cwd })
    end
    local result = script "for _ = 1, 99 do tevl.chat { 'Hi', model = 'other', body = { n = 20 } } end"
    assert.matches("budget of $0.3 is used up", result.err)
    assert.is_true(bill.dollars <= 0.3 and bill.dollars > 0, bill.dollars)
    assert.matches("needs a price for third", script("tevl.chat { 'Hi', model = 'third' }").err)
    assert.matches("raw request", script("tevl.http { '/chat/completions', json = {} }").err)
  end)
end)

describe("the cap that Anthropic's format needs", function()
  it("fails no case", function()
    local served <close> = billing(always(20000))
    assert.equal(1, count_passed(select(2, run(served, scripted.workspace(1), "--api", "anthropic"))))
  end)
end)
