-- How Chinese writes times, dates, weekdays, durations, recurrences and numbers.
local forms = require "tevl.base.values.forms"
local lpeg = require "lpeg"

local P, Cc = lpeg.P, lpeg.Cc
local space = forms.space

-- Every word that can begin a value. Most characters cannot, and are turned away by this one test.
local starts =
  { ["周"] = true, ["星期"] = true, ["礼拜"] = true, ["工作日"] = true, ["每"] = true, ["差"] = true }

local function one_of(map)
  for word in pairs(map) do
    starts[word] = true
  end
  return forms.one_of(map)
end

local function any(list)
  local pattern = P(false)
  for word in list:gmatch "%S+" do
    pattern = pattern + word
  end
  return pattern
end

-- stylua: ignore start
local numeral = one_of { ["零"] = 0, ["〇"] = 0, ["一"] = 1, ["二"] = 2, ["两"] = 2, ["三"] = 3, ["四"] = 4, ["五"] = 5,
  ["六"] = 6, ["七"] = 7, ["八"] = 8, ["九"] = 9, ["十"] = 10, ["百"] = 100, ["千"] = 1000 }
local part_of_day = one_of { ["凌晨"] = "am", ["清晨"] = "am", ["早上"] = "am", ["早晨"] = "am", ["上午"] = "am", ["早"] = "am",
  ["中午"] = "noon", ["下午"] = "pm", ["傍晚"] = "pm", ["晚上"] = "night", ["晚间"] = "night", ["夜里"] = "night",
  ["半夜"] = "night", ["午夜"] = "night", ["深夜"] = "night", ["晚"] = "night" }
local day_name = one_of { ["一"] = 1, ["二"] = 2, ["三"] = 3, ["四"] = 4, ["五"] = 5, ["六"] = 6, ["日"] = 7, ["天"] = 7 }
local relative_day = one_of { ["今天"] = 0, ["今日"] = 0, ["明天"] = 1, ["明日"] = 1, ["后天"] = 2, ["大后天"] = 3, ["昨天"] = -1 }
local frequency = one_of { ["每天"] = "daily", ["每日"] = "daily", ["天天"] = "daily", ["每周"] = "weekly", ["每星期"] = "weekly",
  ["按周"] = "weekly", ["按天"] = "daily", ["每月"] = "monthly", ["每个月"] = "monthly", ["每年"] = "yearly",
  ["每小时"] = "hourly", ["一次性"] = "once", ["单次"] = "once" }
local unit_minutes = one_of { ["分钟"] = 1, ["刻钟"] = 15, ["小时"] = 60, ["钟头"] = 60, ["天"] = 1440 }
-- stylua: ignore end

local spelled = lpeg.Ct(numeral * numeral ^ -7)
  / function(numerals)
    local total, pending = 0, 0
    for _, n in ipairs(numerals) do
      if n >= 10 then
        total, pending = total + math.max(pending, 1) * n, 0
      else
        pending = n
      end
    end
    return total + pending
  end
local whole = forms.small + spelled
local count = forms.decimal + spelled

local past_the_hour = one_of { ["半"] = 30, ["一刻"] = 15, ["三刻"] = 45, ["整"] = 0, ["钟"] = 0 }
  + space * whole * space * "分" * -P "钟"
  + forms.two_digits
  + " " * forms.two_digits * -(space * any "个 条 次 元 块 人 位 件 份 集 分 小时 天 月 号 % .")
  + #(numeral * numeral + "十") * spelled
local hour = whole * space * (P "点" + "时" * -any "间 候 区")
local short_of_hour = "差"
    * (P "一刻" * Cc(15) + whole * "分")
    * hour
    / function(minutes, h)
      return h, -minutes
    end
  + hour * "差" * (P "一刻" * Cc(15) + whole * P "分" ^ -1) / function(h, minutes)
    return h, -minutes
  end
local named_time = part_of_day
  * space
  * (forms.clock + short_of_hour + hour * (past_the_hour + Cc(0)))
  / function(part, h, minute)
    return forms.time(h, minute, part)
  end
-- A bare 一点 far more often means "a little".
local time = named_time
  + short_of_hour / forms.time
  + hour * past_the_hour / forms.time
  + -P "一点" * hour * Cc(0) / forms.time
  + one_of { ["正午"] = 12, ["午夜"] = 0 } * Cc(0, "exact") / forms.time

local half_day = #any "早 晚"
local date = (forms.year * space * "年" * space + Cc(false))
    * whole
    * space
    * "月"
    * space
    * whole
    * (space * any "日 号") ^ -1
    / forms.date
  + (whole * space * "号" + forms.small * "日") / forms.day_of_month
  + (relative_day + one_of { ["今"] = 0, ["明"] = 1 } * half_day) / forms.days_from_today

local week = any "周 星期 礼拜"
local listed_day = day_name * -(any "次 个 点 下 起 共 直 定 般 样 致 月 十" * -(P "点" * numeral))
local weekdays = week * day_name * space * any "到 至 - ~" * space * week ^ -1 * day_name / forms.weekdays
  + week * (listed_day / forms.weekdays) * (any "、 /" ^ -1 * -P "天" * listed_day / forms.weekdays) ^ -6
  + P "工作日" * Cc(1, 5) / forms.weekdays
  + P "周末" * Cc(6, 7) / forms.weekdays

local span = (count * space * P "个" ^ -1 * (P "半" * Cc(0.5) + Cc(0)) + P "半" * P "个" ^ -1 * Cc(0, 0.5))
  * unit_minutes
  / function(n, extra, unit)
    return (n + extra) * unit
  end
local minutes = span * (space * span + Cc(0)) / function(first, second)
  return first + second
end

local recurrence = "每" * P "个" ^ -1 * #weekdays * Cc "weekly" + frequency + "每" * half_day * Cc "daily"

return {
  start = forms.digit + forms.one_of(starts),
  value = time + date + weekdays + minutes / forms.plain "duration" + recurrence / forms.plain "recurrence",
  -- Without a measure word, a numeral is usually part of another word, as in 一下 and 十分.
  number = "百分之" * spelled / forms.plain("number")
    + spelled * #any "个 条 次 件 集 项 元 块 笔 单 份 遍 部 首 张 台 本 季" / forms.plain "number",
}
