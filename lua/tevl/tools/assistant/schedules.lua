-- The clock and the reminders.
local calendar = require("tevl.base").calendar
local items = require "tevl.tools.assistant.items"
local match = require "tevl.tools.assistant.match"
local tables = require("tevl.base").tables
local timing = require "tevl.tools.assistant.timing"
local world = require "tevl.tools.world"

local TEN_YEARS = 3653 * calendar.MINUTES_A_DAY

local REMINDER = {
  noun = "reminder",
  field = "content",
  id_key = "task_id",
  status_key = "task_status",
  open = tables.set { "pending", "triggered" },
  label = function(item)
    return ("%s (%s, %s %s, %s)"):format(
      item.id,
      item.content,
      item.date or item.recurrence,
      item.time or "",
      item.status
    )
  end,
}

local CONTENT =
  { name = "content", required = true, description = { en = "What to remind the user of.", zh = "提醒的内容。" } }
local TASK_ID = { name = "task_id", description = { en = "The reminder's id.", zh = "提醒的 ID。" } }
local TIME = {
  name = "time",
  type = "time",
  dated = true,
  description = { en = "Time of day, 24-hour HH:MM.", zh = "时刻，24 小时制 HH:MM。" },
}
local STATUS = {
  name = "status",
  enum = { "pending", "triggered", "completed", "cancelled", "expired" },
  synonyms = { canceled = "cancelled", complete = "completed", done = "completed" },
  description = { en = "The new status.", zh = "新的状态。" },
}
local RECURRENCE = {
  name = "recurrence",
  implied_by = "days",
  enum = { "daily", "weekly", "custom" },
  description = {
    en = "daily needs time; weekly needs days and time; custom needs interval_minutes.",
    zh = "daily 需提供 time；weekly 需提供 days 和 time；custom 需提供 interval_minutes。",
  },
}
local DAYS = {
  name = "days",
  type = "weekdays",
  description = { en = "The days of the week on which it rings.", zh = "每周哪几天提醒。" },
}
local INTERVAL = {
  name = "interval_minutes",
  type = "integer",
  minimum = 1,
  maximum = TEN_YEARS,
  unset = 0,
  description = { en = "Minutes from one ring to the next.", zh = "相邻两次提醒间隔的分钟数。" },
}
local TOTAL_COUNT = {
  name = "total_count",
  type = "integer",
  minimum = 1,
  maximum = 100000,
  unset = 0,
  description = {
    en = "How many times it rings in all. Omit for no end.",
    zh = "总共提醒几次；不限次数则省略。",
  },
}

local function standing(state)
  return tables.filter(state.schedules, function(reminder)
    return reminder.status ~= "cancelled"
  end)
end

local function creator(read_timing)
  return function(args, state)
    local when, problem = read_timing(args, state.now)
    if not when then
      return nil, problem
    end
    when.content, when.status = args.content, "pending"
    return items.echo(world.add(state, "schedules", when), REMINDER)
  end
end

local get_current_time = {
  name = "get_current_time",
  kind = "read",
  description = { en = "Get the current date, time and weekday.", zh = "获取当前的日期、时间和星期。" },
  run = function(_, state)
    return {
      status = "ok",
      current_time = state.now,
      weekday = calendar.weekday_of(state.now):gsub("^%l", string.upper),
    }
  end,
}

local create_schedule = {
  name = "create_schedule",
  kind = "write",
  description = {
    en = "Create a reminder or alarm that rings once. Give either delay_minutes, or time with an optional date.",
    zh = "创建只响一次的提醒或闹钟。提供 delay_minutes，或者提供 time（可附带 date），二选一。",
  },
  parameters = {
    CONTENT,
    {
      name = "delay_minutes",
      delay = true,
      type = "integer",
      minimum = 0,
      maximum = TEN_YEARS,
      description = { en = "Ring this many minutes from now.", zh = "从现在起多少分钟后提醒。" },
    },
    TIME,
    {
      name = "date",
      type = "date",
      description = { en = "YYYY-MM-DD. Today if omitted.", zh = "日期，YYYY-MM-DD；省略则为今天。" },
    },
  },
  run = creator(timing.once),
}

