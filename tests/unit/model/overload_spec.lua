local client = require "tevl.model.client"
local limits = require "tevl.base.limits"
local line = require "support.line"
local task = require "tevl.base.task"
local terminal = require "tevl.base.terminal"
local wire = require "support.wire"

local HI = { text = "Hi." }

describe("an overloaded endpoint", function()
  before_each(function()
    stub(terminal, "notice")
  end)
  after_each(function()
    terminal.notice:revert()
  end)

  for name, busy in pairs {
    ["529"] = line.body("", 529),
    ["503"] = line.body("", 503),
    ["an error in a stream"] = line.events { { type = "error", error = { type = "overloaded_error" } } },
  } do
    it("that has worked is waited for, far beyond --retries: " .. name, function()
      local refusals = 0
      local open <close> = line.open {
        HI,
        function(request, response)
          refusals = refusals + 1
          if refusals <= 4 then
            return busy(request, response)
          end
          wire.respond(request, response, HI)
        end,
      }
      assert(open:ask())
      local reply = assert(client.session(open.model, { retries = 1 }):complete(open.messages))
      assert.equal(4, reply.retries)
      assert.stub(terminal.notice).called(1)
    end)
  end

  it("is given up on when the limit has passed, and after a run of such requests for good", function()
    local open <close> = line.open({ HI, line.body("", 529) }, { retries = 1 })
    assert(open:ask())
    local throttle = open.session.endpoint.throttle
    open.session.endpoint.overloaded_since, throttle.last_reply = task.now() - limits.overload_seconds, -math.huge
    for count = 1, 10 do
      local _, failure = open:ask()
      assert.same({ 1, count == 10 or nil }, { failure.retries, failure.fatal })
    end
  end)
end)
