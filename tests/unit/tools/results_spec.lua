local dispatcher = require "tevl.tools.dispatcher"
local results = require "tevl.tools.results"
local tevl = require "tevl"

describe("a tool's result", function()
  for _, case in ipairs(tevl.yaml.load(tevl.fs.home "tests/unit/tools/results.yaml")) do
    local outcome, kind, result, name, args = table.unpack(case)
    it(("of a %s is %s: %s"):format(kind, outcome, result), function()
      assert.equal(outcome, (results.outcome(result, kind, args, name)))
    end)
  end

  it("is decoded from inside its envelopes", function()
    for _, wrapped in ipairs {
      [[meta=None content=[TextContent(type='text', text='{"content": [{"type": "text", "text": "{\\"who\\": \\"O\'Neil\\"}"}]}')] isError=False]],
      [[ToolMessage(content='{"who": "O\'Neil"}', tool_call_id='1')]],
      [[{"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": "{\"who\": \"O'Neil\"}"}]}}]],
      [[{"result": "{\"who\": \"O'Neil\"}"}]],
      [[{'who': "O'Neil"}]],
    } do
      assert.same({ "worked", { who = "O'Neil" } }, { results.outcome(wrapped, "read") }, wrapped)
    end
  end)

  it("gives the reason for a failure in its own words alone", function()
    for result, reason in pairs {
      ['{"status": "error", "error": {"code": 7, "message": "The shelf is full"}, "request_id": "a1"}'] = "The shelf is full",
      ['{"ok": false, "error": "not_in_channel"}'] = "not in channel",
      ['{"ok": false}'] = "",
      ["content=[TextContent(type='text', text='Error: no such room')] isError=True"] = "no such room",
      ["<html><title>502 Bad Gateway</title><body>nginx</body></html>"] = "502 Bad Gateway",
      ["Saved(success=False, message='disk full')"] = "disk full",
      ["Cloning...\nChecking...\nfatal: no access"] = "fatal: no access",
      ["x" .. ("满"):rep(200)] = "x" .. ("满"):rep(99),
    } do
      assert.equal(reason, results.reason(result))
    end
  end)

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
