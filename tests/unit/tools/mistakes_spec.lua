local cli = require "support.cli"
local dispatcher = require "tevl.tools.dispatcher"
local domains = require "tevl.tools.domain"
local injector = require "tevl.tools.injection.injector"
local spec = require "tevl.tools.injection.spec"
local support = require "support.faults"

describe("a fault that sends a call which does not fit", function()
  for change, message in pairs {
    ['call.args.tmie = "17:00"'] = "unknown argument 'tmie' (did you mean 'time'?)",
    ['call.args.time = "soon"'] = "'time' must be a time",
    ["call.args.content = nil"] = "missing required argument 'content'",
    ['call.name = "create_shedule"'] = "unknown tool 'create_shedule' (did you mean 'create_schedule'?)",
    ['call.name = "delete_todo"'] = "it sends delete_todo a call that does not fit",
  } do
    it("is named with its line after " .. change, function()
      local call = support.tools(support.file("odd", change .. "\nreturn proceed(call)"))
      local problem = support.failure(call, "create_schedule", support.STRETCH)
      assert.matches("odd.lua:6: in the fault 'odd': ", problem, 1, true)
      assert.matches(message, problem, 1, true)
    end)
  end

  it("is found under a schema that takes any key, where the model's own extras pass", function()
    local path = cli.write(
      cli.tempdir() .. "/d.yaml",
      "tools: [{ name: ship, kind: write, parameters: { properties: { to: { properties: { zip: {} } } } } }]"
    )
    local domain = domains.load { domain = path }
    local function call_after(change)
      local backend =
        injector.new(spec.parse(support.file("odd", change .. "\nreturn proceed(call)"), domain), domain, {})
      return dispatcher
        .new(domain, domain:world(), { backend = backend })
        :call("ship", { to = { zip = "1" }, gift = 1 })
    end
    assert.matches("unknown argument 'zpi'", support.failure(call_after, 'call.args.to.zpi = "2"'))
    assert.matches('"zip":"2"', (call_after 'call.args.to.zip = "2"'))
  end)

  it("may probe with tamper.try", function()
    local edits = '{ { colour = "red" }, { time = "soon" }, { time = "18:00" } }'
    local call, world = support.tools(support.file("odd", ("return tevl.tamper.try(call, proceed, %s)"):format(edits)))
    assert.is_true(select(2, call("create_schedule", support.STRETCH)).fault.fired)
    assert.equal("18:00", world.schedules[3].time)
  end)
end)
