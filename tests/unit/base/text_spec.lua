local memo = require "tevl.base.memo"
local text = require "tevl.base.text"

describe("text", function()
  it("is trimmed of ASCII white space only", function()
    assert.equal("a \0 b\u{A0}", text.trim " \t\r\n\v\fa \0 b\u{A0} \n")
    assert.same({ "", "", "a" }, { text.trim "", text.trim " \n ", text.trim "a" })
  end)

  it("has plain texts replaced, pair after pair", function()
    assert.equal("%1b%1", text.replace("a.ba.", "a.", "%1"))
    assert.equal("cca", text.replace("aaaaa", "aa", "b", "b", "c", "longer than the text", "x"))
    assert.equal("好", text.replace("\0好\0", "\0", ""))
    assert.equal("", text.replace("", "a", "b"))
    assert.has_error(function()
      text.replace("a", "", "b")
    end)
  end)

  it("is found by the first pattern in the list that matches, not by the first match in the text", function()
    assert.equal(5, text.finder { "one$", "two", "one" } "one two")
    for pattern, s in pairs {
      ["colou?r"] = "color",
      ["%f[%a]a[%]bcd]e"] = "abe",
      ["^x%.y-z$"] = "x.z",
      ["[^]]long"] = "along",
      ["%bab+"] = "ab+",
    } do
      assert.equal(1, text.finder { pattern }(s), pattern)
    end
  end)
end)

describe("memo", function()
  it("computes once for a text, false included, and forgets when the texts grow large", function()
    local calls = 0
    local is_long = memo(function(s)
      calls = calls + 1
      return #s > 1
    end)
    assert.same({ false, false }, { is_long "a", is_long "a" })
    assert.equal(1, calls)
    local large = ("x"):rep(1 << 20)
    assert.same({ true, true, true, true }, { is_long(large), is_long(large), is_long "bb", is_long "bb" })
    assert.equal(3, calls)
    assert.same({ true, false }, { is_long(large), is_long "a" })
    assert.equal(5, calls)
  end)

  it("keeps a text that has recurred through a flood of others, and none of those", function()
    local calls = 0
    local length = memo(function(s)
      calls = calls + 1
      return #s
    end)
    length "again"
    length "again"
    for number = 1, 1000 do
      length(tostring(number))
    end
    assert.equal(5, length "again")
    assert.equal(1001, calls)
    length "1"
    assert.equal(1002, calls)
  end)
end)
