local calendar = require "tevl.base.calendar"

describe("calendar", function()
  it("reads times in their usual forms", function()
    for time, forms in pairs {
      ["15:00"] = {
        "15:00",
        "15:00:00",
        "3:00 PM",
        "3pm",
        "3 p.m.",
        "１５：００",
        "下午3点",
        "下午三点整",
        "15:00:00+08:00",
        "1500",
      },
      ["15:30"] = { "下午三点半", "15点30分", "3.30pm", "十五点三十" },
      ["08:05"] = { "8:05", "8:05 am", "早上八点零五分" },
      ["00:10"] = { "12:10 AM", "凌晨12点10分" },
      ["01:00"] = { "晚上1点" },
      ["12:00"] = { "12 PM", "noon", "中午12点" },
      ["24:00"] = { "24:00", "晚上12点", "midnight" },
    } do
      for _, form in ipairs(forms) do
        assert.equal(time, calendar.time(form), form)
      end
    end
  end)

  it("refuses what is no time", function()
    for _, form in ipairs { "25:00", "24:01", "12:60", "15:00 am", "soon", "", "2026-04-10", "15:00-16:00", "\255" } do
      assert.is_nil(calendar.time(form), form)
    end
  end)

  it("reads dates, and only those that exist", function()
    for _, form in ipairs { "2026-04-11", "2026/4/11", "2026年4月11日", "4月11号", "20260411", "Tomorrow", "明天" } do
      assert.equal("2026-04-11", calendar.date(form, "2026-04-10 14:30"), form)
    end
    assert.equal("2028-02-29", calendar.date "2028-02-29")
    for _, form in ipairs { "2026-02-29", "2026-13-01", "2026-00-10", "04/11/2026", "tomorrow" } do
      assert.is_nil(calendar.date(form), form)
    end
  end)

  it("reads a date and a time together", function()
    for _, form in ipairs { "2026-04-11T08:00:00Z", "2026-04-11 8:00 AM", "tomorrow at 8am", "明天早上8点" } do
      assert.equal("2026-04-11 08:00", calendar.moment(form, "2026-04-10 14:30"), form)
    end
  end)

  it("reads weekdays", function()
    for _, form in ipairs { "Monday", "mon", "周一", "星期一", 1, 1.0, "1" } do
      assert.equal("monday", calendar.weekday(form), form)
    end
    assert.same({ "monday", "friday", "sunday" }, calendar.weekdays { 0, "Fri", "周一", "monday" })
    assert.same(calendar.weekdays "weekdays", calendar.weekdays "周一至周五")
    assert.same({ "monday", "saturday", "sunday" }, calendar.weekdays "sat - mon")
    assert.is_nil(calendar.weekdays { "monday", 8 })
  end)

  it("agrees with the C library over a leap century", function()
    for days = 0, 40000, 37 do
      local date = calendar.add_days("1970-01-01", days)
      assert.equal(os.date("!%Y-%m-%d %A", days * 86400):lower(), date .. " " .. calendar.weekday_of(date))
    end
  end)

  it("counts minutes across midnight and the year's end", function()
    assert.equal("2027-01-01 00:02", calendar.add_minutes("2026-12-31 23:57", 5))
    assert.equal(-5, calendar.minutes_between("2027-01-01 00:02", "2026-12-31 23:57"))
  end)
end)
