local later = require "tevl.base.later"

describe("later", function()
  it("loads a module on its first use, and then stands for it", function()
    local module = { count = 1 }
    package.preload["later.table"] = function()
      return module
    end
    local stand_in = later "later.table"
    assert.is_nil(package.loaded["later.table"])
    stand_in.count = stand_in.count + 1
    assert.equal(2, module.count)
    assert.equal(module, later.loaded(stand_in))
  end)

  it("stands for a module that is a function", function()
    package.preload["later.function"] = function()
      return string.upper
    end
    local stand_in = later "later.function"
    assert.equal("A", stand_in "a")
    assert.equal(string.upper, later.loaded(stand_in))
    assert.equal("B", stand_in "b")
  end)

  it("never reaches a user", function()
    local tevl = require "tevl"
    assert.is_function(tevl.agent)
    for name, value in pairs(tevl) do
      assert(rawequal(value, later.loaded(value)), name)
    end
  end)
end)
