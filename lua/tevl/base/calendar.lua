-- Dates, times and weekdays: their arithmetic, and the forms in which arguments bring them.
-- Canonical forms are "2026-04-10", "15:00", "2026-04-10 15:00" (a moment) and "monday". There are no time zones.
local core = require "tevl.core"
local text = require "tevl.base.text"

local calendar = {}

calendar.WEEKDAYS = { "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday" }
calendar.MINUTES_A_DAY = 24 * 60

local DAY = calendar.MINUTES_A_DAY
local SECONDS_A_DAY = 60 * DAY

local function clean(value)
  return text.trim(text.fold(tostring(value)))
end

-- Days are counted from 1970-01-01, a Thursday.
local function date_of(number)
  local date = os.date("!*t", number * SECONDS_A_DAY)
  return ("%04d-%02d-%02d"):format(date.year, date.month, date.day)
end

local function number_of(date)
  return core.system.midnight(date:match "^(%d+)-(%d+)-(%d+)") // SECONDS_A_DAY
end

local function minutes_of(moment)
  local hour, minute = moment:match "(%d+):(%d+)$"
  return number_of(moment) * DAY + tonumber(hour) * 60 + tonumber(minute)
end

---@param date string a date, or a moment
---@param days integer
---@return string date
function calendar.add_days(date, days)
  return date_of(number_of(date) + days)
end

