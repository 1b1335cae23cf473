-- How English writes times, dates, weekdays, durations, recurrences and numbers. The text is in lower case.
local forms = require "tevl.base.values.forms"
local lpeg = require "lpeg"

local P, S, Cc = lpeg.P, lpeg.S, lpeg.Cc
local space, word_end = forms.space, forms.word_end
local joint = S " -"

-- Every word that can begin a value. Most words cannot, and are turned away by this one test.
local starts = { every = true, each = true, once = true, mwf = true, ["m/w/f"] = true }
for _, word in ipairs { "weekday", "workday", "weekend" } do
  starts[word], starts[word .. "s"] = true, true
end

local function words(map)
  for word in pairs(map) do
    starts[word] = true
  end
  return forms.one_of(map, word_end)
end

---Numbers each line of `list` from 1; a line holds the spellings of one thing.
local function numbered(list)
  local map = {}
  for number, spellings in ipairs(list) do
    for spelling in spellings:gmatch "%S+" do
      map[spelling] = number
    end
  end
  return words(map)
end

local function optional(pattern)
  return pattern + Cc(false)
end

-- stylua: ignore start
local units = numbered { "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
  "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen" }
local tens = words { twenty = 20, thirty = 30, forty = 40, fifty = 50, sixty = 60, seventy = 70, eighty = 80, ninety = 90 }
local month = numbered { "january jan", "february feb", "march mar", "april apr", "may", "june jun", "july jul",
  "august aug", "september sept sep", "october oct", "november nov", "december dec" }
local weekday = numbered { "monday mondays mon", "tuesday tuesdays tues tue", "wednesday wednesdays weds wed",
  "thursday thursdays thurs thur thu", "friday fridays fri", "saturday saturdays sat", "sunday sundays sun" }
local part_of_day = words { morning = "am", afternoon = "pm", evening = "pm", night = "night" }
local meridiem = words { am = "am", ["a.m."] = "am", ["a.m"] = "am", pm = "pm", ["p.m."] = "pm", ["p.m"] = "pm" }
local unit_minutes = words { minutes = 1, minute = 1, mins = 1, min = 1, hours = 60, hour = 60, hrs = 60, hr = 60,
  h = 60, days = 1440, day = 1440, weeks = 10080, week = 10080 }
local relative_day = words { today = 0, tonight = 0, tomorrow = 1, tmrw = 1, yesterday = -1, ["day after tomorrow"] = 2 }
local frequency = words { daily = "daily", everyday = "daily", nightly = "daily", weekly = "weekly",
  monthly = "monthly", yearly = "yearly", annually = "yearly", hourly = "hourly", ["one-time"] = "once",
  ["one-off"] = "once" }
local period = words { day = "daily", ["single day"] = "daily", morning = "daily", afternoon = "daily",
  evening = "daily", night = "daily", week = "weekly", month = "monthly", year = "yearly", hour = "hourly" }
-- stylua: ignore end

local spelled = (tens * (joint * units + Cc(0))) / function(ten, unit)
  return ten + unit
end + units
local hundreds = (units + "a" * Cc(1))
  * " hundred"
  * ((P " and " + " ") * spelled + Cc(0))
  / function(hundred, rest)
    return 100 * hundred + rest
  end
local count = forms.decimal + hundreds + spelled

-- The part of the day is only looked at, so that "tonight" and "every morning" are still read as values themselves.
local function look_ahead(half)
  local named = { am = P "morning", pm = P "afternoon" + "evening", night = P "night" }
  local lead = (P "in the " + "this " + "at " + "tomorrow " + "every " + "each ") * named[half]
  return #(" " * (half == "night" and lead + "tonight" or lead)) * Cc(half)
end
local half = space * meridiem + look_ahead "am" + look_ahead "pm" + look_ahead "night"
local hour = forms.small + units
local oclock = P " o'clock" + " o’clock"
local named_hour = words { noon = 12, midday = 12, midnight = 0 }
local offset =
  words { ["half past"] = 30, half = 30, ["quarter past"] = 15, ["quarter after"] = 15, ["quarter to"] = -15 }
