local assistant = require "tevl.tools.assistant"
local cases = require "support.cases"
local episode = require "tevl.run.episode"
local expect = require "tevl.score.expect"
local improvise = require "tevl.run.sim.improvise"
local tables = require "tevl.base.tables"

local function play(name, case)
  return episode.run { model = { name = name, simulated = true }, case = case, domain = assistant, settings = {} }
end

local function passes(name, lang)
  local scored = tables.filter(cases.built_in(lang), function(case)
    return case.scored
  end)
  local passed = tables.filter(scored, function(case)
    return expect.score(play(name, case)).passed
  end)
  return #passed / #scored
end

describe("the scripted models", function()
  for _, lang in ipairs { "en", "zh" } do
    it("pass all, some and none of the cases in " .. lang, function()
      assert.equal(1, passes("sim/careful", lang))
      assert.near(0.65, passes("sim/hasty", lang), 0.2)
      assert.equal(0, passes("sim/idle", lang))
    end)
  end

  it("make the same slips every time", function()
    for _, case in ipairs(cases.built_in "en") do
      assert.same(play("sim/hasty", case).conversation, play("sim/hasty", case).conversation)
    end
  end)

  it("start afresh on the next message after running out of turns", function()
    local case = episode.from_prompts({ "Remind me at 16:00 to stretch.", "Pause." }, assistant, "en")
    local model = { name = "sim/careful", simulated = true }
    local record = episode.run { model = model, case = case, domain = assistant, settings = { max_turns = 1 } }
    assert.same({ "create_schedule", "pause_media" }, record.called_tools)
  end)
end)

describe("a request with no reference solution", function()
  -- stylua: ignore
  for message, call in pairs {
    ["Remind me at 16:00 to stretch."] = { "create_schedule", { content = "stretch", time = "16:00" } },
    ["Remind me to call Ana at 5 pm tomorrow"] = { "create_schedule", { content = "call Ana", time = "17:00", date = "tomorrow" } },
    ["Remind me in 20 minutes to drain the pasta."] = { "create_schedule", { content = "drain the pasta", delay_minutes = 20 } },
    ["Remind me every day at 08:00 to run."] = { "create_recurring", { content = "run", recurrence = "daily", time = "08:00" } },
    ["下午四点提醒我喝水。"] = { "create_schedule", { content = "喝水", time = "16:00" } },
    ["Cancel the meeting reminder."] = { "cancel_schedule", { description = "the meeting reminder" } },
    ["Add buy stamps to my todo list."] = { "create_todo", { content = "buy stamps" } },
    ["打开地图"] = { "open_app", { app_name = "地图" } },
    ["Which reminders do I have?"] = { "list_schedules", {} },
    ["Tell me a joke."] = {},
  } do
    it("is guessed at: " .. message, function()
      local guess = improvise.solution(message, assistant, "en").calls[1] or {}
      assert.same(call, { guess.name, guess.args })
    end)
  end
end)