local create_recurring = {
  name = "create_recurring",
  kind = "write",
  description = {
    en = "Create a reminder that repeats: every day, on certain days of the week, or at a fixed interval.",
    zh = "创建重复提醒：每天、每周的某几天，或每隔固定时间。",
  },
  parameters = { CONTENT, RECURRENCE, TIME, DAYS, INTERVAL, TOTAL_COUNT },
  run = creator(timing.repeating),
}

local cancel_schedule = {
  name = "cancel_schedule",
  kind = "write",
  description = {
    en = "Cancel one reminder, named by its id or by a description. A repeating reminder stops for good.",
    zh = "取消一条提醒，用 ID 或描述指定。重复提醒取消后不再触发。",
  },
  parameters = {
    TASK_ID,
    {
      name = "description",
      description = {
        en = "Words from its content, if the id is not known.",
        zh = "不知道 ID 时，填提醒内容中的词语。",
      },
    },
  },
  run = function(args, state)
    local reminder, problem = items.pick(args.task_id and state.schedules or standing(state), args, REMINDER)
    if not reminder then
      return nil, problem
    elseif reminder.status == "cancelled" then
      return nil, ("reminder %s is already cancelled"):format(reminder.id)
    end
    reminder.status = "cancelled"
    return items.echo(reminder, REMINDER)
  end,
}

local list_schedules = {
  name = "list_schedules",
  kind = "read",
  description = {
    en = "List reminders with their ids, times and statuses. Cancelled ones are left out.",
    zh = "列出提醒及其 ID、时间和状态，不含已取消的提醒。",
  },
  parameters = {
    {
      name = "date",
      type = "date",
      description = { en = "Only those on this day, YYYY-MM-DD.", zh = "只看这一天的提醒，YYYY-MM-DD。" },
    },
    {
      name = "keyword",
      description = {
        en = "Only those whose content has these words.",
        zh = "只看内容包含该关键词的提醒。",
      },
    },
  },
  run = function(args, state)
    local all = standing(state)
    local found = tables.filter(match.all(all, "content", args.keyword), function(reminder)
      return not args.date or timing.falls_on(reminder, args.date, state.now)
    end)
    return items.listing("tasks", found, #all, REMINDER)
  end,
}

local update_schedule = {
  name = "update_schedule",
  kind = "write",
  description = {
    en = "Change a reminder's status, content or time of day. Its date and the way it repeats stay as they are. "
      .. "Only a pending reminder rings, and a new time does not change the status.",
    zh = "修改一条提醒的状态、内容或时刻；日期和重复方式保持不变。"
      .. "只有 pending 的提醒才会响，修改时刻不会改变状态。",
  },
  parameters = {
    tables.merge(TASK_ID, { required = true }),
    STATUS,
    { name = "content", description = { en = "The new content.", zh = "新的内容。" } },
    TIME,
  },
  run = function(args, state)
    local reminder, problem = items.pick(state.schedules, args, REMINDER)
    if not reminder then
      return nil, problem
    elseif not (args.status or args.content or args.time) then
      return nil, "nothing to change: give status, content or time"
    end
    if args.time and reminder.recurrence then
      reminder.time = timing.time_of_day(args.time)
    elseif args.time then
      local when = assert(timing.once({ time = args.time }, reminder.date .. " 00:00"))
      reminder.date, reminder.time = when.date, when.time
    end
    reminder.status, reminder.content = args.status or reminder.status, args.content or reminder.content
    return items.echo(reminder, REMINDER)
  end,
}

return {
  tools = { get_current_time, create_schedule, create_recurring, cancel_schedule, list_schedules, update_schedule },
  collections = {
    schedules = {
      noun = REMINDER.noun,
      id_key = REMINDER.id_key,
      first_id = "task-100",
      gone = { status = { "cancelled" } },
      fields = { CONTENT, STATUS, TIME, { name = "date", type = "date" }, RECURRENCE, DAYS, INTERVAL, TOTAL_COUNT },
      defaults = { status = "pending" },
      complete = function(reminder, now)
        local repeats = reminder.recurrence or reminder.days or reminder.interval_minutes
        if not (repeats or reminder.time) then
          return nil, "a reminder needs a time"
        end
        local when, problem = (repeats and timing.repeating or timing.once)(reminder, now)
        return when and tables.merge(when, { content = reminder.content, status = reminder.status }), problem
      end,
    },
  },
}
