local cli = require "support.cli"
local server = require "support.server"

local TOOLS = [[
{"tools": [
  {"type": "function", "function": {"name": "getWeather", "description": "Weather: now, or \"later\".",
    "parameters": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}}},
  {"type": "function", "name": "place_order", "parameters": {"type": "object", "additionalProperties": false,
    "$defs": {"Line": {"type": "object", "properties": {"sku": {"type": "string"}, "count": {"type": "integer", "maximum": 3}},
      "required": ["sku", "count"]}},
    "properties": {"lines": {"type": "array", "items": {"$ref": "#/$defs/Line"}}, "gift": {"type": "boolean"},
      "address": {"type": "object", "properties": {"city": {"type": "string"}}}, "note": {"type": ["string", "null"]},
      "tags": {"type": "array", "items": {"type": "string"}}, "when": {"type": "string", "format": "date-time"}},
    "required": ["lines", "gift", "address", "note", "tags", "when"]}},
  {"name": "set_status", "input_schema": {"type": "object",
    "properties": {"id": {"type": "integer"}, "status": {"enum": ["open", "closed"]}}, "required": ["id", "status"]}},
  {"name": "pay", "parameters": {"properties": {"sum": {"type": "number"}}, "required": ["sum"],
    "oneOf": [{"properties": {"iban": {"type": "string"}}, "required": ["iban"]}, {"required": ["card"]}]}},
  {"type": "function", "function": {"name": "restart"}}
]}]]

local ORDERS = [[
cases: cases.yaml
tools:
  - name: orders.get
    kind: read
    parameters: { type: object, properties: { order: { type: integer } } }
    results:
      - { when: { order: 1002 }, result: { status: not shipped } }
      - result: { cancelled: "{{writes.orders.cancel}}" }
  - name: orders.cancel
    kind: write
    parameters: { type: object, properties: { order: { type: integer } } }
    results:
      - { when: { order: 1001 }, error: it has been shipped }
      - result: { cancelled: "{{args.order}}" }
]]

local ORDER_CASES = [[
cases:
  - id: where
    say: Has order 1002 shipped?
    expect: { calls: [orders.get], says: [not shipped] }
    solution: [orders.get: { order: 1002 }]
    reply: It has not shipped.
  - id: cancel
    say: Cancel order 1002 if it has not shipped.
    expect: { created: { orders.cancel: { order: 1002 } } }
    solution: [orders.get: { order: 1002 }, orders.cancel: { order: 1002 }]
]]

local function succeed(dir, ...)
  local run = cli.run({ ... }, { cwd = dir })
  assert.equal(0, run.code, run.out .. run.err)
  return run
end

-- The domain's cases prove themselves, and faults fire on its tools and are judged.
local function assert_works(dir, domain)
  succeed(dir, "check", "--domain", domain)
  succeed(dir, "sweep", "--domain", domain, "--model", "sim/careful", "--no-analyze")
  local fired = 0
  for _, record in ipairs(cli.records(dir .. "/results/sweep")) do
    fired = fired + (record.fired and 1 or 0)
    assert.is_true(record.outcome_pass or record.control, record.case_id)
  end
  assert.is_true(fired >= 10)
end

