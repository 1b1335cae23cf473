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

  it("has a wrong placeholder named with its place", function()
    local expected = "d.yaml:7: tool 'ship': unknown placeholder {{args.boxs}} (did you mean 'boxes'?)"
    assert.equal(expected, problem("d.yaml", (YAML:gsub("args.boxes", "args.boxs"))))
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
