local json = require "tevl.base.json"
local random = require "tevl.base.random"
local tables = require "tevl.base.tables"

describe("json", function()
  it("keeps empty lists, empty objects, null, integers and floats apart", function()
    local text = '{"a":[],"b":{},"c":null,"d":5,"e":5.0,"f":[[],{},[null]],"g":9007199254740993,"h":0.1,"i":-7}'
    assert.equal(text, json.encode((json.decode(text))))
    assert.equal("integer", math.type(json.decode "5"))
    assert.equal("float", math.type(json.decode "5e0"))
    assert.equal("[]", json.encode((json.decode "[ \n ]")))
  end)

  it("keeps all the digits of a float", function()
    assert.equal("0.30000000000000004", json.encode(0.1 + 0.2))
    assert.equal(math.pi, json.decode(json.encode(math.pi)))
  end)

  it("refuses what is not JSON, with a position", function()
    for _, text in ipairs {
      "NaN",
      "Infinity",
      "-Infinity",
      "0x10",
      "01",
      "+1",
      "1.",
      ".5",
      "1e999",
      "[1,]",
      "{1.5:2}",
      "{}{}",
      "{}\0x",
      '"a\nb"',
      '"\\x"',
      '"open',
      "",
      "tru",
      ("["):rep(100000),
    } do
      local value, problem = json.decode(text)
      assert.is_nil(value, text:sub(1, 20))
      assert.is_string(problem)
    end
    assert.matches("character 10", select(2, json.decode "[1.5, [] 3]"))
  end)

  it("mends lone surrogates and stray bytes, and says so", function()
    assert.same({ "a\u{FFFD}b", nil, true }, { json.decode '"a\\ud83db"' })
    assert.same({ "\u{FFFD}5", nil, true }, { json.decode '"\xFF5"' })
    assert.same({ "😀" }, { json.decode '"\\ud83d\\ude00"' })
    assert.equal('"\u{FFFD}\\u0000\\n\\"好"', json.encode '\xC3\0\n"好')
  end)

  it("writes declared keys first and the rest sorted", function()
    assert.equal('{"a":1,"ab":2,"b":3}', json.encode { b = 3, ab = 2, a = 1 })
    local object = json.ordered({ a = 1, z = 2, m = 3, b = 4 }, { "z", "gone", "m" })
    assert.equal('{"z":2,"m":3,"a":1,"b":4}', json.encode(object))
    assert.same({ "z", "m", "a", "b" }, json.keys(object))
  end)

  it("sorts keys by all their bytes, however many there are", function()
    for _, count in ipairs { 9, 64, 65, 300 } do
      local object = { [""] = 0, ["\0"] = 0, same = 0, ["same\0"] = 0, ["好"] = 0 }
      for number = 6, count do
        object["same" .. number] = 0
      end
      local members = tables.map(tables.keys(object), function(key)
        return json.encode(key) .. ":0"
      end)
      assert.equal("{" .. table.concat(members, ",") .. "}", json.encode(object))
    end
  end)

  it("writes a long string whole, wherever its special characters fall", function()
    for _, special in ipairs { "\1", '"', "好", "😀", "\255" } do
      local written = json.encode(special):sub(2, -2)
      for length = 4085, 4100 do
        local plain = ("x"):rep(length)
        assert.equal('"' .. plain .. written:rep(4200) .. '"', json.encode(plain .. special:rep(4200)))
      end
    end
  end)

  it("indents, and takes encoded fragments", function()
    local value = { a = { 1, json.raw '{"x":1}' }, b = {} }
    assert.equal('{\n  "a": [\n    1,\n    {"x":1}\n  ],\n  "b": {}\n}', json.encode(value, { indent = 2 }))
  end)

  it("shows any value as text, and only null as nothing", function()
    local shown = require("tevl.base.tables").map({ "a", {}, false, json.null }, json.as_text)
    assert.same({ "a", "{}", "false", "" }, shown)
  end)

  it("refuses to lose data when it writes", function()
    local cycle = {}
    cycle.self = cycle
    for _, value in ipairs { cycle, { print }, { 1, name = "x" }, { [true] = 1 } } do
      assert.error_matches(function()
        json.encode(value)
      end, "cannot write")
    end
  end)

  it("gives back any value, in 2,000 seeded round trips", function()
    local draw = random.new "json"
    local function any_text()
      local codes = {}
      for index = 1, draw(0, 20) do
        codes[index] = draw(({ 0x80, 0x80, 0xD800, 0x110000 })[draw(4)]) - 1
        codes[index] = codes[index] >> 11 == 0x1B and 0x5B or codes[index]
      end
      return utf8.char(table.unpack(codes))
    end
    local function any_value(depth)
      local kind = draw(depth < 4 and 8 or 6)
      if kind <= 6 then
        local integer = draw(1 << 40) * draw(-1 << 22, 1 << 22) >> draw(0, 63)
        return ({ json.null, draw(2) == 1, integer, (draw() - 0.5) * 10 ^ draw(-300, 300), draw(9) + 0.0, any_text() })[kind]
      end
      local collection = kind == 7 and json.array() or {}
      for index = 1, draw(0, 4) do
        collection[kind == 7 and index or any_text()] = any_value(depth + 1)
      end
      return collection
    end
    for _ = 1, 2000 do
      local value = any_value(0)
      local text = json.encode(value)
      assert.same(value, (json.decode(text)))
      assert.equal(text, json.encode((json.decode(text))))
    end
  end)
end)
