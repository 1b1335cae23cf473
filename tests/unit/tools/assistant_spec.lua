local assistant = require "tevl.tools.assistant"
local dispatcher = require "tevl.tools.dispatcher"
local json = require "tevl.base.json"
local tables = require "tevl.base.tables"

local function session(setup, lang, backend)
  local tools = dispatcher.new(assistant, assert(assistant:world(setup, lang)), { lang = lang, backend = backend })
  return function(name, args)
    local result, step = tools:call(name, args)
    return json.decode(result), step
  end,
    tools
end

local function stored(name, args, setup)
  local result, step = session(setup)(name, args)
  assert(step.changes, result.error)
  return tables.merge(step.changes[1].after, { id = "new" })
end

local function ids(list)
  return tables.map(list, function(item)
    return item.task_id or item.todo_id
  end)
end

describe("the assistant", function()
  it("offers 20 tools in each language, with parameters in the order declared", function()
    assert.equal(20, #assistant:schemas "en")
    assert.matches('"content":.*"delay_minutes":.*"time":.*"date":', json.encode(assistant:schemas("en")[2]))
    for _, tool in ipairs(assistant:schemas "zh") do
      assert.matches("[\228-\233]", tool["function"].description)
    end
    assert.not_matches("[\228-\233]", json.encode(assistant:schemas "en") .. assistant:prompt "en")
  end)

  it("tells the time", function()
    assert.same(
      { status = "ok", current_time = "2026-04-10 14:30", weekday = "Friday" },
      (session()("get_current_time", { _ = "" }))
    )
  end)

  it("stores one reminder, however its time is given", function()
    for _, args in ipairs {
      { delay_minutes = "30" },
      { time = "3:00 PM", date = json.null },
      { time = "2026-04-10T15:00:00" },
      { time = "15:00", date = "", delay_minutes = 0 },
      { time = "15:00", date = "today", delay_minutes = 30 },
    } do
      local reminder = stored("create_schedule", tables.merge(args, { content = "Tea" }))
      assert.same({ id = "new", content = "Tea", date = "2026-04-10", time = "15:00", status = "pending" }, reminder)
    end
  end)

  it("crosses midnight for a delay and for 24:00, but takes a bare time as today's", function()
    local late = { now = "2026-04-10 23:57" }
    assert.equal("2026-04-11", stored("create_schedule", { content = "x", delay_minutes = 5 }, late).date)
    assert.equal("2026-04-11", stored("create_schedule", { content = "x", time = "24:00" }, late).date)
    assert.equal("2026-04-10", stored("create_schedule", { content = "x", time = "00:02" }, late).date)
  end)

  it("stores a recurrence by what it means", function()
    local function rule(args)
      return stored("create_recurring", tables.merge({ content = "x", time = "9:00" }, args))
    end
    assert.same(rule { recurrence = "daily" }, rule { recurrence = "weekly", days = { 1, 2, 3, 4, 5, 6, 7 } })
    assert.same(
      rule { recurrence = "daily" },
      rule { recurrence = "custom", interval_minutes = 1440, total_count = 0, days = {} }
    )
    assert.same(
      rule { recurrence = "weekly", days = { "Fri", "周一" } },
      rule { recurrence = "daily", days = "monday, friday" }
    )
    assert.equal("custom", rule({ interval_minutes = 90 }).recurrence)
  end)

  it("rejects a bad call with a reason, and changes nothing", function()
    for _, bad in ipairs {
      { "create_shedule", {}, "did you mean 'create_schedule'" },
      { "create_schedule", { content = " ", time = "15:00" }, "missing required argument 'content'" },
      { "create_schedule", { content = "x" }, "give delay_minutes, or time" },
      { "create_schedule", { content = "x", time = "16:00", delay_minutes = 5 }, "contradicts" },
      { "create_schedule", { content = "x", delay_minutes = 1e18 }, "at most" },
      { "create_recurring", { content = "x", recurrence = "weekly", time = "9:00" }, "needs days" },
      { "update_schedule", { task_id = "mock-2", date = "2026-04-11" }, "unknown argument 'date'" },
      { "update_schedule", { task_id = "mock-2" }, "nothing to change" },
      { "cancel_schedule", { task_id = "mock-9" }, "no reminder with task_id 'mock-9'" },
      { "cancel_schedule", { description = "water" }, "mock-1 (Drink water, daily 09:00, pending); mock-3" },
      { "cancel_schedule", { description = "%" }, "no reminder matches '%'" },
      { "play_media", { title = "Paper Moons", episode = 13 }, "only 12 episodes" },
      { "pause_media", {}, "nothing is playing" },
      { "open_app", { app_name = "Mops" }, "there are: Maps" },
      { "check_task_status", { task_id = "x" }, "no background job" },
    } do
      local result, step = session(assistant.sample)(bad[1], bad[2])
      assert.equal("error", result.status)
      assert.matches(bad[3], result.error, 1, true)
      assert.same({ true }, { step.rejected, step.changes })
    end
  end)

  it("finds a reminder by description", function()
    for _, case in ipairs {
      { "en", "the meetings reminder", "mock-2" },
      { "en", "drinking water 15:00", "mock-3" },
      { "zh", "下午开会的提醒", "mock-2" },
    } do
      assert.equal(case[3], session(assistant.sample, case[1])("cancel_schedule", { description = case[2] }).task_id)
    end
  end)

  it("prefers whole words, and does not take one word for another", function()
    local call = session { todos = { { content = "Team lunch" }, { content = "Buy tea" }, { content = "Tax" } } }
    assert.equal("Buy tea", call("delete_todo", { description = "tea" }).content)
    assert.equal("error", call("delete_todo", { description = "book a taxi" }).status)
  end)

  it("filters reminders by day and keyword, and leaves out the cancelled", function()
    local call = session {
      schedules = {
        { id = "once", content = "Dentist", date = "tomorrow", time = "09:00" },
        { id = "weekly", content = "Gym", days = { "monday" }, time = "18:00" },
        { id = "thrice", content = "Pills", recurrence = "daily", time = "08:00", total_count = 3 },
        { id = "gone", content = "Dentist", time = "16:00", status = "cancelled" },
      },
    }
    assert.same({ "once", "thrice" }, ids(call("list_schedules", { date = "2026-04-11" }).tasks))
    assert.same({ "weekly", "thrice" }, ids(call("list_schedules", { date = "2026-04-13" }).tasks))
    assert.same({ "once" }, ids(call("list_schedules", { keyword = "DENTIST appointment" }).tasks))
    assert.same({ status = "ok", tasks = {}, hidden_by_filter = 3 }, (call("list_schedules", { date = "2026-04-14" })))
  end)

  it("keeps a reminder's date when its time changes", function()
    local setup = { schedules = { { id = "r", content = "x", date = "2026-05-01", time = "09:00" } } }
    local reminder = stored("update_schedule", { task_id = "r", time = "10am" }, setup)
    assert.same({ "2026-05-01", "10:00" }, { reminder.date, reminder.time })
  end)

  it("keeps todos", function()
    local call = session(assistant.sample)
    assert.equal("2026-04-11", call("create_todo", { content = "Milk", due_date = "明天" }).due_date)
    assert.equal("completed", call("complete_todo", { description = "weekly report" }).todo_status)
    assert.equal("todo-1", call("delete_todo", { description = "groceries" }).todo_id)
    assert.same({ "todo-100" }, ids(call("list_todos", { status = "pending" }).todos))
    assert.same({ "todo-2", "todo-100" }, ids(call("list_todos", { status = "all" }).todos))
  end)

  it("plays, pauses and resumes", function()
    local call = session()
    assert.equal(5, call("play_media", {}).episode)
    assert.equal(7, call("play_media", { title = "paper moons", episode = 7 }).episode)
    assert.equal("paused", call("pause_media").state)
    assert.equal("Paper Moons", call("get_play_history").history[1].title)
    assert.equal(7, call("play_media", { resume = true }).episode)
    assert.equal(1, call("play_media", { resume = false }).episode)
    assert.equal(1, #call("list_media_library", { type = "movie" }).media)
  end)

  it("opens an app once, and handles its window", function()
    local call = session(nil, "zh")
    assert.equal("地图", select(2, call("open_app", { app_name = "Maps" })).changes[1].after.title)
    assert.is_nil(select(2, call("open_app", { app_name = "地图" })).changes)
    assert.equal("closed", call("control_window", { action = "close", window_title = "WeChat" }).state)
    assert.equal(3, #call("list_apps").windows)
    assert.equal("/usr/bin/git", call("find_program", { keyword = "git" }).programs[1].path)
  end)

  it("logs commands that act, and runs none", function()
    local call, path = session { outputs = { { match = "df", output = "12G free" } } }, os.tmpname()
    local result, step = call("bash", { command = "df -h 2>/dev/null | head" })
    assert.same({ "12G free" }, { result.output, step.changes })
    assert.equal("commands", select(2, call("bash", { command = "ls && rm " .. path })).changes[1].collection)
    assert.is_true(os.remove(path))
  end)

  it("logs a command that mostly looks when it is told to write", function()
    local call = session {}
    for command, writes in pairs {
      ["sort -o names.txt names.txt"] = true,
      ["sort -uo names.txt names.txt"] = true,
      ["git diff --output=patch"] = true,
      ["tree -o tree.txt"] = true,
      ["find . -ok rm {} +"] = true,
      ["find . -fprint all.txt"] = true,
      ["echo 1 > nulls.txt"] = true,
      ["dir 2>nul"] = false,
      ["sort -u names.txt | grep -o a"] = false,
      ["find . -name a -o -name b"] = false,
      ["df --output=avail"] = false,
      ["uniq names.txt out.txt"] = true,
      ["uniq -c names.txt"] = false,
      ["sed -n 1,9p -i names.txt"] = true,
      ["sed -n 1,9p names.txt"] = false,
      ["kubectl delete pod web"] = true,
      ["kubectl logs web"] = false,
    } do
      assert.equal(writes, select(2, call("bash", { command = command })).changes ~= nil, command)
    end
  end)

  it("shows a command's effect only once it has been given", function()
    local call = session { outputs = { { match = "ls", after = "mkdir", output = "new" } } }
    assert.equal("", call("bash", { command = "ls" }).output)
    call("bash", { command = "mkdir new" })
    assert.equal("new", call("bash", { command = "ls" }).output)
  end)

  it("takes an id's bare number only if one item has it", function()
    local call =
      session { todos = { { id = "a1", content = "A" }, { id = "b1", content = "B" }, { id = "b2", content = "C" } } }
    assert.equal("error", call("complete_todo", { todo_id = 1 }).status)
    assert.equal("b2", call("complete_todo", { todo_id = 2 }).todo_id)
  end)

  it("names what is wrong with a set-up", function()
    assert.matches("did you mean 'todos'", select(2, assistant:world { todo = {} }), 1, true)
    assert.matches(
      "schedules, entry 1: 'time' must be",
      select(2, assistant:world { schedules = { { content = "x", time = "x" } } })
    )
    assert.matches(
      "used twice",
      select(2, assistant:world { todos = { { id = 1, content = "a" }, { id = 1, content = "b" } } })
    )
  end)
end)

describe("a world that is copied only where a tool may edit it", function()
  local function play(case, backend)
    local tools, seen = dispatcher.new(assistant, case.world, { backend = backend }), {}
    local function call(name, args)
      local result, step = tools:call(name, args)
      seen[#seen + 1] = { name = name, result = result, step = step }
    end
    local function read_all()
      for _, tool in ipairs(assistant.tools) do
        if tool.kind == "read" then
          call(tool.name, tool.name == "find_program" and { keyword = "git" } or {})
        end
      end
    end
    read_all()
    for _, round in ipairs(case.rounds) do
      for _, written in ipairs(round.solution and round.solution.calls or {}) do
        call(written.name, require("tevl.cases.solution").resolve(written.args, seen))
        read_all()
      end
    end
    return seen
  end

  it("behaves as a whole copy does, and leaves the case as it was", function()
    for _, case in ipairs(require("tevl").cases.load({}, assistant)) do
      local before = json.encode(case.world)
      local whole = play(case, function(call, proceed)
        return proceed(call)
      end)
      assert.same(whole, play(case), case.id)
      assert.equal(before, json.encode(case.world), case.id)
    end
  end)
end)

describe("a backend", function()
  it("changes what is stored, but not the model's arguments", function()
    local call = session(nil, "en", function(faulty, proceed)
      faulty.args.delay_minutes = faulty.args.delay_minutes + 60
      proceed(faulty)
      return "{}", { fired = true }
    end)
    local args = { content = "Tea", delay_minutes = "30" }
    local result, step = call("create_schedule", args)
    assert.same(
      { {}, "16:00", true, "30" },
      { result, step.changes[1].after.time, step.fault.fired, args.delay_minutes }
    )
  end)

  it("can rehearse on a copy, with arguments that are checked again", function()
    local call, tools = session(nil, "en", function(faulty, proceed)
      local copy = tables.copy(faulty.world)
      proceed(tables.merge(faulty, { world = copy }))
      return proceed(tables.merge(faulty, { world = copy, args = {} }))
    end)
    local result, step = call("create_todo", { content = "Milk" })
    assert.same({ "error", { kind = "write" }, {} }, { result.status, step, tools.world.todos })
  end)

  it("is not reached by a bad call", function()
    assert.equal("error", session(nil, "en", error)("create_todo", {}).status)
  end)
end)
