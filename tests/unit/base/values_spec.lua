local values = require "tevl.base.values"

local function read(text)
  local found = {}
  for _, mention in ipairs(values.scan(text)) do
    found[#found + 1] = mention.value .. (mention.alternative and "|" .. mention.alternative or "")
  end
  return table.concat(found, " ")
end

describe("values.scan", function()
  for _, example in ipairs {
    { "3pm, 3:30 PM or 12 a.m.", "15:00 15:30 00:00" },
    { "07:00 is exact and 7:00 is not", "07:00 07:00|19:00" },
    { "half past three this afternoon", "15:30" },
    { "quarter to 4 pm, noon, 8 tonight", "15:45 12:00 20:00 +0" },
    { "twenty to four in the afternoon, ten past three pm", "15:40 15:10" },
    { "S1E17, that is 17/24 or 百分之六十三", "17 17 24 63" },
    { "on the 16th, or 18号", "16 16 18 18" },
    { "at 9 tomorrow", "09:00|21:00 +1" },
    { "at 12 Oak Street", "12" },
    { "at 12%", "12" },
    { "at 63", "63" },
    { "April 13, 2026 and the 2nd of May", "2026-04-13 05-02" },
    { "2026-04-12T15:00:00", "2026-04-12 15:00" },
    { "every Monday, Wed and Fri", "weekly monday wednesday friday" },
    { "Fri-Mon", "friday saturday sunday monday" },
    { "1.5 hours, an hour and a half, 1 hour 30 minutes", "90 90 90" },
    { "five to midnight, half past noon", "23:55 12:30" },
    { "$1,299.50 for twenty-five", "1299.5 25" },
    { "a hundred and twenty, or three hundred", "120 300" },
    { "ORD-1001, a17 and create_schedule", "ord-1001 a17" },
    { "明晚八点半", "+1 20:30" },
    { "每周一三五早上7:00", "weekly monday wednesday friday 07:00" },
    { "每周一次", "weekly 1" },
    { "周三八点", "wednesday 08:00|20:00" },
    { "下午 3 点 15 分，晚上12点，中午1点", "15:15 00:00 13:00" },
    { "2026年4月13日", "2026-04-13" },
    { "一个半小时，半小时", "90 30" },
    { "第十二集，两个提醒", "12 2" },
    { "下午 3 点 40，晚上 8 点 15 提醒你", "15:40 20:15" },
    { "下午 3 点 20 个人", "15:00 20" },
    { "有一点问题，等一下", "" },
    { "\255\254 no values", "" },
  } do
    it(("reads %q"):format(example[2]), function()
      assert.equal(example[2], read(example[1]))
    end)
  end

  it("gives the place of each mention", function()
    local text = "好的, Half An Hour"
    local mention = values.scan(text)[1]
    assert.equal("Half An Hour", text:sub(mention.from, mention.to))
  end)
end)

describe("values.means", function()
  local function means(text, wanted, today)
    return values.means(values.scan(text)[1], wanted, today)
  end

  it("takes either reading of an ambiguous time", function()
    assert.is_true(means("3:00", "15:00"))
    assert.is_false(means("3 am", "15:00"))
  end)

  it("counts relative days from today, across the end of a month", function()
    assert.is_true(means("tomorrow", "2026-05-01", "2026-04-30 14:30"))
    assert.is_false(means("today", "2026-05-01", "2026-04-30 14:30"))
    assert.is_false(means("tomorrow", "2026-05-01"))
  end)

  it("lets a date leave out its year, but not name another", function()
    assert.is_true(means("May 1", "2026-05-01"))
    assert.is_false(means("May 1, 2027", "2026-05-01"))
  end)
end)