-- "Five to six" may be a range, so only the usual steps of a clock are read before "to".
local minutes_before = words { ["twenty-five"] = -25, ["twenty five"] = -25, twenty = -20, ten = -10, five = -5 }
offset = offset + (forms.small + spelled) * P " minutes" ^ -1 * " past" + minutes_before * P " minutes" ^ -1 * " to"
local spoken_minute = " " * (#tens * spelled + words { fifteen = 15 })

local function on_the_clock(h, minute, padded, named)
  return forms.time(h, minute, named or padded and "exact")
end

-- With a dot, only after "at", since "15.40" is as often an amount.
local dotted = lpeg.B "at "
  * #(forms.small * "." * lpeg.R "05" * forms.digit * -(space * (meridiem + "%") + forms.digit))
  * forms.small
  * "."
  * forms.two_digits

local time = forms.clock * optional(half) / on_the_clock
  + dotted / function(h, minute)
    return { kind = "number", value = h + minute / 100 }, h < 24 and forms.time(h, minute) or nil
  end
  + (P "12 " + "twelve ") ^ -1 * named_hour * Cc(0, "exact") / forms.time
  + offset * " " * named_hour / function(minute, h)
    return forms.time((h + minute // 60) % 24, minute % 60, "exact")
  end
  + offset * " " * hour * -(joint * unit_minutes) * optional(half) / function(minute, h, named)
    return forms.time(h, minute, named)
  end
  + hour * ("." * forms.two_digits + spoken_minute + Cc(0)) * (oclock ^ -1 * half + oclock * Cc(false)) / forms.time
  + units * spoken_minute * Cc(false) / forms.time
  + part_of_day
    * " at "
    * (forms.clock + offset * " " * hour / function(minute, h)
      return h, minute, false
    end + hour * (spoken_minute + Cc(0)) * Cc(false))
    * optional(space * meridiem)
    / function(part, h, minute, _, named)
      return forms.time(h, minute, named or part)
    end

local bare_hour = (lpeg.B "at " * -lpeg.B(lpeg.R "az" * "at ") + lpeg.B "until ")
  * lpeg.Cmt(hour, function(_, _, number)
    return number <= 24, number
  end)
  * -(space * "%" + S ".,:/-" * forms.digit + space * lpeg.R "az" * -(P "oday" + "omorrow" + "n " + "nd " + "harp" + "nstead" + "o "))
  * Cc(0, false)
  / forms.time

local ordinal = P "st" + "nd" + "rd" + "th"
local day_number = forms.small * ordinal ^ -1 * word_end * -(":" * forms.digit)
local year = optional(P "," ^ -1 * " " * forms.year * word_end)
local date = month * P "." ^ -1 * " " * day_number * year / function(m, d, y)
  return forms.date(y, m, d)
end + day_number * " " * P "of " ^ -1 * month * year / function(d, m, y)
  return forms.date(y, m, d)
end + relative_day / forms.days_from_today + lpeg.B "the " * forms.small * ordinal * word_end / forms.day_of_month

local through = space * (P "-" + "–" + "to " + "through " + "thru ") * space
local weekdays = weekday * (through * weekday) ^ -1 / forms.weekdays
  + (P "weekday" + "workday") * P "s" ^ -1 * word_end * Cc(1, 5) / forms.weekdays
  + P "weekend" * P "s" ^ -1 * word_end * Cc(6, 7) / forms.weekdays
  + (P "mwf" + "m/w/f") * word_end * (Cc(1) / forms.weekdays) * (Cc(3) / forms.weekdays) * (Cc(5) / forms.weekdays)

local span = count
  * joint ^ -1
  * (P "and a half " * Cc(0.5) + Cc(0))
  * unit_minutes
  / function(n, extra, unit)
    return (n + extra) * unit
  end
local minutes = words {
  ["half an hour"] = 30,
  ["half hour"] = 30,
  ["half-hour"] = 30,
  ["quarter of an hour"] = 15,
  ["an hour and a half"] = 90,
  ["an hour"] = 60,
} + span * (" " * P "and " ^ -1 * span + Cc(0)) / function(first, second)
  return first + second
end

local every = P "every " + "each " + "once a " + "once per "
local recurrence = frequency + every * (period + #(weekday + "weekday" + "weekend") * Cc "weekly")

local episode = (P "s" * forms.digit ^ 1) ^ -1 * (P "ep" + "e") * forms.integer * word_end / forms.plain("number")

return {
  start = forms.digit + forms.one_of(starts, word_end) + "a hundred" + (P "ep" + S "es") * forms.digit,
  value = episode
    + time
    + date
    + weekdays
    + minutes / forms.plain "duration"
    + recurrence / forms.plain "recurrence"
    + bare_hour,
  number = (hundreds + spelled) / forms.plain "number",
}
