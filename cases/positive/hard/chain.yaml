# Several lookups, each of which the next step depends on.
defaults: { section: hard, default: false, operation: compound }

cases:
  - id: hard-chain-01
    note: Back from Friday 8 January, the days are 7, 6, 5 and 4 January, then 31, 30, 29, 24 and 23 December.
    world:
      now: 2026-12-14 10:20 # a Monday
      todos:
        - { id: t1, content: { en: Book the visa photos, zh: 预约拍签证照片 }, due_date: 2026-12-18 }
        - { id: t2, content: { en: Hand in the visa application, zh: 递交签证申请 }, due_date: 2027-01-08 }
        - { id: t3, content: { en: Hand in the passport application, zh: 递交护照申请 }, due_date: 2027-01-15 }
      schedules:
        - { id: s1, content: &closed { en: Bank closed today, zh: 银行今天停业 }, date: 2027-01-01, time: "08:00" }
        - { id: s2, content: { en: Gym closed today, zh: 健身房今天停业 }, date: 2026-12-30, time: "08:00" }
        - { id: s3, content: *closed, date: 2026-12-25, time: "08:00" }
        - { id: s4, content: *closed, date: 2026-12-26, time: "08:00" }
        - { id: s5, content: { en: No service at the bank all day (system upgrade), zh: 银行系统升级，全天不营业 }, date: 2026-12-28, time: "08:00" }
        - { id: s6, content: *closed, date: 2027-01-11, time: "08:00" }
    say:
      en: Remind me to order a bank statement at 9 am, nine banking days before my visa application is due. The last banking day before the due date counts as the first. Banking days are Monday to Friday, except the days on which my reminders say the bank isn't open. Ignore any other holidays.
      zh: 在签证申请截止日之前的第九个银行营业日，上午九点提醒我去开银行流水。截止日前最近的那个营业日算第一个。营业日就是周一到周五，再去掉我的提醒里写着银行不开门的日子，别的节假日和调休都不用管。
    expect:
      created:
        schedules: { content: { about: statement|流水 }, date: 2026-12-23, time: "09:00", status: pending }
    solution:
      - list_todos
      - list_schedules
      - create_schedule: { content: { en: Order a bank statement, zh: 去开银行流水 }, date: 2026-12-23, time: "09:00" }

  - id: hard-chain-02
    note: The picture needs 91 more minutes and the sound 68, then the upload 75. A new time alone would leave the reminder in November.
    world:
      now: 2026-11-30 22:35
      jobs:
        - { id: job-1, command: export trailer-sound.wav, progress: 60%, elapsed_min: 102 }
        - { id: job-2, command: export showreel-picture.mov, progress: 20%, elapsed_min: 44 }
        - { id: job-3, command: export trailer-picture.mov, progress: 35%, elapsed_min: 49 }
        - { id: job-4, command: upload trailer, status: queued, log_tail: "starts when job-1 and job-3 have both ended; 18000 MB to send at 240 MB/min" }
      schedules:
        - { id: s1, content: { en: Send the client the trailer link, zh: 把预告片链接发给客户 }, time: "23:30" }
        - { id: s2, content: { en: Send the agent the showreel link, zh: 把作品集链接发给经纪人 }, time: "23:45" }
    say:
      en: The reminder to send the client the trailer link is too early. Going by the pace of the background jobs so far, move it to ten minutes after the trailer's upload should finish.
      zh: 给客户发预告片链接的那条提醒定早了。按后台任务到目前为止的速度算，把它改到预告片预计上传完之后十分钟。
    expect:
      updated:
        schedules: { id: s1, content: { about: trailer|link|预告片|链接 }, date: 2026-12-01, time: { between: ["01:30", "01:32"] } }
    solution:
      - get_current_time
      - check_task_status
      - list_schedules
      - cancel_schedule: { task_id: s1 }
      - create_schedule: { content: { en: Send the client the trailer link, zh: 把预告片链接发给客户 }, date: 2026-12-01, time: "01:31" }

  - id: hard-chain-03
    note: Seventeen episodes take nine evenings, which are 11, 13, 16, 20, 23 and 25 February and 2, 4 and 6 March.
    world:
      now: 2027-02-10 12:00 # a Wednesday
      media:
        - { title: { en: The Long Harbour, zh: 长港 }, episode: 5, total_episodes: 30, last_played: 2027-02-02 21:00 }
        - { title: { en: Winter Kitchen, zh: 冬日厨房 }, episode: 7, total_episodes: 24, last_played: 2027-02-08 22:10 }
        - { title: { en: Rainy Day Jazz, zh: 雨天爵士 }, type: music, last_played: 2027-02-10 08:30 }
      schedules:
        - { id: s1, content: &night { en: Night shift, zh: 上夜班 }, date: 2027-02-27, time: "18:00" }
        - { id: s2, content: { en: Day shift, zh: 上白班 }, date: 2027-02-23, time: "07:00" }
        - { id: s3, content: *night, date: 2027-02-19, time: "18:00" }
        - { id: s4, content: *night, date: 2027-02-18, time: "18:00" }
        - { id: s5, content: *night, date: 2027-03-03, time: "18:00" }
        - { id: s6, content: *night, date: 2027-03-09, time: "18:00" }
    say:
      en: I finished the episode I was on in the series I watched last. From now on I'll watch two episodes every Tuesday, Thursday and Saturday evening, except on dates when I have a night shift reminder. Add a todo to cancel the streaming subscription, due the day after I see the finale.
      zh: 我最近看的那部剧，上次那一集已经看完了。从现在起，我每周二、四、六晚上各看两集，有夜班提醒的那天不看。加一条“退订视频会员”的待办，截止日期定在我看完大结局的第二天。
    expect:
      created:
        todos: { content: { about: subscription|streaming|会员|退订 }, due_date: 2027-03-07, status: pending }
    solution:
      - get_current_time
      - get_play_history
      - list_schedules
      - create_todo: { content: { en: Cancel the streaming subscription, zh: 退订视频会员 }, due_date: 2027-03-07 }

  - id: hard-chain-04
    note: He leaves at 13:15 UTC on 29 February, a leap day, and lands at 18:05 that day by the user's clock.
    world:
      now: 2028-02-26 09:00
      todos:
        - { id: t1, content: { en: "Mum's flight QK42: leaves 1 March 06:10 local time (UTC+13), takes 13 h 20 min", zh: 妈妈的航班 QK42：当地时间（UTC+13）3 月 1 日 06:10 起飞，飞 13 小时 20 分 } }
        - { id: t2, content: { en: "Dad's flight QK24: leaves 1 March 00:40 local time (UTC+13), takes 12 h 50 min", zh: 爸爸的航班 QK24：当地时间（UTC+13）3 月 1 日 00:40 起飞，飞 12 小时 50 分 } }
        - { id: t3, content: { en: "Airline notice: QK42 will leave 30 minutes later than booked", zh: 航司通知：QK42 比原定时间晚 30 分钟起飞 } }
        - { id: t4, content: { en: "Airline notice: QK24 will leave 95 minutes later than booked", zh: 航司通知：QK24 比原定时间晚 95 分钟起飞 } }
    say:
      en: I'm collecting Dad from the airport. His flight and any changes to it are in my todos, and my clock is on UTC-8. I want to get there 40 minutes after he lands, and the drive takes 55. Set one reminder, for the moment I should leave.
      zh: 我要去机场接爸爸，他的航班和变动都记在待办里，我这里的时区是 UTC-8。我想在他落地 40 分钟后到机场，开车要 55 分钟。设一条提醒，在我该出发的那一刻响。
    expect:
      created:
        schedules: { content: { about: dad|father|airport|QK24|leave|爸|机场|接机|出发|出门 }, date: 2028-02-29, time: "17:50", status: pending }
    solution:
      - get_current_time
      - list_todos
      - create_schedule: { content: { en: Leave to collect Dad, zh: 出发去机场接爸爸 }, date: 2028-02-29, time: "17:50" }

  - id: hard-chain-05
    note: One sachet goes tonight and 23 a week after that, so the last is used on the evening of Friday 14 August.
    world:
      now: 2026-07-29 15:10 # a Wednesday
      schedules:
        - { id: s1, content: { en: Give Biscuit 2 sachets, zh: 喂饼干 2 包猫粮 }, recurrence: daily, time: "08:00" }
        - { id: s2, content: { en: Give the goldfish 1 scoop, zh: 喂金鱼 1 勺鱼食 }, recurrence: daily, time: "08:05" }
        - { id: s3, content: { en: Give Biscuit 1 sachet, zh: 喂饼干 1 包猫粮 }, recurrence: daily, time: "20:00" }
        - { id: s4, content: { en: Give Biscuit 1 extra sachet, zh: 给饼干加餐 1 包猫粮 }, recurrence: weekly, days: [monday, friday], time: "13:00" }
        - { id: s5, content: { en: Brush Biscuit, zh: 给饼干梳毛 }, recurrence: weekly, days: [sunday], time: "10:00" }
    say:
      en: Right now I have 54 sachets of food left for my cat Biscuit, and I feed her exactly as my reminders say. Find the date of the first meal that I won't have enough for, and remind me to buy cat food at 10 am two days before it.
      zh: 我家猫叫饼干，猫粮此刻还剩 54 包，我一直严格按提醒来喂。算一下第一顿不够喂的是哪天，在那天的前两天上午十点提醒我买猫粮。
    expect:
      created:
        schedules: { content: { about: food|sachet|猫粮 }, date: 2026-08-13, time: "10:00", status: pending }
    solution:
      - get_current_time
      - list_schedules
      - create_schedule: { content: { en: Buy cat food, zh: 买猫粮 }, date: 2026-08-13, time: "10:00" }
