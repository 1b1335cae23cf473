local cli = require "support.cli"
local config = require("tevl.base").config
local domains = require "tevl.tools.domain"
local failure = require("support.faults").failure
local json = require "tevl.base.json"
local play = require "tevl.run.proof.play"
local support = require "support.cases"
local tevl = require "tevl"

local POST = [[
Tools:
  - Name: ship
    Kind: Write
    Parameters:
      type: OBJECT
      properties:
        code: { type: STRING }
        codes: { type: array, items: { type: string } }
        size: { type: string, enum: [1.10, 007] }
        weight: { type: number, maximum: "9999" }
        to: { $ref: "#/$defs/address" }
      $defs: { address: { properties: { zip: { anyOf: [{ type: string }, { type: "null" }] } } } }
    result: { status: ok, code: 1.10, fee: 1.10, depot: 0042 }
  - name: track
    kind: READ
    description:
    parameters: [{ name: days, type: Integer, required: no }, { name: zone, required: yes, enum: [1e3] }]
]]

local SHOP = [[
return require("tevl").domain {
  world = { apps = { { version = "2.0", price = 5 } } },
  collections = { parts = { fields = { { name = "sku" }, { name = "price", type = "number" } } } },
  tools = { { name = "find", kind = "Read", parameters = { { name = "price" }, { name = "lot" } }, run = print } },
}]]

local function domain_of(name, source)
  local folder = cli.tempdir()
  cli.write(folder .. "/" .. name, source)
  return domains.load { domain = folder }
end

local function load(domain, source)
  return tevl.cases.load({}, domain, support.file(source))[1]
end

describe("a number in YAML", function()
  local post, shop = domain_of("domain.YAML", POST), domain_of("domain.lua", SHOP)

  for written, number in pairs { ["01234"] = 1234, ["1.10"] = 1.1, ["1e3"] = 1000, ["0x1F"] = 31, ["+44"] = 44 } do
    it(written .. " is text for a string, and a number for a number", function()
      local source = [[
anchors: [&one N, &both { code: N, weight: N }]
cases:
  - id: N
    say: { en: N }
    expect:
      created: { ship: { <<: *both, to.zip: { one_of: [*one] } } }
      calls: [ship: { CODE: N, codes: [N], weight: { between: [N, 2000] } }]
      says: N
    solution: [ship: { <<: *both, to: { zip: *one } }]
]]
      local case = load(post, (source:gsub("N", written)))
      local round = case.rounds[1]
      assert.same({ written, written, { written } }, { case.id, round.say, round.expect.says })
      assert.same(
        { code = written, weight = number, ["to.zip"] = { one_of = { written } } },
        round.expect.changes[1].fields
      )
      assert.same(
        { code = written, codes = { written }, weight = { between = { number, 2000 } } },
        round.expect.calls[1].args
      )
      assert.same({ code = written, weight = number, to = { zip = written } }, round.solution.calls[1].args)
    end)
  end

  it("fails a call that drops the zero of a postcode", function()
    local case = load(post, "cases: [{ id: a, say: Ship it., expect: { created: { ship: { code: 01234 } } } }]")
    local function passes(code)
      local script = { { calls = { { name = "ship", args = { code = code } } }, reply = "Done." } }
      return tevl.expect.score(play(case, post, script)).passed
    end
    assert.same({ true, false }, { passes "01234", passes "1234" })
  end)

  it("goes in a world by the fields, the domain's own things, the parameters, and then its form", function()
    local world = load(
      shop,
      [[
cases:
  - { id: a, say: Hi, scored: false, world: {
      parts: [{ id: 1.10, sku: 1e3, price: 019.90 }],
      apps: [{ version: 1.10, price: 1.10, lot: 1.10, fee: 1.10, gain: +5, zip: 01234, phone: +442079460000,
               serial: 123456789012345678901234 }] } }
]]
    ).world
    assert.same({ id = "1.10", sku = "1e3", price = 19.9 }, world.parts[1])
    -- stylua: ignore
    assert.same({
      id = "app-1", version = "1.10", price = 1.1, lot = "1.10", fee = 1.1, gain = 5, zip = "01234",
      phone = "+442079460000", serial = "123456789012345678901234",
    }, world.apps[1])
  end)

  it("is kept in a domain, whose keywords may be in any letter case", function()
    local ship, track = post.tool "ship", post.tool "track"
    assert.same({ "write", "read", "read" }, { ship.kind, track.kind, shop.tool("find").kind })
    assert.same({ status = "ok", code = "1.10", fee = 1.1, depot = "0042" }, ship.canned[1].result)
    local fields = ship.parameters.properties
    assert.same({ "string", { "1.10", "007" }, 9999 }, { fields.code.type, fields.size.enum, fields.weight.maximum })
    assert.equal(
      '{"name":"track","parameters":{"type":"object","properties":{"days":{"type":"integer"},'
        .. '"zone":{"type":"string","enum":["1e3"]}},"required":["zone"]}}',
      json.encode(post:schemas()[2]["function"])
    )
  end)

  it("is kept in the original's format", function()
    local case = support.load [[
mine:
  - input: 007
    mock_tasks: [{ task_id: 001, content: 1.10, scheduled_time: "15:00" }]
    expected_action: create_schedule
    expected_delay_minutes: 030
]]
    local round, reminder = case[1].rounds[1], case[1].world.schedules[1]
    assert.same(
      { "007", 30, "001", "1.10" },
      { round.say, round.expect.original.delay_minutes, reminder.id, reminder.content }
    )
  end)

  it("is kept in tevl.yaml, except in a body", function()
    local cwd = cli.tempdir()
    cli.write(
      cwd .. "/tevl.YML",
      "defaults: { label: 1.10, runs: 02 }\nmodels: { m: { model: 4.10, body: { n: 01 } } }"
    )
    local loaded = config.load(cwd)
    assert.same({ "1.10", "4.10", 1 }, { loaded.defaults.label, loaded.models.m.model, loaded.models.m.body.n })
    cli.write(cwd .. "/tevl.yaml", "")
    assert.matches("tevl.YML are both here", failure(config.load, cwd))
  end)
end)

