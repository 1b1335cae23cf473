local json = require "tevl.base.json"
local schema = require "tevl.tools.schema"

local ORDER = json.decode [[{
  "type": "object", "required": ["count"], "additionalProperties": false,
  "$defs": {"Line": {"type": "object", "required": ["sku"], "properties": {"sku": {"type": "string"}}}, "Loop": {"$ref": "#/$defs/Loop"}},
  "properties": {
    "count": {"type": "integer", "minimum": 1}, "gift": {"type": "boolean"}, "speed": {"enum": ["slow", "fast"]},
    "lines": {"type": "array", "items": {"$ref": "#/$defs/Line"}}, "note": {"type": ["string", "null"]},
    "code": {"anyOf": [{"type": "integer"}, {"type": "string"}]}, "loop": {"$ref": "#/$defs/Loop"}
  }}]]

local function check(source)
  local value, problem = schema.check(ORDER, json.decode(source))
  return problem or json.encode(value)
end

describe("schema", function()
  it("takes harmless forms for what they mean", function()
    assert.equal(
      '{"count":30,"gift":false,"speed":"fast"}',
      check '{"count":"３０","gift":"False","speed":"FAST","lines":null}'
    )
    assert.equal('{"count":2,"lines":[{"sku":"7"}]}', check [[{"count":2.0,"lines":"[{\"sku\":7}]"}]])
  end)

  it("keeps a null that is allowed, an empty list, and a value that already fits one alternative", function()
    assert.equal(
      '{"code":"007","count":1,"lines":[],"note":null}',
      check '{"count":1,"note":null,"code":"007","lines":[]}'
    )
  end)

  it("says which argument is wrong, and how", function()
    assert.equal("missing required argument 'count'", check "{}")
    assert.equal("'count' must be a whole number, not 1.5", check '{"count":1.5}')
    assert.equal("'count' must be a whole number, not \"0x10\"", check '{"count":"0x10"}')
    assert.equal("'count' must be at least 1, not 0", check '{"count":0}')
    assert.equal([['speed' must be one of "slow", "fast", not "warp"]], check '{"count":1,"speed":"warp"}')
    assert.equal("missing required argument 'lines[1].sku'", check '{"count":1,"lines":[{"sku":"a"},{}]}')
    assert.matches("unknown argument 'gifts' (did you mean 'gift'?)", check '{"count":1,"gifts":true}', 1, true)
  end)

  it("survives a reference to itself", function()
    assert.equal('{"count":1,"loop":3}', check '{"count":1,"loop":3}')
  end)
end)
