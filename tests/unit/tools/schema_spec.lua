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

describe("a JSON schema", function()
  local function verdict(property, value)
    local root = json.decode(
      ('{"required":["x"],"properties":{"x":%s},"$defs":{"n":{"type":"integer"},"a b":[{"type":"boolean"}]}}'):format(
        property
      )
    )
    local checked, problem = schema.check(root, json.decode('{"x":' .. value .. "}"))
    return problem and "refused" or json.encode(checked.x)
  end

  -- stylua: ignore
  for _, row in ipairs {
    -- The schema, values that are valid and so come back as they are, and values that are not.
    { "{}", { "null", "[]", "{}" }, {} },
    { '{"enum":["a",null]}', { "null" }, { '"b"' } },
    { '{"anyOf":[{"$ref":"#/$defs/n"},{"const":null}]}', { "null", "3" }, { "[]" } },
    { '{"type":"object"}', { '{"a":null,"b":{"c":null}}' }, { "null" } },
    { '{"properties":{"a":{"type":"integer"}}}', { '"text"', "null" }, { '{"a":"b"}' } },
    { '{"prefixItems":[{"type":"string"}],"items":{"type":"integer"}}', { '["a",1]' }, { '["a","b"]' } },
    { '{"prefixItems":[{}],"items":false}', { "[null]" }, { "[1,2]" } },
    { '{"items":[{"type":"string"}],"additionalItems":false}', { '["a"]' }, { '["a",1]' } },
    { '{"patternProperties":{"^x-":{}},"additionalProperties":false}', { '{"x-a":1}' }, {} },
    { '{"$ref":"#/$defs/n","minimum":2}', { "2" }, { "1", '"a"' } },
    { '{"$ref":"#/$defs/a%20b/0"}', { "true" }, { "7" } },
    { '{"$ref":"#anchor"}', { "1" }, {} },
    { '{"allOf":[{"required":["a"]},{"required":["b"]}]}', { '{"a":1,"b":2}' }, { '{"a":1}' } },
    { '{"properties":{"a":{}},"oneOf":[{"required":["a"]},{"required":["b"]}]}', { '{"b":1}' }, { '{"c":1}' } },
    { '{"anyOf":[{"$ref":"#/properties/x"},{"$ref":"#/properties/x"}]}', { "1" }, {} },
    { '{"type":["object","array"]}', { "[]", "{}" }, {} },
  } do
    it(row[1], function()
      for _, value in ipairs(row[2]) do
        assert.equal(value, verdict(row[1], value))
      end
      for _, value in ipairs(row[3]) do
        assert.equal("refused", verdict(row[1], value), value)
      end
    end)
  end
end)
