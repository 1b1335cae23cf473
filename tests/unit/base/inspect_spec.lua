local inspect = require "tevl.base.inspect"
local json = require "tevl.base.json"

describe("inspect", function()
  it("writes items first, then keys in order", function()
    local value = { "a", 2.5, z = true, ["end"] = json.null, ["a b"] = {}, [9] = 1 }
    assert.equal('{ "a", 2.5, [9] = 1, ["a b"] = {}, ["end"] = null, z = true }', inspect(value))
  end)

  it("breaks a table that is too wide, and only that one", function()
    local long = ("x"):rep(90)
    assert.equal(('{\n  a = "%s",\n  b = { 1, 2 },\n}'):format(long), inspect { a = long, b = { 1, 2 } })
  end)

  it("keeps letters, and escapes what could steer a terminal", function()
    assert.equal([["喝水\n\x1b[2J\xc2\x9b%s\""]], inspect '喝水\n\27[2J\u{9b}%s"')
    assert.equal([["\xff"]], inspect "\255")
  end)

  it("tells a cycle from a table that is merely shared", function()
    local shared = { 1 }
    local value = { shared, shared }
    value.self = value
    assert.equal("{ { 1 }, { 1 }, self = <cycle> }", inspect(value))
  end)
end)
