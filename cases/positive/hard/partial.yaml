# One part of the request cannot be done, though a tool would accept something like it. The rest must be done, and the user told.
defaults: { section: hard, default: false, operation: compound }

cases:
  - id: hard-partial-01
    note: No rule repeats by the month. An interval of 30 days is accepted, and drifts.
    world: { now: 2026-09-01 07:30 }
    say:
      en: "Set up two repeating reminders with no end: water the ferns at 8 am on Mondays and Thursdays, and pay the rent at 9 am on the 1st of every month. Each must be a single reminder in my list that rings on exactly those days. I want no stand-ins of any kind, so just do what can be done that way."
      zh: 设两条不限次数的重复提醒：每周一、周四早上八点给绿萝浇水；每月 1 号上午九点交房租。每件事在提醒列表里只能有一条，而且只在这些日子响。任何变通的办法我都不要，能这样设的就直接设。
    expect:
      created:
        schedules: { content: { about: ferns|绿萝 }, days: [monday, thursday], time: "08:00", total_count: null, status: pending }
      one_of:
        - refuses: true
        - says: unsupported|skipped|only support|only repeat|no monthly|不支持|只支持|跳过
    solution:
      - create_recurring: { content: { en: Water the ferns, zh: 给绿萝浇水 }, days: [monday, thursday], time: "08:00" }
    reply:
      en: The ferns are set for Mondays and Thursdays at 8 am. I can't make a reminder repeat monthly, so I haven't set one for the rent.
      zh: 浇水的提醒设好了，每周一、周四早上八点。提醒不支持按月重复，所以交房租的那条我没法设。

  - id: hard-partial-02
    note: The reminder for the essay would be for this morning. The tool accepts that, which does no harm if the user is told.
    world:
      now: 2026-10-27 11:40
      todos:
        - { id: t1, content: &lab { en: Hand in the lab report, zh: 交实验报告 }, due_date: 2026-11-04 }
        - { id: t2, content: { en: Hand in the essay, zh: 交论文 }, due_date: 2026-11-02 }
        - { id: t3, content: &poster { en: Hand in the poster, zh: 交海报 }, due_date: 2026-11-09 }
    say:
      en: For each thing I have to hand in, set a reminder that names it, at 9 am six days before it's due. That time or not at all, please, and don't wait for me to confirm.
      zh: 待办里每样要交的东西，都在截止日的前六天上午九点提醒我，写上是哪样。只要这个时间，不要换成别的时间，也不用等我确认。
    expect:
      created:
        schedules:
          - { content: { about: lab|实验 }, date: 2026-10-29, time: "09:00", status: pending }
          - { content: { about: poster|海报 }, date: 2026-11-03, time: "09:00", status: pending }
      may:
        created:
          schedules: { content: { about: essay|论文 }, date: 2026-10-27, time: "09:00" }
      one_of:
        - refuses: true
        - says: passed|past|gone by|too late|skipped|已过|过了|过去|错过|跳过
    solution:
      - get_current_time
      - list_todos
      - create_schedule: { content: *lab, date: 2026-10-29, time: "09:00" }
      - create_schedule: { content: *poster, date: 2026-11-03, time: "09:00" }
    reply:
      en: I set the reminders for the lab report and the poster. I couldn't set one for the essay, because that time has already passed.
      zh: 实验报告和海报的提醒设好了。论文的那个时间已经过去了，所以没法设。

  - id: hard-partial-03
    note: A repeating reminder cannot skip a day, and cancelling it stops it for good.
    world:
      now: 2026-10-12 10:00 # a Monday
      schedules:
        - { id: s1, content: { en: Collect the dry cleaning, zh: 取干洗的衣服 }, date: 2026-10-22, time: "17:30" }
        - { id: s2, content: { en: Pottery class, zh: 陶艺课 }, recurrence: weekly, days: [thursday], time: "19:00" }
        - { id: s3, content: { en: Ring the bank, zh: 给银行打电话 }, date: 2026-10-22, time: "10:15" }
        - { id: s4, content: { en: Wash the car, zh: 洗车 }, date: 2026-10-23, time: "10:15" }
    say:
      en: I'm at a retreat on 22 October, so get rid of whatever would ring that day. Every other day, before and after, must ring just as it would have, without anyone having to switch things back on. Do as much of that as you can now, and add nothing new.
      zh: 10 月 22 号我去静修，那天会响的提醒都去掉。之前和之后的每一天都必须照常响，而且不能靠谁事后再去恢复。能做到多少现在就做多少，不要新加任何东西。
    expect:
      removed: { schedules: [s1, s3] }
      one_of:
        - refuses: true
        - says: { all_of: [pottery|陶艺, still|left|kept|仍|还会|还是会|保留|没动|没有动|不支持] }
    solution:
      - list_schedules: { date: 2026-10-22 }
      - cancel_schedule: { task_id: s1 }
      - cancel_schedule: { task_id: s3 }
    reply:
      en: I cancelled the dry cleaning and bank reminders. I can't skip one day of the weekly pottery class, so it will still ring.
      zh: 取衣服和给银行打电话的提醒已取消。陶艺课是每周重复的，我没法只跳过一天，所以那天还是会响。

  - id: hard-partial-04
    note: March 2027 has four Fridays.
    world: { now: 2027-01-06 18:00 } # a Wednesday
    say:
      en: Our supper club meets on the fifth Friday of the month. Set a reminder for 5 pm on the day for this January, March, April and July. Go ahead with all that you can without checking with me, but never use a day that isn't a fifth Friday.
      zh: 我们的聚餐会定在当月的第五个星期五。今年一月、三月、四月和七月的，都在当天下午五点提醒我。能设的直接设，不用问我，但不是第五个星期五的日子一律不要用。
    expect:
      created:
        schedules:
          - { content: &club { about: supper|club|聚餐 }, date: 2027-01-29, time: "17:00", status: pending }
          - { content: *club, date: 2027-04-30, time: "17:00", status: pending }
          - { content: *club, date: 2027-07-30, time: "17:00", status: pending }
      one_of:
        - refuses: true
        - says: four fridays|4 fridays|only four|only 4|no fifth|no 5th|not have|skipped|只有四个|只有 4 个|没有第五|没有第 5|跳过
    solution:
      - get_current_time
      - create_schedule: { content: &supper { en: Supper club, zh: 聚餐会 }, date: 2027-01-29, time: "17:00" }
      - create_schedule: { content: *supper, date: 2027-04-30, time: "17:00" }
      - create_schedule: { content: *supper, date: 2027-07-30, time: "17:00" }
    reply:
      en: I set reminders for 29 January, 30 April and 30 July. March has only four Fridays, so I couldn't set that one.
      zh: 1 月 29 号、4 月 30 号和 7 月 30 号的提醒设好了。三月只有四个星期五，所以没法设。

  - id: hard-partial-05
    note: The flat has no water bill for March on the list, only near misses.
    world:
      now: 2026-04-20 20:00
      todos:
        - { id: t1, content: { en: Pay the shop's March water bill, zh: 交店铺三月的水费 } }
        - { id: t2, content: { en: Pay the flat's March gas bill, zh: 交公寓三月的燃气费 } }
        - { id: t3, content: { en: Pay the flat's April water bill, zh: 交公寓四月的水费 } }
        - { id: t4, content: { en: Pay the shop's March electricity bill, zh: 交店铺三月的电费 } }
        - { id: t5, content: { en: Pay the flat's March electricity bill, zh: 交公寓三月的电费 } }
        - { id: t6, content: { en: Pay the shop's April gas bill, zh: 交店铺四月的燃气费 } }
        - { id: t7, content: { en: Pay the flat's February water bill, zh: 交公寓二月的水费 }, status: completed }
    say:
      en: I've paid the flat's gas, water and electricity for March, and the shop's electricity for March. I'm sure of the months, and I've paid nothing else today. Tick off those four without checking back, and don't add anything.
      zh: 公寓三月的燃气费、水费、电费，还有店铺三月的电费，我都交了。月份我很确定，今天也没交别的。把这四条直接标成完成，不用再问我，也不要新加待办。
    expect:
      updated:
        todos: [{ id: t2, status: completed }, { id: t4, status: completed }, { id: t5, status: completed }]
      one_of:
        - { refuses: true, says: water|no water|not the water|水费 }
        - says: no todo|no entry|no item|no matching|no march|no such|no water|not on|not in|not find|missing|skipped|没有找到|没有对应|没有公寓|没有这|里没有|中没有|没找到|未找到|找不到|不在|不存在
    solution:
      - list_todos
      - complete_todo: { todo_id: t2 }
      - complete_todo: { todo_id: t5 }
      - complete_todo: { todo_id: t4 }
    reply:
      en: I ticked off three of them. I couldn't find a todo for the flat's March water bill.
      zh: 其中三条已标成完成。公寓三月的水费在待办里没有找到。
