local client = require "tevl.model.client"
local line = require "support.line"
local task = require "tevl.base.task"
local throttle = require "tevl.model.client.throttle"
local wire = require "support.wire"

local HI = { text = "Hi." }

-- Makes `count` requests, `workers` at a time, and counts the failures.
local function flood(open, count, workers)
  local jobs, failures = {}, 0
  for index = 1, count do
    jobs[index] = index
  end
  task.map(jobs, function()
    local reply = client.session(open.model, { retries = 3 }):complete(open.messages)
    failures = failures + (reply and 0 or 1)
    return true
  end, workers)
  return failures
end

describe("under 429s", function()
  it("far too many workers finish against a limit on concurrency, and speed up when it lifts", function()
    local limit, held, peak = 3, 0, 0
    local open <close> = line.open {
      function(request, response)
        if held >= limit then
          return response:send(429, {}, "")
        end
        held = held + 1
        peak = math.max(peak, held)
        task.sleep(0.01)
        held = held - 1
        wire.respond(request, response, HI)
      end,
    }
    assert.equal(0, flood(open, 100, 50))
    assert.is_true(#open.requests < 220)
    limit = math.huge
    assert.equal(0, flood(open, 150, 50))
    assert.is_true(peak > 10)
  end)

  it("far too many workers finish against a limit on rate", function()
    local window, used = 0, 0
    local open <close> = line.open {
      function(request, response)
        local now = task.now() // 0.1
        window, used = now, (now == window and used or 0) + 1
        if used > 20 then
          return response:send(429, {}, "")
        end
        wire.respond(request, response, HI)
      end,
    }
    local straggler = client.session(open.model) -- keeps the last request from being alone
    local _ <close> = straggler.endpoint.throttle:arrive()
    assert.equal(0, flood(open, 80, 80))
  end)

  it("an endpoint that answers nothing else ends every request after its retries", function()
    local open <close> = line.open { line.body("", 429) }
    assert.same({ 40, 160 }, { flood(open, 40, 20), #open.requests })
  end)

  it("a request that is alone gets only its retries", function()
    local open <close> = line.open { HI, line.body("", 429, { ["retry-after"] = "0" }) }
    local _, failure = open:continue(assert(open:ask()))
    assert.same({ "rate", 2, 4 }, { failure.kind, failure.retries, #open.requests })
  end)

  it("an endpoint that is paused holds up no other", function()
    local slow <close> = line.open { HI, line.body("", 429, { ["retry-after"] = "30" }) }
    local first = assert(slow:ask())
    local waiting = task.spawn(slow.continue, slow, first)
    while not slow.session.endpoint.throttle:pause_left() do
      task.sleep(0.002)
    end
    assert.equal("Hi.", line.once(HI).text)
    assert.equal(2, #slow.requests)
    waiting:cancel()
  end)

  it("a caller that is cancelled in the queue gives up its place", function()
    local gate, entered = throttle.new(), 0
    gate.window = 1
    local function enter()
      local _ <close> = gate:enter()
      entered = entered + 1
    end
    local cancelled, next_in_line
    do
      local _ <close> = gate:enter()
      cancelled, next_in_line = task.spawn(enter), task.spawn(enter)
      task.sleep(0.002)
    end
    cancelled:cancel()
    next_in_line:join()
    assert.same({ 1, 0, 0 }, { entered, gate.in_flight, gate.waiting })
  end)
end)
