-- When a reminder rings: the many ways to say it, brought to the one form that is stored.
local calendar = require("tevl.base").calendar
local tables = require("tevl.base").tables

local timing = {}

local DAY = calendar.MINUTES_A_DAY

---A one-off reminder's date and time.
---@param args { delay_minutes: integer?, time: string?, date: string? }
---@param now string
---@return { date: string, time: string }? when
---@return string? problem
function timing.once(args, now)
  local moment
  if args.time then
    local date, time = calendar.split(args.time)
    if date and args.date and date ~= args.date then
      return nil, "the date within time differs from date; give time as HH:MM"
    end
    moment = calendar.add_minutes(("%s %s"):format(date or args.date or calendar.split(now), time), 0)
  end
  -- Beside a time, a delay of 0 is a model filling in every parameter.
  if args.delay_minutes and not (moment and args.delay_minutes == 0) then
    local delayed = calendar.add_minutes(now, args.delay_minutes)
    local date, time = calendar.split(delayed)
    local same_time = not args.time or args.time == time or moment == delayed
    if not same_time or args.date and args.date ~= date and (args.time or args.date ~= calendar.split(now)) then
      return nil, ("delay_minutes means %s, which time or date contradicts; give one or the other"):format(delayed)
    end
    moment = delayed
  end
  if not moment then
    return nil, "give delay_minutes, or time (with date, unless it is today)"
  end
  local date, time = calendar.split(moment)
  return { date = date, time = time }
end

---A time of day from a `time` argument, which may hold a date as well.
---@param value string
---@return string
function timing.time_of_day(value)
  local _, time = calendar.split(value)
  return time == "24:00" and "00:00" or time
end

---A repeating reminder's rule. What the arguments describe counts, not what `recurrence` calls it.
---@param args table the arguments of create_recurring
---@param now string
---@return table? rule
---@return string? problem
function timing.repeating(args, now)
  local time, interval = args.time and timing.time_of_day(args.time), args.interval_minutes
  local days = args.days and #args.days < #calendar.WEEKDAYS and args.days or nil
  local rule = { time = time, days = days, total_count = args.total_count }
  local restates_period = time and (interval == DAY or days and interval == 7 * DAY)
  if interval and not restates_period then
    return tables.merge(rule, { recurrence = "custom", interval_minutes = interval })
  elseif args.recurrence == "custom" and not (interval or args.days) then
    return nil, "a custom recurrence needs interval_minutes"
  elseif args.recurrence == "weekly" and not args.days then
    return nil, ("a weekly recurrence needs days (today is %s)"):format(calendar.weekday_of(now))
  elseif not time then
    return nil, "give time for a daily or weekly recurrence, or interval_minutes for a custom one"
  elseif not (args.recurrence or args.days or interval) then
    return nil, "give recurrence: daily, weekly or custom"
  end
  rule.recurrence = days and "weekly" or "daily"
  return rule
end

-- The last day on which a reminder with a total_count rings, counted from the clock.
local function last_day(reminder, now)
  local today, time = calendar.split(now)
  local count, interval = reminder.total_count, reminder.interval_minutes
  local starts_today = not reminder.time or reminder.time >= time
  local day = calendar.add_days(today or now, starts_today and 0 or 1)
  if interval then
    local first = reminder.time and day .. " " .. reminder.time or calendar.add_minutes(now, interval)
    return (calendar.split(calendar.add_minutes(first, interval * (count - 1))))
  end
  local days = reminder.days or calendar.WEEKDAYS
  local weeks, left = (count - 1) // #days, (count - 1) % #days + 1
  day = calendar.add_days(day, 7 * weeks - 1)
  while left > 0 do
    day = calendar.add_days(day, 1)
    left = left - (tables.contains(days, calendar.weekday_of(day)) and 1 or 0)
  end
  return day
end

---@param reminder table
---@param date string
---@param now string
---@return boolean
function timing.falls_on(reminder, date, now)
  if not reminder.recurrence then
    return reminder.date == date
  elseif reminder.days and not tables.contains(reminder.days, calendar.weekday_of(date)) then
    return false
  end
  return not reminder.total_count
    or calendar.minutes_between(date .. " 00:00", last_day(reminder, now) .. " 00:00") >= 0
end

return timing
