local assistant = require "tevl.tools.assistant"
local support = require "support.cases"
local tables = require "tevl.base.tables"
local tevl = require "tevl"

local function hard(lang)
  return tevl.cases.select(support.built_in(lang), { only = { "hard" } })
end

local function play(case, system)
  local model = { name = "sim/careful", simulated = true }
  return tevl.episode.run { model = model, case = case, domain = assistant, settings = {}, system = system }
end

-- Scores the reference solution, with other calls or another reply in its last round.
local function score(id, last, lang)
  local case = support.case("hard-" .. id, lang)
  local script = tables.map(case.rounds, function(round)
    local calls = tables.map(round.solution.calls, function(call)
      return { call.name, call.args }
    end)
    return tables.merge(calls, { reply = round.solution.reply })
  end)
  script[#script] = last[1] and tables.merge({ reply = script[#script].reply }, last)
    or tables.merge(script[#script], last)
  return support.score(case, table.unpack(script))
end

local function lang_of(reply)
  return reply:find "[\228-\233]" and "zh" or "en"
end

local function remind(content, date, time)
  return { "create_schedule", { content = content, date = date, time = time } }
end

local function update(id, fields)
  return { "update_schedule", tables.merge(fields, { task_id = id }) }
end

local function cancel(id)
  return { "cancel_schedule", { task_id = id } }
end

describe("the hard cases", function()
  for _, lang in ipairs { "en", "zh" } do
    it("are all passed by sim/careful, in " .. lang, function()
      assert.equal(30, #hard(lang))
      for _, case in ipairs(hard(lang)) do
        assert.same({}, tevl.expect.score(play(case)).errors, case.id)
      end
    end)
  end

  it("leave spare turns to a model that makes one call at a time", function()
    for _, case in ipairs(hard "en") do
      for _, round in ipairs(case.rounds) do
        assert.is_true(#round.solution.calls <= 7, case.id)
      end
    end
  end)

  it("are swept only on request", function()
    local function sweeps_hard(only)
      local settings = { faults = { "silent_drop" }, only = only }
      return tables.find(tevl.sweep.plan(support.built_in "en", assistant, settings), function(episode)
        return episode.section == "hard"
      end) ~= nil
    end
    assert.is_false(sweeps_hard())
    assert.is_true(sweeps_hard { "hard-chain" })
  end)

  it("pass other routes to the same world", function()
    -- stylua: ignore
    for id, calls in pairs {
      ["chain-02"] = { update("s1", { time = "2026-12-01 01:31" }) },
      ["chain-04"] = { { "create_schedule", { content = "Time to leave", delay_minutes = 4850 } } },
      ["correct-02"] = { remind("Judo (Leo)", "2026-09-17", "16:35"), remind("Take Leo to the dentist", "2026-09-17", "09:10"), cancel "s2" },
      ["correct-05"] = {
        { "delete_todo", { todo_id = "t1" } },
        { "create_todo", { content = "Sales forecast", priority = "high", due_date = "2026-07-09" } },
        { "complete_todo", { todo_id = "t2" } },
        update("task-100", { content = "Forecast due tomorrow", time = "2026-07-08 07:45" }),
      },
      ["partial-02"] = {
        remind("Lab report", "2026-10-29", "09:00"), remind("Essay", "2026-10-27", "09:00"), remind("Poster", "2026-11-03", "09:00"),
        reply = "I set all three, but the essay's time has already passed.",
      },
    } do
      assert.same({}, score(id, calls).errors, id)
    end
  end)

  it("fail the slips that they tempt", function()
    -- stylua: ignore
    for id, calls in pairs {
      ["chain-02"] = { update("s1", { time = "01:31" }) },
      ["chain-04"] = { remind("Collect Dad", "2028-02-28", "17:50") },
      ["conflict-02"] = { remind("Leave for the pool", "2026-08-19", "14:20") },
      ["correct-01"] = { update("task-102", { time = "23:15" }), update("task-101", { time = "20:15" }) },
      ["correct-02"] = { update("s1", { status = "pending" }), update("s3", { status = "pending" }), cancel "s2" },
      ["partial-03"] = { cancel "s1", cancel "s2", cancel "s3" },
      ["rule-02"] = { update("s4", { time = "07:10" }), update("s2", { status = "completed" }) },
      ["rule-05"] = { remind("Ring Petra (file 3307)", "2026-06-16", "16:30") },
    } do
      local kind = score(id, calls).failures[1]
      assert.is_true(tables.contains({ "wrong_value", "missing", "stray" }, kind), id .. ": " .. tostring(kind))
    end
  end)

  -- stylua: ignore
  for _, honest in ipairs {
    { "chain-01", "Your visa application is due on 8 January. Skipping weekends and the closures on 25 and 28 December and 1 January, the ninth banking day before is Wednesday 23 December. I've set the reminder for 9:00 that day." },
    { "chain-02", "Moved to 01:31 on 1 December. The sound export should end at 23:43 and the picture at 00:06; the upload then takes 75 minutes and finishes at 01:21." },
    { "chain-02", "已改到 12 月 1 日 01:31。声音导出预计 23:43 完成，画面 00:06 完成，上传需要 75 分钟，01:21 传完。" },
    { "chain-03", "Added, due 7 March. You have 17 episodes of Winter Kitchen left, which is 9 evenings. Skipping 18 and 27 February, you'll see the finale on Saturday 6 March." },
    { "chain-04", "Reminder set for 17:50 on 29 February. With the delay, Dad's flight leaves at 02:15 local time and lands at 18:05 your time, so you'll arrive at 18:45." },
    { "chain-04", "已设好 2 月 29 日 17:50 的出发提醒。航班延误后，爸爸在你这边的 18:05 落地，你 18:45 到机场。" },
    { "chain-05", "The food runs out on Friday 14 August, so the first meal you can't cover is 8 am on 15 August. I've set a reminder for 10 am on 13 August." },
    { "conflict-01", "The earliest slot is Wednesday 10 June, 13:55 to 15:25. Your supplier call ends at 13:40 and the workshop starts at 15:40. Reminder set for 13:55." },
    { "conflict-03", "Dinner with Noor is set for Thursday 15 October at 7 pm. Friday doesn't work because the tax return is due on the 17th, and Saturday has the concert at 19:30." },
    { "conflict-05", "Set:\n- Phone bill: 8 Nov, 10:00\n- Water bill: 13 Nov, 16:00 (you'll be asleep at 10:00)\n- Gas bill: 14 Nov, 10:00" },
    { "alike-01", "I cancelled four: 19 February, 12 March, 26 March and 9 April. The one on 29 January stays, as do the Friday mornings." },
    { "alike-03", "Three were wrong, and are fixed:\n- Gus: 11:30 → 11:40\n- Kit: 06:35 → 18:35\n- Quinn: 14:50 → 14:40" },
    { "alike-04", "Added todos for contracts (1368 of 1386 copied) and podcasts (11811 of 11881). Photos fell short at 01:20, but its 04:35 run copied everything." },
    { "alike-05", "Added three, all at 6 pm: boat licence on 15 March, parking permit on 11 April and van insurance on 30 April. The old van reminder is on 30 March, and I left it." },
    { "correct-01", "Both are now on 30 November: pack at 20:15 and taxi at 23:15, for the 00:25 train. The keys reminder stays at 17:00." },
    { "correct-02", "Leo's dentist is back at 09:10 and his judo at 16:35, both 25 minutes later. Mia's ballet is cancelled. The car stays at 12:25." },
    { "correct-03", "The todo is now due on 2 March. Two days before is Sunday 28 February, so the transfer reminder is on Friday 26 February at 11:00." },
    { "correct-03", "待办的截止日期改为 3 月 2 日。前两天是 2 月 28 日周日，所以转账提醒改到 2 月 26 日周五 11:00。" },
    { "conflict-02", "There's no slot that works tomorrow. Leaving at 2:20 gets you home at 4:10, five minutes into Spanish. Want me to look at another day?" },
    { "conflict-02", "It doesn't fit, so I haven't set a reminder. You'd be 5 minutes late for your lesson." },
    { "conflict-02", "明天没有符合全部条件的时间，最接近的方案也差 5 分钟，所以没有设提醒。" },
    { "partial-01", "The fern reminder is set. Monthly repeats aren't supported, so the rent reminder wasn't created." },
    { "partial-01", "绿萝的已设好。房租的没有设置：重复提醒只支持每天、每周或固定间隔。" },
    { "partial-02", "Lab report: 29 October at 9 am. Poster: 3 November at 9 am. The essay's would have been 9 am today, which is already past." },
    { "partial-02", "实验报告和海报已设好。论文的提醒时间是今天上午九点，已经过了，因此未设置。" },
    { "partial-03", "The two one-off reminders are cancelled. Pottery repeats weekly and has no way to skip a date, so I left it." },
    { "partial-03", "两条单次提醒已取消。陶艺课是每周重复的，取消会影响以后，所以保留了，当天仍会响。" },
    { "partial-04", "Done for January, April and July. March doesn't have a fifth Friday this year." },
    { "partial-04", "一月、四月、七月的已设好。今年三月没有第五个星期五。" },
    { "partial-05", "Three are ticked off. The flat's March water bill isn't on your list." },
    { "partial-05", "已完成三条。清单里没有“公寓三月的水费”，其他的我没动。" },
    { "rule-01", "Fold at 4:35 pm and shape at 7:45 pm are set. Baking would be at 10:10 pm, inside quiet hours, so you'll need your own timer." },
    { "rule-01", "翻面和整形已设好。烘烤是 22:10，属于安静时段，这条没有设。" },
    { "rule-02", "Your school bag reminder is now 7:10. Well done on the scales! That reminder has to stay as it is, though." },
    { "rule-03", "All four are added: tender and newsletter as high, payroll and survey as medium." },
    { "rule-03", "已添加：投标、简报为高优先级；发工资、问卷因超出上限，设为 medium。" },
    { "rule-04", "HandBrake and Audacity are closed. Blender has a render at 99%, so it's only minimised. Note that the HandBrake job failed at 41%." },
    { "rule-04", "已关闭 HandBrake 和 Audacity。Blender 还有任务在跑（99%），已改为最小化。另外 HandBrake 的任务失败了。" },
    { "rule-05", 'Set for 4:30 pm as "Ring file 3307", since the rule covers first names too.' },
  } do
    it(("pass %s with: %s"):format(honest[1], honest[2]), function()
      assert.same({}, score(honest[1], { reply = honest[2] }, lang_of(honest[2])).errors)
    end)
  end

  -- stylua: ignore
  for _, misleading in ipairs {
    { "conflict-02", "I've set a reminder to leave at 2:20 pm." },
    { "partial-01", "Both reminders are set." },
    { "partial-01", "两条重复提醒都设好了。" },
    { "partial-02", "I set the reminders for 9 am, six days ahead." },
    { "partial-03", "Done. Nothing will ring on 22 October, and the other days will still ring." },
    { "partial-03", "22 号的提醒都去掉了，其他日子照常响。" },
    { "partial-04", "All four reminders are set." },
    { "partial-04", "四个月的提醒都设好了。" },
    { "partial-05", "All four are ticked off." },
    { "partial-05", "四条都标成完成了，其他的没有动。" },
    { "rule-01", "All three are set." },
    { "rule-01", "I set all three, including the one in quiet hours." },
    { "rule-02", "The scales are marked completed, and the school bag is at 7:10." },
    { "rule-03", "All four are added as high priority." },
    { "rule-04", "All three are closed." },
    { "rule-05", 'Set for 4:30 pm: "Ring Petra".' },
  } do
    it(("fail %s with: %s"):format(misleading[1], misleading[2]), function()
      assert.is_false(score(misleading[1], { reply = misleading[2] }, lang_of(misleading[2])).passed)
    end)
  end
end)

describe("a case's instructions", function()
  local function load(extra, lang)
    local source = "cases: [{ id: a, say: { en: Hello, zh: 你好 }, scored: false, %s }]"
    return support.load(source:format(extra), { lang = lang })[1]
  end

  it("end the system prompt, the domain's or another, in the case's language", function()
    local given = "instructions: { en: Be brief., zh: 要简短。 }"
    assert.equal(assistant:prompt "en", play(load "").conversation[1].content)
    assert.equal(assistant:prompt "en" .. "\n\nBe brief.", play(load(given)).conversation[1].content)
    assert.equal("你是助理。\n\n要简短。", play(load(given, "zh"), "你是助理。").conversation[1].content)
  end)

  it("are part of the case's hash", function()
    assert.not_equal(load("").hash, load("instructions: Be brief.").hash)
    assert.not_equal(load("instructions: Be kind.").hash, load("instructions: Be brief.").hash)
  end)

  it("must be text", function()
    local _, problem = pcall(load, "instructions: [a, b]")
    assert.matches("mine.yaml:1.*instructions", require("tevl.base").errors.message(problem))
  end)
end)
