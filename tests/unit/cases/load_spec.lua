local assistant = require "tevl.tools.assistant"
local cases = require("tevl").cases
local cli = require "support.cli"
local errors = require "tevl.base.errors"
local solution = require "tevl.cases.solution"
local support = require "support.cases"
local tables = require "tevl.base.tables"

local CLEAN = [[
cases:
  - id: tea
    world:
      schedules:
        - { id: r1, content: Walk, time: "09:00" }
        - { id: r2, content: Swim, time: "10:00" }
    say: Remind me to make tea at four.
    expect:
      created:
        schedules: { content: { about: tea }, time: "16:00" }
      removed: { schedules: r1 }
    solution:
      - create_schedule: { content: Tea, time: "16:00" }
      - cancel_schedule: { task_id: r1 }
]]

local function changed(old, new)
  local from, to = CLEAN:find(old, 1, true)
  return CLEAN:sub(1, from - 1) .. new .. CLEAN:sub(to + 1)
end

describe("cases.load", function()
  it("fills in what a case leaves out", function()
    local case = support.load(CLEAN)[1]
    assert.same({ "mine", "direct", "simple", "single", "en", 2, true, true }, {
      case.section,
      case.operation,
      case.context,
      case.turns,
      case.lang,
      case.line,
      case.default,
      case.rounds[1].writes,
    })
  end)

  for name, source in pairs {
    ["a BOM and CRLF"] = "\xEF\xBB\xBF" .. CLEAN:gsub("\n", "\r\n"),
    ["UTF-16"] = "\xFF\xFE" .. CLEAN:gsub(".", "%0\0"),
    ["unquoted times"] = CLEAN:gsub('"', ""),
    ["full-width times"] = CLEAN:gsub("16:00", "１６：００"):gsub("09:00", "9：00"),
    ["keys in other letter case"] = CLEAN:gsub("[%a_]+:", string.upper),
  } do
    it("reads a file with " .. name .. " as it does a clean one", function()
      assert.equal(support.load(CLEAN)[1].hash, support.load(source)[1].hash)
    end)
  end

  -- stylua: ignore
  for _, mistake in ipairs {
    { "    say:", "      Schedules: []\n    say:", ":7: 'schedules' is given twice" },
    { "Remind me to make tea at four.", "{ en: Tea., En: Coffee. }", ":7: 'say' has two 'en' versions" },
    { "expect:", "expct:", ":8: unknown key 'expct' (did you mean 'expect'?)" },
    { "created:", "craeted:", ":9: unknown assertion 'craeted' (did you mean 'created'?)" },
    { "schedules: { content", "schedule: { content", ":10: unknown collection 'schedule' (did you mean 'schedules'?)" },
    { 'tea }, time', "tea }, tme", ":10: unknown field 'tme' (did you mean 'time'?)" },
    { "about:", "abuot:", ":10: unknown pattern 'abuot' (did you mean 'about'?)" },
    { "about: tea", "about: tea|", ":10: 'tea|' has an alternative with no word in it" },
    { '"16:00" }\n      removed', '"26:00" }\n      removed', ":10: '26:00' is not a time of day" },
    { "schedules: r1", "schedules: r9", ":11: unknown id in schedules 'r9'" },
    { "create_schedule", "create_shedule", ":13: unknown tool 'create_shedule' (did you mean 'create_schedule'?)" },
    { "task_id", "taskid", ":14: unknown argument of cancel_schedule 'taskid' (did you mean 'task_id'?)" },
    { '"10:00"', "soon", ":6: schedules, entry 2: " },
    { "    world:\n", "    world:\n      now: never\n", ":4: 'now' must be" },
    { "id: tea", "note: tea", ":2: 'id' is missing" },
    { "say: Remind me to make tea at four.", "say: [a, b]", ":7: 'say' must be text, not a list" },
    { "id: tea", "id: tea\n    operation: implict", ":3: unknown operation 'implict' (did you mean 'implicit'?)" },
    { "cases:", "case:", ":1: unknown key 'case' (did you mean 'cases'?)" },
    { "cases:", "cases:\n  - { id: tea, say: Hi, scored: false }", ":3: the id 'tea' is already used at " },
    { "cases:", "cases:\n  - { id: a, say: Hi }", ":2: case 'a' has no 'expect'" },
    { "cases:", "cases:\n  - { id: a, say: Hi, expect: { never: bash } }", ":2: case 'a' wants no change" },
  } do
    it("names the place and cause of " .. mistake[3], function()
      local ok, problem = pcall(support.load, changed(mistake[1], mistake[2]))
      assert.is_false(ok)
      assert.matches("mine.yaml" .. mistake[3], errors.message(problem), 1, true)
    end)
  end

  it("picks a language, and lets a one-language file bring its own", function()
    local both = changed("Remind me to make tea at four.", "{ en: Tea at four, zh: 四点喝茶 }")
    assert.equal("Tea at four", support.load(both)[1].rounds[1].say)
    assert.equal("四点喝茶", support.load(both, { lang = "zh" })[1].rounds[1].say)
    assert.equal("zh", support.load(changed("Remind me to make tea at four.", "四点提醒我喝茶"))[1].lang)
  end)

  it("reads every case file below a folder, except hidden ones", function()
    local folder = cli.tempdir() .. "/.mine"
    for index, name in ipairs { "a.yaml", "b/c/d.YML", "e.yml", ".git/f.yaml", "b/.g.yaml", "h.txt" } do
      cli.write(folder .. "/" .. name, changed("id: tea", "id: tea" .. index))
    end
    local ids = tables.map(cases.load({}, assistant, folder .. "/"), function(case)
      return case.id
    end)
    assert.same({ "tea1", "tea2", "tea3" }, ids)
    os.execute(("ln -s gone %s/b/link.yaml"):format(folder))
    assert.matches("b/link.yaml: No such file", errors.message(select(2, pcall(cases.load, {}, assistant, folder))))
  end)

  it("passes over nothing in the original's format but remarks", function()
    local source = "mine:\n  - input: Tea at four\n    expected_action: create_schedule\n    %s: []\n"
    local function problem(text)
      return errors.message(select(2, pcall(support.load, text)))
    end
    for key, meant in pairs { mock_task = "mock_tasks", Expected_days = "expected_days", expect_days = "expected_days" } do
      assert.matches(
        (":4: unknown key '%s' (did you mean '%s'?)"):format(key, meant),
        problem(source:format(key)),
        1,
        true
      )
    end
    assert.same({ "en" }, require("tevl.cases").files.languages(support.file(source:format "test_goal")))
    assert.equal(1, #support.load(source:format "test_goal"))
    assert.matches("has no case that can be run", problem "mine: [{ input: Hm, expected_action: clarify }]")
  end)

  it("does not nudge a round that may end in a question", function()
    local source = "cases: [{ id: a, say: Hm, expect: { one_of: [asks: true, created: { todos: { content: any } }] } }]"
    assert.is_false(support.load(source)[1].rounds[1].writes)
  end)
end)

describe("cases.select", function()
  local function ids(settings)
    return tables.map(cases.select(support.built_in "en", settings), function(case)
      return case.id
    end)
  end

  it("goes by id, section or wildcard, and reaches outside the default set only when told to", function()
    assert.same({ "direct-03", "rich-01" }, ids { only = { "RICH-01", "direct-03" } })
    assert.same({ "boundary-01", "boundary-02" }, ids { only = { "boundary" } })
    assert.equal(9, #ids { only = { "boundary" }, all = true })
    assert.same({ "boundary-05" }, ids { only = { "bound*5" } })
  end)

  it("refuses a pattern that matches nothing", function()
    local _, problem = pcall(ids, { only = { "clarfy" } })
    assert.matches("did you mean 'clarify'", errors.message(problem))
  end)
end)

describe("solution.resolve", function()
  it("takes a field from the latest result that has it", function()
    local seen =
      { { name = "a", result = '{"id":1}' }, { name = "b", result = { id = 2 } }, { name = "c", result = "<html>" } }
    assert.same({ x = 2, y = 1 }, solution.resolve({ x = { result = "id" }, y = { result = "id", of = "a" } }, seen))
    assert.same({ nil, "key" }, { solution.resolve({ x = { result = "key" } }, seen) })
  end)
end)
