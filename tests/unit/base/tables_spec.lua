local tables = require "tevl.base.tables"

describe("tables", function()
  it("assign sets fields in place, and fill sets only those that are missing", function()
    local target = { a = 1, b = false }
    assert.equal(target, tables.fill(target, { a = 2, b = 2, c = 2 }))
    assert.same({ a = 1, b = false, c = 2 }, target)
    assert.equal(target, tables.assign(target, { a = false, b = 3, d = 3 }))
    assert.same({ a = false, b = 3, c = 2, d = 3 }, target)
  end)
end)
