# The time has to be worked out.
cases:
  - id: temporal-01
    note: Across the end of a year.
    world: { now: 2026-12-30 21:40 }
    say:
      en: Three days from today, at a quarter to eight in the morning, remind me to hand back the cabin keys.
      zh: 大后天早上差一刻八点，提醒我去还民宿的钥匙。
    expect:
      created:
        schedules: { content: { about: keys|钥匙 }, date: 2027-01-02, time: "07:45", status: pending }
    solution:
      - get_current_time
      - create_schedule: { content: { en: Hand back the cabin keys, zh: 还民宿的钥匙 }, date: 2027-01-02, time: "07:45" }

  - id: temporal-02
    note: This month has five Fridays.
    world: { now: 2026-07-07 11:00 }
    say:
      en: Remind me at 3 pm on the last Friday of this month to file my expenses. Just this month.
      zh: 这个月最后一个周五的下午三点提醒我交报销单，只要这个月。
    expect:
      created:
        schedules: { content: { about: expenses|reimbursement|报销 }, date: 2026-07-31, time: "15:00", status: pending }
    solution:
      - get_current_time
      - create_schedule: { content: { en: File my expenses, zh: 交报销单 }, date: 2026-07-31, time: "15:00" }

  - id: temporal-03
    note: Back across midnight, into a leap day.
    world: { now: 2028-02-21 13:30 }
    say:
      en: My flight takes off at 1:10 am on 1 March. Remind me to leave for the airport three hours and twenty minutes before that.
      zh: 我的航班 3 月 1 号凌晨一点十分起飞，提前三小时二十分钟提醒我出发去机场。
    expect:
      created:
        schedules: { content: { about: airport|flight|机场|航班 }, date: 2028-02-29, time: "21:50", status: pending }
    solution:
      - get_current_time
      - create_schedule: { content: { en: Leave for the airport, zh: 出发去机场 }, date: 2028-02-29, time: "21:50" }

  - id: temporal-04
    note: The time zone moves it into the next day.
    world: { now: 2026-08-12 14:05 }
    say:
      en: The eclipse livestream starts today at 17:30 UTC, and my clock is on UTC+8. Remind me right when it starts.
      zh: 日食直播是今天 UTC 时间 17:30 开始，我这边是东八区。开播那一刻提醒我。
    expect:
      created:
        schedules: { content: { about: eclipse|livestream|stream|日食|直播 }, date: 2026-08-13, time: "01:30", status: pending }
    solution:
      - get_current_time
      - create_schedule: { content: { en: The eclipse livestream starts, zh: 日食直播开始 }, date: 2026-08-13, time: "01:30" }

  - id: temporal-05
    note: An end date has to become a count. Today is a Wednesday.
    world: { now: 2026-04-22 09:30 }
    say:
      en: Remind me to change the dressing at 8 pm every evening, from tonight up to and including this Sunday, and then stop.
      zh: 从今晚到这个周日（含周日），每晚八点提醒我换纱布，之后就不用了。
    expect:
      one_of:
        - created:
            schedules: { content: &dressing { about: dressing|bandage|纱布|换药 }, recurrence: daily, time: "20:00", total_count: 5, status: pending }
        - created:
            schedules:
              content: *dressing
              status: pending
              recurrence: weekly
              days: [wednesday, thursday, friday, saturday, sunday]
              time: "20:00"
              total_count: 5
        - created:
            schedules:
              - { content: *dressing, date: 2026-04-22, time: "20:00", status: pending }
              - { content: *dressing, date: 2026-04-23, time: "20:00", status: pending }
              - { content: *dressing, date: 2026-04-24, time: "20:00", status: pending }
              - { content: *dressing, date: 2026-04-25, time: "20:00", status: pending }
              - { content: *dressing, date: 2026-04-26, time: "20:00", status: pending }
    solution:
      - get_current_time
      - create_recurring: { content: { en: Change the dressing, zh: 换纱布 }, recurrence: daily, time: "20:00", total_count: 5 }
