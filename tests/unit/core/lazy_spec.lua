-- Records that are decoded a field at a time must read, and be written, just as whole ones are.
local json = require "tevl.json"
local lazy = require "tevl.lazy"
local tables = require "tevl.tables"

local RECORD = {
  [""] = "no name",
  count = -12,
  empty = json.array(),
  float = 0.1,
  huge = 123456789012345678,
  list = { 1, json.null, { a = {}, ab = 1e300, b = 2.0 } },
  no = false,
  nothing = json.null,
  object = {},
  quoted = 'a "b"\\\r\n\t',
  wide = "好😀\127",
  yes = true,
  zero = 0,
}
local LINE = json.encode(RECORD)

describe("a lazy record", function()
  it("gives each field as decoding does, and null as nil", function()
    local record = assert(lazy.read(LINE))
    for key, value in pairs(json.decode(LINE)) do
      if value == json.null then
        assert.is_nil(record[key])
      else
        assert.equal(json.encode(value), json.encode(record[key]))
      end
    end
    assert.same({}, { record.absent, record.zeros, record.lis, record[1] })
  end)

  it("tells types and empty lists as a whole record does", function()
    local record, whole = assert(lazy.read(LINE)), json.decode(LINE)
    for _, key in ipairs { "count", "empty", "list", "no", "object", "quoted", "absent" } do
      assert.equal(type(whole[key]), lazy.type(record, key))
      assert.equal(key == "list", lazy.has_items(record, key))
      assert.equal(key == "list", lazy.has_items(whole, key))
    end
  end)

  it("is written with fields replaced and added, in order", function()
    local all_changes =
      { {}, { [""] = 1, zero = json.null }, { a = { 1 }, list = "x", lists = 2, zz = 3 }, { b = "\27" } }
    for _, changes in ipairs(all_changes) do
      assert.equal(json.encode(tables.merge(RECORD, changes)), lazy.encode(assert(lazy.read(LINE)), changes))
      assert.equal(json.encode(changes), lazy.encode(assert(lazy.read "{}"), changes))
    end
    assert.equal(LINE, lazy.encode(assert(lazy.read(LINE))))
  end)

  it("leaves a whole record's declared order alone", function()
    assert.equal('{"b":1,"a":2}', lazy.encode(json.ordered({ a = 2, b = 1 }, { "b" })))
  end)

  it("is not made of a value that is invalid, or that the encoder would write otherwise", function()
    -- stylua: ignore
    local values = {
      "", " 1", "01", "-0", "-", "1.", "1.50", "1e2", "1e999", "0x1", "9223372036854775808", "nul", "truer", "[1,]", "[,1]",
      "[1}", '{"a"}', '{"a":1,}', '{"b":1,"a":2}', '{"a":1,"a":1}', '{"ab":1,"a":2}', '{"\\n":1}', "{a:1}", '"\\/"',
      '"\\u0041"', '"\\ud83d"', '"\\x"', '"\t"', '"\0"', '"\xFF"', '"\xE5\xA5"', '"\xED\xA0\x80"', '"\xC0\x80"',
      ("["):rep(100000), ("["):rep(201) .. ("]"):rep(201),
    }
    for _, value in ipairs(values) do
      assert.is_nil(lazy.read('{"a":' .. value .. "}"), value:sub(1, 40))
    end
  end)

  it("is not made of a line that is cut, runs on or is no object", function()
    for length = 0, #LINE - 1 do
      assert.is_nil(lazy.read(LINE:sub(1, length)))
    end
    for _, line in ipairs { LINE .. " ", LINE .. LINE, "[]", "1" } do
      assert.is_nil(lazy.read(line))
    end
  end)

  it("agrees with the decoder whichever byte of a line is changed", function()
    for at = 1, #LINE do
      for byte in ('"\\,:{}[]0-.e \0\255a'):gmatch "." do
        local line = LINE:sub(1, at - 1) .. byte .. LINE:sub(at + 1)
        if lazy.read(line) then
          assert.equal(line, json.encode((json.decode(line))))
        end
      end
    end
  end)
end)
