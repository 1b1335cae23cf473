local assistant = require "tevl.tools.assistant"
local cases = require("tevl").cases
local support = require "support.cases"

local function count_sections(list)
  local counts = {}
  for _, case in ipairs(list) do
    counts[case.section] = (counts[case.section] or 0) + 1
  end
  return counts
end

describe("the positive cases", function()
  for _, lang in ipairs { "en", "zh" } do
    it("are 70 by default and 115 in all, in " .. lang, function()
      local counts = {
        direct = 13,
        clarify = 7,
        compound = 8,
        correct_turn = 2,
        implicit = 3,
        rich_context = 5,
        tool_selection = 8,
        temporal_reasoning = 5,
        asr_tolerance = 8,
        boundary = 2,
        status_aware = 6,
        chain_reasoning = 3,
      }
      assert.same(counts, count_sections(cases.select(support.built_in(lang), {})))
      counts.boundary, counts.complex, counts.manual_test_prompts, counts.hard = 9, 4, 4, 30
      assert.same(counts, count_sections(support.built_in(lang)))
    end)

    it("speak " .. lang, function()
      for _, case in ipairs(support.built_in(lang)) do
        for _, round in ipairs(case.rounds) do
          assert.equal(lang == "zh", round.say:find "[\228-\233]" ~= nil, case.id)
        end
      end
    end)
  end

  it("need every tool somewhere in the default set", function()
    local used = {}
    for _, case in ipairs(cases.select(support.built_in "en", {})) do
      for _, round in ipairs(case.rounds) do
        for _, call in ipairs(round.solution.calls) do
          used[call.name] = true
        end
      end
    end
    for _, name in ipairs(assistant.tool_names) do
      assert.is_true(used[name], name)
    end
  end)

  it("fail a reply that pastes a whole listing in place of an answer", function()
    for id, tool in pairs {
      ["direct-12"] = "list_schedules",
      ["rich-03"] = "list_schedules",
      ["status-05"] = "list_schedules",
      ["tool-07"] = "list_media_library",
    } do
      local listing = support.record(support.case(id), { { tool } }).tool_responses[1]
      assert.is_false(support.score(support.case(id), { { tool }, reply = listing }).passed, id)
    end
  end)
end)