describe("text that YAML cuts short", function()
  local function case_with(line)
    return "cases:\n  - id: 票据\n    scored: false\n    " .. line .. "\n"
  end

  for line, message in pairs {
    ["say: Close ticket #42"] = ":4: '#42' would be dropped",
    ["say:\n      zh: 关闭工单 #42"] = ":5: '#42' would be dropped",
    ["say: Post it\n      in #general now"] = ":4: '#general now' would be dropped",
    ["world:\n      todos:\n        - id: #7"] = ":6: '#7' would be dropped",
    ["world: { todos: [{ content: Milk, eggs }] }"] = ":4: the comma before 'eggs' ends the value",
    ["world: { todos: [{ content: Bug #7 }] }"] = "on line 4, ' #' starts a comment",
  } do
    it("is refused in " .. line, function()
      assert.matches(message, failure(support.load, case_with(line)), 1, true)
    end)
  end

  it("is told apart from comments", function()
    for line, say in pairs {
      ["say: Close it. # the easy one"] = "Close it.",
      ["say: Close it\n    note: See bug #7"] = "Close it",
      ["say: Close it  #easy"] = "Close it",
      ['say: "Close #42" #easy'] = "Close #42",
      ["say: C# and F#\n    section: mine #easy\n    default: true #yes"] = "C# and F#",
      ["say: >- #folded\n      Close #42"] = "Close #42",
    } do
      assert.equal(say, support.load(case_with(line))[1].rounds[1].say)
    end
  end)

  it("is mentioned where it may be either", function()
    local result = cli.run { "list", "cases", "--cases", support.file(case_with "say: Press the # key") }
    assert.equal(0, result.code)
    assert.matches("mine.yaml:4: '# key' is a comment", result.err)
  end)
end)
