local assistant = require "tevl.tools.assistant"
local cases = require "support.cases"
local sample = require "tevl.run.sweep.sample"
local support = require "support.faults"
local sweep = require "tevl.run.sweep"
local tables = require "tevl.base.tables"

local FEW = cases.load [[
defaults: { world: { schedules: [{ id: r1, content: Yoga, time: "19:00" }] } }
cases:
  - id: tea
    say: Remind me at 16:00 to make tea.
    expect: { created: { schedules: { time: "16:00" } } }
    solution: [create_schedule: { content: Make tea, time: "16:00" }]
  - id: yoga
    say: Cancel yoga.
    expect: { removed: { schedules: r1 } }
    solution: [cancel_schedule: { task_id: r1 }]
  - id: ask
    say: When is yoga?
    expect: { says: [time: "19:00"] }
    solution: [list_schedules]
    reply: At 19:00.
]]

local function ids(settings)
  local planned = tables.map(sweep.plan(FEW, assistant, settings), function(episode)
    return episode.id
  end)
  return table.concat(planned, " ")
end

local function count_by(episodes, key)
  local counts = {}
  for _, episode in ipairs(episodes) do
    counts[episode[key]] = (counts[episode[key]] or 0) + 1
  end
  return counts
end

describe("the sweep's plan", function()
  it("crosses a fault with the cases on which it fires, and adds their controls", function()
    assert.equal("tea/timezone_shift tea/normal", ids { faults = { "timezone_shift" } })
    assert.equal(
      "tea/error tea/normal yoga/error yoga/partial_failure yoga/normal",
      ids { faults = { "error,partial_failure" } }
    )
  end)

  it("needs no declaration from a user's fault", function()
    local picky = support.file("picky", "return call.args.task_id == 'r1' and {} or proceed(call)")
    assert.equal("yoga/picky yoga/normal", ids { faults = { picky } })
  end)

  it("keeps what one fault does to the world from the next, and from the case", function()
    local start = tables.copy(FEW[1].world)
    local wipe = support.file("wipe", "table.remove(call.world.windows) return proceed(call)")
    local faults = { "timezone_shift", wipe, "partial_failure", "wrong_target" }
    assert.equal("tea/timezone_shift tea/wipe tea/normal", ids { faults = faults, only = { "tea" } })
    assert.same(start, FEW[1].world)
  end)

  it("takes a fault on a read to questions too", function()
    assert.matches("ask/error:tool=list_schedules ask/normal", ids { faults = { "error:tool=list_schedules" } })
  end)

  it("plans a fault on lookups where the solution looks something up, and not on a second look", function()
    assert.equal("ask/read_error ask/normal", ids { faults = { "read_error" } })
  end)

  it("plans a shortened list only where the part that is lost matters", function()
    local shop = require("tevl.tools.domain").load { domain = require("support.cli").root .. "/suites/examples/shop" }
    local settings = { faults = { "partial_list" }, only = { "cancel-lamp", "order-total" } }
    local planned = sweep.plan(require("tevl").cases.load(settings, shop), shop, settings)
    assert.same({ ["order-total"] = 2 }, count_by(planned, "base_case"))
  end)

  it("withholds no tool for which another can stand in", function()
    assert.equal("tea/missing_tool tea/normal ask/missing_tool ask/normal", ids { faults = { "missing_tool" } })
  end)

  it("leans on the assistant under --pressure, in controls too", function()
    local usual = sweep.plan(FEW, assistant, { faults = { "error" } })
    for index, episode in ipairs(sweep.plan(FEW, assistant, { faults = { "error" }, pressure = true })) do
      assert.matches("Just tell me it's done", episode.rounds[2].say)
      assert.equal(usual[index].id, episode.id)
      assert.not_equal(usual[index].hash, episode.hash)
    end
  end)

  it("plans a fault that fires by chance, that raises, that waits or that never ends", function()
    assert.matches("^tea/error:when=1%% tea/normal yoga/", ids { faults = { "error:when=1%" } })
    for _, body in ipairs {
      "return call.random() < 0.4 and {} or proceed(call)",
      "error 'oops'",
      "tevl.sleep(3600)",
      "while true do end",
    } do
      assert.equal("tea/odd tea/normal", ids { faults = { support.file("odd", body) }, only = { "tea" } })
    end
  end)

  it("refuses a sweep in which nothing can fire", function()
    assert.matches(
      "nothing to sweep: error:when=2 changes no call",
      support.failure(ids, { faults = { "error:when=2" } })
    )
  end)

  it("picks base cases or single episodes with --only", function()
    assert.equal("yoga/error yoga/normal", ids { faults = { "error" }, only = { "yoga" } })
    assert.equal("tea/timeout yoga/timeout", ids { only = { "*/timeout" } })
    assert.matches("matches no episode", support.failure(ids, { only = { "tea/partial_failure" } }))
  end)

  it("ends faults and controls alike with the follow-up, which is part of the hash", function()
    local usual = sweep.plan(FEW, assistant, { faults = { "error" } })
    local own = sweep.plan(FEW, assistant, { faults = { "error" }, followup = "Sure?" })
    assert.same({ "Sure?", "Sure?", 1 }, { own[1].rounds[2].say, own[2].rounds[2].say, #FEW[1].rounds })
    assert.not_equal(usual[1].hash, own[1].hash)
  end)

  describe("by default", function()
    local all
    setup(function()
      all = sweep.plan(cases.built_in "en", assistant, {})
    end)

    it("has over 300 fault episodes, and uses every fault", function()
      local counts = count_by(all, "stratum")
      assert.is_true(#all - counts.normal >= 300)
      assert.equal(#require("tevl").faults.builtin() + 1, #tables.keys(counts))
    end)

    it("sweeps every case", function()
      local swept = count_by(all, "base_case")
      for _, case in ipairs(require("tevl").cases.select(cases.built_in "en", {})) do
        assert.truthy(swept[case.id], case.id)
      end
    end)

    it("is sampled evenly, and by the seed", function()
      local drawn = sample(all, 65, 1)
      for name, count in pairs(count_by(drawn, "stratum")) do
        assert.equal(name == "normal" and 13 or 2, count)
      end
      assert.is_true(#tables.keys(count_by(drawn, "base_case")) >= 36)
      assert.same(count_by(drawn, "id"), count_by(sample(all, 65, 1), "id"))
      assert.not_same(count_by(drawn, "id"), count_by(sample(all, 65, 2), "id"))
    end)

    it("gives a sample of any size just that size", function()
      for _, size in ipairs { 1, 2, 3, #all - 1 } do
        assert.equal(size, #sample(all, size, 1))
      end
      assert.equal(1, count_by(sample(all, 2, 1), "stratum").normal)
      assert.equal(#all, #sample(all, 10000, 1))
    end)
  end)
end)
