local cli = require("support.cli")
local jsonl = require("tevl.base.jsonl")

local function read(line)
  local found
  jsonl.each(cli.write(cli.tempdir() .. "/lines.jsonl", line), function(record)
    found = record
  end, function(_, problem)
    found = problem
  end, { big = true })
  return found
end

describe("omitting keys from JSONL", function()
  it("skips top-level lists and objects only, whatever their strings hold", function()
    assert.same(
      { a = 1, big = 0, z = { big = { 2 } } },
      read([=[{"a":1, "big" : [{"s":"]}\"\\"},[]], "z":{"big":[2]}}]=])
    )
    assert.same({ a = "big", b = { 1 }, big = "text" }, read([[{"a":"big","b":[1],"big":"text"}]]))
  end)

  it("still refuses a line that is cut anywhere", function()
    local line = [[{"a":1,"big":[{"s":"x\\"}],"z":2}]]
    for length = 1, #line - 1 do
      assert.matches("not valid JSON", read(line:sub(1, length)))
    end
  end)
end)
