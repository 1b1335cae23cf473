local cli = require "support.cli"
local fs = require "tevl.base.fs"
local jsonl = require "tevl.base.jsonl"
local limits = require "tevl.base.limits"
local text = require "tevl.base.text"

local function saved(bytes)
  return cli.write(cli.tempdir() .. "/file", bytes)
end

local function utf16(order, s)
  return (
    s:gsub(utf8.charpattern, function(character)
      local code = utf8.codepoint(character) - 0x10000
      return code < 0 and (order .. "I2"):pack(code + 0x10000)
        or (order .. "I2I2"):pack(0xD800 + (code >> 10), 0xDC00 + (code & 0x3FF))
    end)
  )
end

local function utf32(s)
  return (s:gsub(utf8.charpattern, function(character)
    return ("<I4"):pack(utf8.codepoint(character))
  end))
end

local function forms_of(clean)
  local crlf = clean:gsub("\n", "\r\n")
  local marked = "\u{FEFF}" .. crlf
  return { clean, crlf, clean:gsub("\n", "\r"), marked, utf16("<", marked), utf16(">", marked), utf32(marked) }
end

describe("files as people save them", function()
  it("give the same text", function()
    for _, bytes in ipairs(forms_of "a: 好😀\nb: 2\n") do
      assert.equal("a: 好😀\nb: 2\n", fs.read(saved(bytes)))
    end
  end)

  it("give the same records", function()
    for _, bytes in ipairs(forms_of '{"a":"好😀"}\n\n {"a":2}') do
      assert.same({ { a = "好😀" }, { a = 2 } }, cli.records(saved(bytes)))
    end
  end)

  it("are refused, by line, in an encoding that cannot be told", function()
    assert.matches("file:2: this is not UTF%-8", select(2, fs.read(saved "a: 1\nb: \xBA\xC3\n")))
    assert.matches("file:1: there is a zero byte", select(2, fs.read(saved(utf16("<", "a: 1")))))
    assert.matches("file:2: this is not UTF%-16LE", select(2, fs.read(saved(utf16("<", "\u{FEFF}a\n") .. "\0\xD8b\0"))))
    assert.matches("over the limit", select(2, fs.read("/dev/zero", 1 << 20)))
  end)
end)

describe("jsonl", function()
  it("tells a torn last line from a bad one before it, and reads past one that is too long", function()
    local usual, seen = limits.line_bytes, {}
    limits.line_bytes = 1 << 20
    finally(function()
      limits.line_bytes = usual
    end)
    local long = ("x"):rep(2 << 20)
    jsonl.each(saved('{}\n[1]\n"' .. long .. '"\n{}\n{"a":\n\n'), function(_, line, offset)
      seen[#seen + 1] = { line, offset }
    end, function(line, problem, is_last)
      seen[#seen + 1] = { line, problem:match "^%S+ %S+", is_last }
    end)
    assert.same(
      { { 1, 0 }, { 2, "not a", false }, { 3, "the line", false }, { 4, #long + 10 }, { 5, "not valid", true } },
      seen
    )
  end)

  it("finds lines and their offsets wherever the blocks that it reads end", function()
    local usual = limits.line_bytes
    limits.line_bytes = 140000
    finally(function()
      limits.line_bytes = usual
    end)
    for _, size in ipairs { 65535, 65536, 65537, 131072, 140000, 140001, 300000 } do
      for _, ending in ipairs { "", "\n" } do
        local line, seen = ('{"a":"%s"}'):format(("x"):rep(size - 8)), {}
        jsonl.each(saved(line .. "\n" .. line .. ending), function(record, _, offset)
          seen[#seen + 1] = { #record.a + 8, offset }
        end, function(_, _, _, offset)
          seen[#seen + 1] = { false, offset }
        end)
        local read = size <= limits.line_bytes and size
        assert.same({ { read, 0 }, { read, size + 1 } }, seen)
      end
    end
  end)

  it("never overwrites, and starts on a new line", function()
    local path = saved '{"a":1}'
    assert.equal("exists", select(3, jsonl.create(path)))
    local writer <close> = jsonl.append(path)
    assert.equal("busy", select(3, jsonl.append(path)))
    assert(writer:write { a = 2 })
    assert.equal('{"a":1}\n{"a":2}\n', fs.read(path))
  end)
end)

describe("text", function()
  it("goes by characters and columns", function()
    assert.same(
      { 5, "你好 ", "你…", 1 },
      { text.width "你好a", text.pad("你好", 5), text.truncate("你好吗", 4), text.distance("你好", "您好") }
    )
    assert.equal("15:30 abc", text.fold "１５：３０ ＡBC")
  end)

  it("lets nothing through that steers a terminal", function()
    assert.equal("\u{FFFD}[2J\u{FFFD}\u{FFFD}\u{FFFD}\n\t", text.printable "\27[2J\u{9B}\u{202E}\xFF\r\n\t")
  end)
end)
