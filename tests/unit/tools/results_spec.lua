local dispatcher = require "tevl.tools.dispatcher"
local results = require "tevl.tools.results"
local tevl = require "tevl"

describe("a tool's result", function()
  for _, case in ipairs(tevl.yaml.load(tevl.fs.home "tests/unit/tools/results.yaml")) do
    local outcome, kind, result = table.unpack(case)
    it(("of a %s is %s: %s"):format(kind, outcome, result), function()
      assert.equal(outcome, (results.outcome(result, kind)))
    end)
  end

  it("gets no status that would change its meaning", function()
    local function shown(result)
      local function run()
        return result
      end
      local domain = tevl.domain { tools = { { name = "pay", kind = "write", run = run } } }
      local text, step = dispatcher.new(domain, domain:world()):call("pay", {})
      return { text, step.rejected }
    end
    assert.same({ '{"error":"no funds"}', true }, shown { error = "no funds" })
    assert.same({ '{"ok":false}', true }, shown { ok = false })
    assert.same({ "Error: no funds", true }, shown "Error: no funds")
    assert.same({ '{"status":"queued"}' }, shown { status = "queued" })
    assert.same({ '{"paid":5,"status":"ok"}' }, shown { paid = 5 })
  end)
end)
