local cli = require "support.cli"
local dispatcher = require "tevl.tools.dispatcher"
local domain = require "tevl.tools.domain"
local errors = require "tevl.base.errors"
local json = require "tevl.base.json"

local function load(name, source)
  local path = cli.tempdir() .. "/" .. name
  cli.write(path, source)
  return domain.load { domain = path }
end

local function problem(name, source)
  local ok, err = pcall(load, name, source)
  assert.is_false(ok)
  return (errors.message(err):gsub("^.-/(d%.%a+:)", "%1"))
end

local LUA = [[
return require("tevl").domain {
  cases = "mine.yaml",
  world = { pets = { { name = { en = "Rex", zh = "旺财" } } } },
  tools = {
    {
      name = "adopt",
      kind = "write",
      parameters = {
        { name = "name", required = true },
        { name = "age", type = "integer" },
      },
      run = function(args, world) return require("tevl").world.add(world, "pets", args) end,
    },
  },
}]]

describe("a domain in Lua", function()
  it("needs little more than its tools", function()
    local pets = load("pets.lua", LUA)
    assert.same({ "pets", "pet" }, { pets.name, pets.collections.pets.noun })
    assert.matches("^/.*/mine.yaml$", pets.cases)
    assert.same({ { id = "pet-1", name = "旺财" } }, pets:world(nil, "zh").pets)
    local result = dispatcher.new(pets, pets:world()):call("adopt", { name = "Bo", age = "2" })
    assert.equal('{"age":2,"id":"pet-100","name":"Bo","status":"ok"}', result)
  end)

  it("has its mistakes named with their place", function()
    for _, case in ipairs {
      {
        '"integer"',
        '"intger"',
        "d.lua:10: tool 'adopt', parameter 'age': unknown type 'intger' (did you mean 'integer'?)",
      },
      {
        "required",
        "requird",
        "d.lua:9: tool 'adopt', parameter 'name': unknown key 'requird' (did you mean 'required'?)",
      },
      { 'kind = "write",', "", [[d.lua:6: tool 'adopt': its kind must be "read" or "write"]] },
      { '"mine.yaml"', "{ 1 }", "d.lua:2: 'cases' must be a string, not a list" },
      { "pets = { {", 'pets = { "cat", {', "d.lua:3: pets, entry 1: expected a map of fields" },
      { "^return", "local _ =", "d.lua: a domain file must end with `return tevl.domain { ... }`" },
    } do
      assert.equal(case[3], problem("d.lua", (LUA:gsub(case[1], case[2]))))
    end
  end)
end)

local YAML = [[
tools:
  - name: ship
    kind: write
    parameters:
      type: object
      properties: { to: { type: object }, id: { type: string }, boxes: { type: integer } }
    result: { status: ok, parcel: "{{id}}", boxes: "{{args.boxes}}", note: "100% to {{ args.to.city }}" }
  - name: parcels
    kind: read
    result: { parcels: "{{writes.ship}}" }
]]

