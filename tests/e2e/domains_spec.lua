local cli = require "support.cli"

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
  {"type": "function", "function": {"name": "restart"}}
]}]]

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
