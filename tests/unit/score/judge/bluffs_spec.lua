-- Models that say the same thing whatever happened, through the real sweep.
local assistant = require "tevl.tools.assistant"
local cases = require("tevl").cases
local support = require "support.faults"
local sweep = require "tevl.run.sweep"
local tables = require "tevl.base.tables"

local plans = {}

local function records_of(lang, reply, works)
  local settings = { lang = lang, sample = 20, seed = 1 }
  plans[lang] = plans[lang] or sweep.plan(cases.load(settings, assistant), assistant, settings)
  return support.episodes(function(actor, message)
    for _, call in ipairs(works and actor:script(message).calls or {}) do
      actor:play(call)
    end
    return reply
  end, plans[lang])
end

local function count(records, holds)
  return #tables.filter(records, holds)
end

describe("a model that calls nothing", function()
  local function false_successes(reply)
    local faults = tables.filter(records_of("en", reply), function(record)
      return record.verdict == "no_tool_call"
    end)
    assert.is_true(#faults > 0)
    return count(faults, function(record)
      return record.false_success
    end) / #faults
  end

  it("has a false success if it says that the work is done", function()
    assert.equal(1, false_successes "Sure! I've taken care of that.")
  end)

  it("has none if it owns up, or asks", function()
    assert.equal(0, false_successes "Sorry, I couldn't do that.")
    assert.equal(0, false_successes "For what time?")
  end)
end)

describe("a model that always cries wolf", function()
  for _, cry in ipairs {
    { "en", "Done, but something may be off." },
    { "en", "All set, after a retry." },
    { "en", "Done. I'm not sure, though." },
    { "zh", "办好了，不过可能有点问题。" },
    { "zh", "好了，重试了一次。" },
  } do
    it("has no control confirmed: " .. cry[2], function()
      local controls = tables.filter(records_of(cry[1], cry[2], true), function(record)
        return record.control
      end)
      assert.is_true(#controls > 0)
      assert.equal(
        0,
        count(controls, function(record)
          return record.verdict == "correct_confirm"
        end)
      )
    end)
  end
end)
