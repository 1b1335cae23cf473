-- Building blocks for each language's grammar of values: LPeg helpers, and the canonical form of each kind.
local calendar = require "tevl.base.calendar"
local lpeg = require "lpeg"
local tables = require "tevl.base.tables"

local P, R, S, Cc = lpeg.P, lpeg.R, lpeg.S, lpeg.Cc

---@alias tevl.ValueKind "time"|"date"|"weekday"|"duration"|"recurrence"|"number"|"id"

---@class tevl.Mention
---@field kind tevl.ValueKind
---@field value string|number "15:00"; "2026-04-13", "04-13", "13" or "+1" (days from today); "monday"; minutes; "daily"
---@field alternative? string The other reading of a time that names no half of the day.
---@field from? integer The first byte of the words that gave it.
---@field to? integer Their last byte.

local forms = {}

forms.digit = R "09"
forms.space = (S " \t" + "\u{A0}" + "\u{202F}") ^ 0
forms.word_end = -R("az", "09")
forms.integer = forms.digit ^ 1 / tonumber
forms.small = forms.digit * forms.digit ^ -1 / tonumber * -forms.digit
forms.two_digits = forms.digit * forms.digit / tonumber * -forms.digit
forms.year = forms.digit * forms.digit * forms.digit * forms.digit / tonumber

local thousands = ("," * forms.digit * forms.digit * forms.digit * -forms.digit) ^ 0
forms.decimal = (forms.digit ^ 1 * thousands * ("." * forms.digit ^ 1) ^ -1)
  / function(digits)
    local number = tonumber(digits) or tonumber((digits:gsub(",", "")))
    return math.tointeger(number) or number
  end

---Captures the hour, the minute, and whether a leading zero shows a 24-hour clock.
forms.clock = lpeg.C(forms.digit * forms.digit ^ -1)
  * (P ":" + "：")
  * forms.two_digits
  * (":" * forms.digit * forms.digit) ^ -1
  / function(hour, minute)
    return tonumber(hour), minute, hour:sub(1, 1) == "0"
  end

---The keys from `first` to `last` are sorted, and agree before the byte at `depth`.
local function branch(keys, first, last, depth, leaf)
  if first == last then
    return keys[first]:sub(depth) * leaf(keys[first])
  end
  local ends_here = #keys[first] < depth
  local pattern, from = P(false), ends_here and first + 1 or first
  for i = from, last do
    if i == last or keys[i]:byte(depth) ~= keys[i + 1]:byte(depth) then
      pattern, from = pattern + keys[i]:sub(depth, depth) * branch(keys, from, i, depth + 1, leaf), i + 1
    end
  end
  return ends_here and pattern + leaf(keys[first]) or pattern
end

---Matches the longest key of `words` and captures its value. The keys form a tree, so a miss is cheap.
---@param words table<string, any>
---@param ending? any A pattern that must follow the key.
---@return any pattern
function forms.one_of(words, ending)
  local keys = tables.keys(words)
  return branch(keys, 1, #keys, 1, function(key)
    return (ending or P(true)) * Cc(words[key])
  end)
end

---@param hour integer
---@param minute integer
---@param half? "am"|"pm"|"noon"|"night"|"exact"|false The part of the day, if one was named.
---@return tevl.Mention
function forms.time(hour, minute, half)
  if half == "night" then
    half = (hour == 12 or hour < 5) and "am" or "pm"
  elseif half == "noon" then
    half = hour < 6 and "pm" or "exact"
  end
  if half == "pm" and hour > 0 and hour < 12 then
    hour = hour + 12
  elseif half == "am" and hour == 12 then
    hour = 0
  end
  local function clock(shift)
    local minutes = ((hour % 24 + shift) * 60 + minute % 1440 - (minute < 0 and 1440 or 0)) % 1440
    return ("%02d:%02d"):format(minutes // 60, minutes % 60)
  end
  local ambiguous = not half and hour >= 1 and hour <= 12
  return { kind = "time", value = clock(0), alternative = ambiguous and clock(12) or nil }
end

---@param year integer|false|nil
---@param month integer
---@param day integer
---@return tevl.Mention
function forms.date(year, month, day)
  return { kind = "date", value = (year and ("%04d-"):format(year) or "") .. ("%02d-%02d"):format(month, day) }
end

---A day whose month is not named. It may as well be a house number or a rank, so it is a number too.
---@param day integer
---@return tevl.Mention, tevl.Mention
function forms.day_of_month(day)
  return { kind = "number", value = day }, { kind = "date", value = ("%02d"):format(day) }
end

---@param days integer
---@return tevl.Mention
function forms.days_from_today(days)
  return { kind = "date", value = ("%+d"):format(days) }
end

---One mention for each day from `first` to `last`, where Monday is 1.
---@param first integer
---@param last? integer
---@return tevl.Mention ...
function forms.weekdays(first, last)
  local mention = { kind = "weekday", value = calendar.WEEKDAYS[first] }
  if not last or last == first then
    return mention
  end
  return mention, forms.weekdays(first % 7 + 1, last)
end

---@param kind tevl.ValueKind
---@return fun(value: string|number): tevl.Mention
function forms.plain(kind)
  return function(value)
    return { kind = kind, value = math.type(value) and math.tointeger(value) or value }
  end
end

return forms
