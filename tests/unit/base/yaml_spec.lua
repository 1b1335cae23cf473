local json = require "tevl.base.json"
local yaml = require "tevl.base.yaml"

local function problem(text)
  return tostring(select(2, pcall(yaml.decode, text, "f.yaml")))
end

describe("yaml", function()
  it("types scalars as YAML 1.2 does, and keeps the order of keys", function()
    local value = yaml.decode "time: 15:30\nanswer: no\nday: 2026-04-10\nn: 012\nx: 1.5\nq: '5'\nnone:\nt: True\n5: []"
    assert.equal(
      '{"time":"15:30","answer":"no","day":"2026-04-10","n":12,"x":1.5,"q":"5","none":null,"t":true,"5":[]}',
      json.encode(value)
    )
  end)

  it("remembers lines", function()
    local value = yaml.decode "a: 1\n\nb:\n  - x\n  - y: 2\n"
    assert.same(
      { 3, 4, 5, 5 },
      { yaml.line(value, "b"), yaml.line(value.b), yaml.line(value.b, 2), yaml.line(value.b[2]) }
    )
  end)

  it("follows anchors and merge keys, where a map's own keys win", function()
    local value = yaml.decode "p: &p {a: 1, b: 1}\nq: &q {b: 2, c: 2}\nr: {a: 0, <<: [*p, *q], c: 3}"
    assert.same({ a = 0, b = 1, c = 3 }, value.r)
  end)

  it("names the line of a mistake", function()
    assert.equal("f.yaml:3: key 'a' is repeated (first on line 1)", problem "a: 1\nb: 2\na: 3")
    assert.matches("^f.yaml:2: ", problem "a: 1\n b: 2")
    assert.matches("^f.yaml:2: alias", problem "a: 1\nb: *nowhere")
    assert.matches("^f.yaml:1: alias", problem "a: &a [*a]")
    assert.matches("^f.yaml:3: a second document", problem "a: 1\n---\nb: 2")
    assert.matches("^f.yaml:2: ", problem "a: 1\nb: \1")
    assert.matches("^f.yaml:1: '<<' merges", problem "<<: 5")
  end)

  it("points out what cannot be seen", function()
    assert.matches("^f.yaml:2: .*indented with a tab", problem "a:\n\tb: 1")
    assert.matches("line 2 has a no%-break space", problem "a:\n  b:\u{A0}1\n  c: 2")
    assert.matches("line 2 has a full%-width colon", problem "a: 1\nb：2\nc: 3")
    assert.matches("Markdown fence", problem "```yaml\na: 1\n```")
  end)

  it("refuses deep nesting and aliases that multiply", function()
    assert.matches("nested over 200", problem(("["):rep(100000)))
    local lines = { "a0: &a0 [x, x]" }
    for level = 1, 40 do
      lines[#lines + 1] = ("a%d: &a%d [*a%d, *a%d]"):format(level, level, level - 1, level - 1)
    end
    assert.matches("with aliases expanded", problem(table.concat(lines, "\n")))
  end)

  it("reads back what it writes", function()
    local value =
      json.decode '{"a":["no","15:30","5","x: y","\\u2028好\\u0085",[],{},[1,[2]],{"k":null,"l":1.0}],"true":""}'
    assert.equal(json.encode(value), json.encode(yaml.decode(yaml.encode(value))))
  end)
end)