describe("a domain in YAML", function()
  it("echoes arguments, and keeps a log of the writes", function()
    local post = load("post.yaml", YAML)
    local tools = dispatcher.new(post, post:world())
    assert.equal('{"parcels":[],"status":"ok"}', (tools:call "parcels"))
    local result = json.decode((tools:call("ship", { to = { city = "{{id}} %1" }, id = "K", boxes = "2" })))
    assert.same({ status = "ok", parcel = "ship-100", boxes = 2, note = "100% to {{id}} %1" }, result)
    assert.same(
      { { id = "ship-100", target_id = "K", boxes = 2, ["to.city"] = "{{id}} %1" } },
      json.decode((tools:call "parcels")).parcels
    )
  end)

  it("sends its schemas as they were written", function()
    assert.matches('"to":.*"id":.*"boxes":', json.encode(load("post.yaml", YAML):schemas()))
  end)

  it("shows a model names that providers take, and knows each tool by both", function()
    local long = ("x"):rep(70)
    local tools =
      "tools: [{name: a.b, kind: read}, {name: a_b, kind: read}, {name: c/d, kind: read}, {name: %s, kind: read}]"
    local named = load("d.yaml", tools:format(long))
    for index, own in ipairs { "a.b", "a_b", "c/d", long } do
      local shown = named:schemas()[index]["function"].name
      assert.is_true(#shown <= 64 and not shown:find "[^%w_-]", shown)
      assert.equal(own, named.tool(shown).name)
    end
  end)

  it("translates a schema's descriptions, and none of its data", function()
    local source =
      YAML:gsub("to: { type: object }", "to: { description: { en: To, zh: 至 }, default: { en: a, zh: b } }")
    local sent = load("d.yaml", source):schemas("zh")[1]["function"].parameters.properties.to
    assert.same({ description = "至", default = { en = "a", zh = "b" } }, sent)
  end)

  it("has a wrong placeholder named with its place", function()
    local expected = "d.yaml:7: tool 'ship': unknown placeholder {{args.boxs}} (did you mean 'boxes'?)"
    assert.equal(expected, problem("d.yaml", (YAML:gsub("args.boxes", "args.boxs"))))
  end)
end)

local ORDERS = [[
tools:
  - name: get_order
    kind: read
    parameters: { type: object, properties: { order: { type: string } } }
    results:
      - { when: { order: 1001 }, result: { status: shipped } }
      - { when: { order: [1002, B-7] }, result: { status: not shipped } }
      - error: there is no order {{args.order}}
  - name: cancel
    kind: write
    parameters: { type: object, properties: { order: { type: object } } }
    results:
      - { when: { order.id: 1001 }, error: it has been shipped }
      - { when: { order.id: 1002 }, result: { cancelled: "{{id}}" } }
]]

describe("a canned result", function()
  it("can depend on the arguments, and a write that fails is not logged", function()
    local orders = load("d.yaml", ORDERS)
    local tools = dispatcher.new(orders, orders:world())
    for _, row in ipairs {
      { "get_order", 1001, '{"status":"shipped"}' },
      { "get_order", "b-7", '{"status":"not shipped"}' },
      { "get_order", "01001", '{"error":"there is no order 01001","status":"error"}', true },
      { "cancel", { id = 1001 }, '{"error":"it has been shipped","status":"error"}', true },
      { "cancel", { id = 3 }, [[{"error":"nothing was found for {\"order\":{\"id\":3}}","status":"error"}]], true },
      { "cancel", { id = 1002 }, '{"cancelled":"cancel-100"}' },
    } do
      local result, step = tools:call(row[1], { order = row[2] })
      assert.same({ row[3], row[4] }, { result, step.rejected })
    end
    assert.equal(1, #tools.world.cancel)
  end)

  it("has its mistakes named with their place", function()
    for _, row in ipairs {
      { "order: 1001", "ordr: 1001", "d.yaml:6: tool 'get_order': unknown argument 'ordr' (did you mean 'order'?)" },
      { "order: 1001", "order: {}", "d.yaml:6: tool 'get_order': no call can match: 'order' must be a string, not {}" },
      { "when: { order: 1001 }, ", "", "d.yaml:7: tool 'get_order': this entry is never reached" },
      { "args.order", "args.x", "d.yaml:8: tool 'get_order': unknown placeholder {{args.x}}" },
      { ", error: it has been shipped", "", "d.yaml:13: tool 'cancel': an entry of 'results' has either" },
    } do
      assert.matches(row[3], problem("d.yaml", (ORDERS:gsub(row[1], row[2]))), 1, true)
    end
  end)
end)

describe("a domain's file", function()
  it("can require a module beside it", function()
    local folder = cli.tempdir()
    cli.write(folder .. "/pet_tools.lua", 'return { { name = "feed", kind = "write", run = print } }')
    local path = cli.write(folder .. "/pets.lua", 'return require("tevl").domain { tools = require "pet_tools" }')
    assert.same({ "feed" }, domain.load({ domain = path }).tool_names)
  end)
end)

describe("a tool", function()
  it("cannot edit the starting world", function()
    local shop = load(
      "d.lua",
      [[return require("tevl").domain {
        world = { stock = { { left = 5 } }, config = { calls = 0 } },
        tools = { { name = "ping", kind = "read", run = function(_, world)
          world.config.calls = world.config.calls + 1
          for _, item in ipairs(world.stock or {}) do item.left = 0 end
          return { calls = world.config.calls }
        end } },
      }]]
    )
    local start = assert(shop:world())
    local before = json.encode(start)
    assert.equal('{"calls":1,"status":"ok"}', (dispatcher.new(shop, start):call("ping", {})))
    assert.equal(before, json.encode(start))
  end)
end)