---@param moment string
---@param minutes integer
---@return string moment
function calendar.add_minutes(moment, minutes)
  local total = minutes_of(moment) + minutes
  return ("%s %02d:%02d"):format(date_of(total // DAY), total % DAY // 60, total % 60)
end

---@param from string a moment
---@param to string a moment
---@return integer
function calendar.minutes_between(from, to)
  return minutes_of(to) - minutes_of(from)
end

---@param date string a date, or a moment
---@return string weekday
function calendar.weekday_of(date)
  return calendar.WEEKDAYS[(number_of(date) + 3) % 7 + 1]
end

---@param moment string a moment, or a time alone
---@return string? date
---@return string time
function calendar.split(moment)
  return moment:match "^(%S+) ", moment:sub(-5)
end

local CHINESE_DIGITS = { "一", "二", "三", "四", "五", "六", "七", "八", "九" }

local function with_arabic_numerals(s)
  s = s:gsub("两", "2"):gsub("零", "0")
  for digit, character in ipairs(CHINESE_DIGITS) do
    s = s:gsub(character, digit)
  end
  return (
    s:gsub("(%d?)十(%d?)", function(tens, ones)
      return (tens == "" and "1" or tens) .. (ones == "" and "0" or ones)
    end)
  )
end

-- Each turns an hour as spoken into an hour of the day, or nil if the two contradict each other.
local PERIODS = {}
for _, word in ipairs { "am", "凌晨", "早上", "早晨", "上午" } do
  PERIODS[word] = function(hour)
    return hour <= 12 and hour % 12 or nil
  end
end
for _, word in ipairs { "pm", "下午", "傍晚" } do
  PERIODS[word] = function(hour)
    return hour < 12 and hour + 12 or hour
  end
end
PERIODS["中午"] = function(hour)
  return hour < 6 and hour + 12 or hour
end
PERIODS["晚上"] = function(hour)
  return hour >= 5 and hour <= 12 and hour + 12 or hour
end
PERIODS[""] = function(hour)
  return hour
end

local NAMED_TIMES = { noon = "12:00", midnight = "24:00", ["中午"] = "12:00" }

local function hour_and_minute(clock)
  local hour, minute = clock:match "^(%d%d?)[:.](%d%d)$"
  if not hour then
    hour, minute = clock:match "^(%d%d?):(%d%d):%d%d%.?%d*$"
  end
  if not hour then
    hour, minute = clock:match "^(%d%d)(%d%d)$"
  end
  if not hour then
    hour, minute = clock:match "^(%d%d?)点(%d?%d?)$"
  end
  return tonumber(hour or clock:match "^%d%d?$"), tonumber(minute) or 0
end

---Reads a time of day: "15:00", "15:00:00", "3 PM", "１５：００", "下午三点半". The end of the day is "24:00".
---@param value any
---@return string? time
function calendar.time(value)
  if type(value) == "string" and value:find "^[012]%d:[0-5]%d$" and value <= "24:00" then
    return value
  end
  local s = clean(value):gsub("%s", "")
  if NAMED_TIMES[s] then
    return NAMED_TIMES[s]
  end
  s = s:gsub("([ap])%.m%.?$", "%1m"):gsub("z$", ""):gsub("(:%d%d:[%d.]+)[+-]%d%d:?%d%d$", "%1")
  s = s:gsub("(:%d%d)%+%d%d:?%d%d$", "%1")
  if s:find "[\128-\255]" then
    s = with_arabic_numerals(s)
      :gsub("时", "点")
      :gsub("点半", "点30")
      :gsub("点1刻", "点15")
      :gsub("点3刻", "点45")
      :gsub("分$", "")
      :gsub("整$", "")
      :gsub("钟$", "")
  end
  local before, clock, after = s:match "^(%D*)(%d.-)(%a*)$"
  local period = clock and PERIODS[before .. after]
  if not period then
    return nil
  end
  local hour, minute = hour_and_minute(clock)
  hour = hour and period(hour)
  return hour and minute < 60 and hour * 60 + minute <= DAY and ("%02d:%02d"):format(hour, minute) or nil
end

local RELATIVE_DAYS = {
  yesterday = -1,
  today = 0,
  tomorrow = 1,
  ["day after tomorrow"] = 2,
  ["the day after tomorrow"] = 2,
  ["昨天"] = -1,
  ["今天"] = 0,
  ["今日"] = 0,
  ["明天"] = 1,
  ["明日"] = 1,
  ["后天"] = 2,
  ["大后天"] = 3,
}

local function if_real(date)
  return date_of(number_of(date)) == date and date or nil
end

---Reads a date: "2026-04-11", "2026/4/11", "2026年4月11日"; and, given the clock, "tomorrow", "明天", "4月11日".
---@param value any
---@param now string?
---@return string? date
function calendar.date(value, now)
  if type(value) == "string" and value:find "^%d%d%d%d%-%d%d%-%d%d$" then
    return if_real(value)
  end
  local s = clean(value)
  if now and RELATIVE_DAYS[s] then
    return calendar.add_days(now, RELATIVE_DAYS[s])
  elseif now and s:find "^%d%d?月" then
    s = now:sub(1, 5) .. s
  end
  s = s:gsub("年", "-"):gsub("月", "-"):gsub("日$", ""):gsub("号$", ""):gsub("^(%d%d%d%d)(%d%d)(%d%d)$", "%1-%2-%3")
  local year, month, day = s:match "^(%d%d%d%d)[-/.](%d%d?)[-/.](%d%d?)$"
  local date = year and ("%s-%02d-%02d"):format(year, tonumber(month), tonumber(day))
  return date and if_real(date)
end

---Reads a date and a time together: "2026-04-11T08:00:00", "tomorrow 8am".
---@param value any
---@param now string?
---@return string? moment
function calendar.moment(value, now)
  if type(value) == "string" and value:find "^%d%d%d%d%-%d%d%-%d%d [01]%d:[0-5]%d$" then
    return if_real(value:sub(1, 10)) and value
  end
  local s = clean(value):gsub("(%d)t(%d)", "%1 %2"):gsub("天(%S)", "天 %1"):gsub(" at ", " ")
  local day, clock = s:match "^(%S+)%s+(.+)$"
  local date, time = day and calendar.date(day, now), clock and calendar.time(clock)
  return date and time and calendar.add_minutes(date .. " " .. time, 0) or nil
end

local WEEKDAY_NUMBERS = { ["0"] = 7, ["日"] = 7, ["天"] = 7, tues = 2, weds = 3, thur = 4, thurs = 4 }
for number, name in ipairs(calendar.WEEKDAYS) do
  for _, form in ipairs { name, name .. "s", name:sub(1, 3), name:sub(1, 2), tostring(number), CHINESE_DIGITS[number] } do
    WEEKDAY_NUMBERS[form] = number
  end
end

local function weekday_number(s)
  return WEEKDAY_NUMBERS[s:gsub("^每", ""):gsub("^周", ""):gsub("^星期", ""):gsub("^礼拜", ""):gsub("%.0?$", "")]
end

---Reads a weekday: "Monday", "mon", "周一", 1. Sunday is 7 or 0.
---@param value any
---@return string? weekday
function calendar.weekday(value)
  return calendar.WEEKDAYS[weekday_number(clean(value))]
end

local WEEKDAY_GROUPS = {
  weekday = "1-5",
  weekdays = "1-5",
  ["工作日"] = "1-5",
  weekend = "6-7",
  weekends = "6-7",
  ["周末"] = "6-7",
}

---Reads a set of weekdays, from a list or from one string: "mon, fri", "mon-fri", "weekend".
---@param value any
---@return string[]? weekdays in the order of the week, each once
function calendar.weekdays(value)
  local words = {}
  for _, item in ipairs(type(value) == "table" and value or { value }) do
    words[#words + 1] =
      clean(item):gsub("、", ","):gsub("和", ","):gsub(" and ", ","):gsub("至", "-"):gsub("到", "-")
  end
  local chosen = {}
  for word in table.concat(words, ","):gsub("%s*%-%s*", "-"):gmatch "[^,;/%s]+" do
    local from, to = (WEEKDAY_GROUPS[word] or word):match "^(.+)%-(.+)$"
    local first, last = weekday_number(from or word), weekday_number(to or word)
    if not (first and last) then
      return nil
    end
    for offset = 0, (last - first) % 7 do
      chosen[(first + offset - 1) % 7 + 1] = true
    end
  end
  local days = {}
  for number, name in ipairs(calendar.WEEKDAYS) do
    days[#days + 1] = chosen[number] and name or nil
  end
  return days[1] and days or nil
end

return calendar
