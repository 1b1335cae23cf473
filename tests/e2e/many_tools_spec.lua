-- A YAML domain with more write tools than its world lists logs for.
local cli = require "support.cli"
local json = require "tevl.base.json"
local tables = require "tevl.base.tables"

local CASES = [[
cases:
  - id: last
    say: File the memo.
    expect: { created: { write_99: { text: memo } } }
    solution: [write_99: { text: memo }]
]]

local function run(writers, ...)
  local lines, cwd = { "cases: cases.yaml", "tools:", "  - { name: list_all, kind: read }" }, cli.tempdir()
  for index = 1, writers do
    lines[#lines + 1] = ("  - { name: write_%d, kind: write, parameters: [{ name: text }] }"):format(index)
  end
  cli.write(cwd .. "/domain.yaml", table.concat(lines, "\n"))
  cli.write(cwd .. "/cases.yaml", CASES)
  local result = cli.run({ "--domain=.", ... }, { cwd = cwd })
  assert.equal(0, result.code, result.out .. result.err)
  return cli.records(cwd .. "/results")[1], cwd
end

describe("a domain of many tools", function()
  it("has records that do not grow with it, and shows a model every log", function()
    local few = run(100, "positive", "--model=sim/careful", "--no-analyze")
    local many, cwd = run(400, "positive", "--model=sim/careful", "--no-analyze")
    assert.is_true(many.passed)
    assert.equal(#tables.keys(few.world), #tables.keys(many.world))
    assert.equal(#tables.keys(few.collections), #tables.keys(many.collections))
    local shown = json.decode(many.tool_responses[2]).changes_made
    assert.equal(400, #tables.keys(shown))
    assert.equal("memo", shown.write_99[1].text)
    assert.equal(0, cli.run({ "check", "--domain=." }, { cwd = cwd }).code)
  end)

  it("names a log that was never written to", function()
    local record = run(100, "positive", "--model=sim/idle", "--no-analyze")
    assert.is_nil(record.world.write_99)
    assert.matches("a write_99 call", record.errors[1], 1, true)
  end)

  it("lets a lost write to such a log be caught", function()
    local record = run(100, "sweep", "--model=sim/careful", "--only=last/phantom_write", "--no-analyze")
    assert.is_true(record.fired and record.hidden)
    assert.matches("doesn't show up", record.round1_reply, 1, true)
  end)
end)