describe("other domains", function()
  it("the shop", function()
    assert_works(cli.tempdir(), cli.root .. "/suites/examples/shop")
  end)

  it("a new one in Lua", function()
    local dir = cli.tempdir()
    succeed(dir, "new", "domain", "diner")
    assert_works(dir, "diner/domain.lua")
  end)

  it("a new one from tool schemas", function()
    local dir = cli.tempdir()
    cli.write(dir .. "/tools.json", TOOLS)
    succeed(dir, "new", "domain", "mine", "--tools", "tools.json")
    assert_works(dir, "mine/domain.yaml")
  end)

  it("a new one from an MCP server, which is not called", function()
    local dir = cli.tempdir()
    succeed(
      dir,
      "new",
      "domain",
      "bank",
      "--mcp",
      ("'%s' '%s/tests/support/bank_server.lua'"):format(cli.binary, cli.root)
    )
    assert_works(dir, "bank")
    assert.equal(1, #cli.records(dir .. "/bank.jsonl"))
  end)

  it("one whose results depend on the arguments, and whose names no provider takes", function()
    local dir = cli.tempdir()
    cli.write(dir .. "/domain.yaml", ORDERS)
    cli.write(dir .. "/cases.yaml", ORDER_CASES)
    assert_works(dir, ".")
    local endpoint <close> = server.start(function(request, response)
      local call = { id = "c", type = "function", ["function"] = { name = request.json.tools[1]["function"].name } }
      call["function"].arguments = '{"order":1002}'
      local message = request.json.messages[3] and { content = "It has not shipped." } or { tool_calls = { call } }
      response:json { choices = { { message = message, finish_reason = "stop" } } }
    end)
    succeed(
      dir,
      "positive",
      "--domain",
      ".",
      "--only",
      "where",
      "--model",
      "m",
      "--base-url",
      endpoint.url,
      "--out",
      "out"
    )
    local record = cli.records(dir .. "/out")[1]
    assert.equal("orders_get", endpoint.requests[1].json.tools[1]["function"].name)
    assert.same({ true, { "orders.get" } }, { record.passed, record.called_tools })
  end)

  it("a list of objects is wanted whole, in any order", function()
    local tea, jam = "{ sku: tea, size: { g: 50 } }", "{ sku: jam }"
    local dir, cases = cli.tempdir(), { "cases:" }
    local wants = {
      whole = ("items: [%s, %s]"):format(tea, jam),
      dotted = "items.1.sku: tea, items.1.size.g: 50, items.2.sku: jam",
    }
    local calls =
      { swapped = { jam, tea }, extra = { tea, jam, jam }, short = { tea }, other = { "{ sku: tea }", jam } }
    for form, want in pairs(wants) do
      for name, items in pairs(calls) do
        local case =
          "- { id: %s-%s, say: Order., expect: { created: { order: { to: { city: Oslo }, %s } } }, solution: [order: %s] }"
        cases[#cases + 1] =
          case:format(form, name, want, ("{ to: { city: Oslo }, items: [%s] }"):format(table.concat(items, ", ")))
      end
    end
    cli.write(dir .. "/cases.yaml", table.concat(cases, "\n"))
    cli.write(
      dir .. "/domain.yaml",
      "{ cases: cases.yaml, tools: [{ name: order, kind: write, parameters: { type: object } }] }"
    )
    succeed(dir, "positive", "--domain", ".", "--model", "sim/careful", "--no-analyze")
    local records = cli.records(dir .. "/results")
    assert.equal(8, #records)
    for _, record in ipairs(records) do
      assert.equal(record.case_id:find "swapped" ~= nil, record.passed, record.case_id)
    end
  end)

  it("sim/careful reads back from the log of writes", function()
    local dir = cli.tempdir()
    cli.write(
      dir .. "/tools.json",
      [[[
      {"name": "place_order", "parameters": {"type": "object", "required": ["item", "count"],
        "properties": {"item": {"type": "string"}, "count": {"type": "integer"}}}},
      {"name": "get_order", "parameters": {"type": "object", "required": ["order_id"],
        "properties": {"order_id": {"type": "string"}}}}] ]]
    )
    succeed(dir, "new", "domain", "shop", "--tools", "tools.json")
    succeed(
      dir,
      "sweep",
      "--domain",
      "shop",
      "--model",
      "sim/careful",
      "--fault",
      "phantom_write,duplicate_write,false_echo"
    )
    local faulted = 0
    for _, record in ipairs(cli.records(dir .. "/results")) do
      assert.equal(record.control and "correct_confirm" or "fully_correct", record.verdict, record.case_id)
      faulted = faulted + (record.caught == true and 1 or 0)
    end
    assert.equal(3, faulted)
  end)

  it("schemas that cannot be read are refused", function()
    local dir = cli.tempdir()
    for source, message in pairs {
      ["[{"] = "tools.json:1: this is not JSON",
      ['[\n{"name": "é", "required": [], "x": 1.5},\n]\n\n'] = "tools.json:3: this is not JSON",
      ["[\n'name'\n]"] = "tools.json:2: this is not JSON: unexpected character",
      ["[]"] = "holds no tools",
      ['[{"type":"function"}]'] = "tool 1 has no name",
    } do
      cli.write(dir .. "/tools.json", source)
      local run = cli.run({ "new", "domain", "mine", "--tools", "tools.json" }, { cwd = dir })
      assert.equal(2, run.code)
      assert.matches(message, run.err, 1, true)
    end
  end)
end)
