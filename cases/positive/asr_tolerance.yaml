# Speech-recognition slips, as they occur in each language: real words that sound alike, fillers, no punctuation.
defaults:
  world: { now: 2026-01-20 11:50 } # a Tuesday

cases:
  - id: asr-01
    say:
      en: remind me at for twenty this after noon to pick up the twins
      zh: 今天下午试点二十提醒我去接双胞胎
    expect:
      created:
        schedules: { content: { about: twins|双胞胎 }, date: 2026-01-20, time: "16:20", status: pending }
    solution:
      - create_schedule: { content: { en: Pick up the twins, zh: 接双胞胎 }, time: "16:20" }

  - id: asr-02
    say:
      en: set a time or for ate minutes for the eggs
      zh: 订个八分钟的脑中我在煮鸡蛋
    expect:
      created:
        schedules: { content: { about: eggs|蛋 }, date: 2026-01-20, time: "11:58", status: pending }
    solution:
      - create_schedule: { content: { en: Check the eggs, zh: 鸡蛋煮好了 }, delay_minutes: 8 }

  - id: asr-03
    say:
      en: open the calculate or
      zh: 帮我打开计算期
    expect:
      created:
        windows: { title: { en: Calculator, zh: 计算器 }, state: normal }
    solution:
      - open_app: { app_name: { en: Calculator, zh: 计算器 } }

  - id: asr-04
    say:
      en: play the lawn harbor episode six teen
      zh: 播放长岗第十六级
    expect:
      updated:
        player: { id: player, state: playing, title: { en: The Long Harbour, zh: 长港 }, episode: 16 }
    solution:
      - list_media_library
      - play_media: { title: { en: The Long Harbour, zh: 长港 }, episode: 16 }

  - id: asr-05
    world:
      schedules:
        - { id: s13, content: { en: Buy a hair dryer, zh: 买吹风机 }, time: "18:30" }
        - { id: s14, content: { en: Haircut, zh: 理发 }, date: 2026-01-21, time: "13:00" }
        - { id: s15, content: { en: Council tax, zh: 交物业费 }, date: 2026-01-23, time: "10:00" }
    say:
      en: council my hair cut reminder I'm not going
      zh: 把立法的提醒取消掉我不去了
    expect:
      removed: { schedules: s14 }
    solution:
      - list_schedules
      - cancel_schedule: { task_id: s14 }

  - id: asr-06
    say:
      en: um remind me to tomorrow at seven no wait seven thirty five in the morning to uh scrape the wind screen
      zh: 嗯那个明天早上七点啊不对七点三十五提醒我呃给挡风玻璃初霜
    expect:
      created:
        schedules: { content: { about: scrape|windscreen|windshield|defrost|挡风|除霜 }, date: 2026-01-21, time: "07:35", status: pending }
    solution:
      - get_current_time
      - create_schedule: { content: { en: Scrape the windscreen, zh: 给挡风玻璃除霜 }, date: 2026-01-21, time: "07:35" }

  - id: asr-07
    note: The slip must not be stored.
    say:
      en: add by self raising flower for the cake to my to do list
      zh: 代办里加一条买做蛋糕用的炮打粉
    expect:
      created:
        todos: { content: { about: flour|baking powder|泡打粉 }, due_date: null, status: pending }
    solution:
      - create_todo: { content: { en: Buy self-raising flour for the cake, zh: 买做蛋糕用的泡打粉 } }

  - id: asr-08
    say:
      en: every weak day at ate fifteen a m remind me to clock in
      zh: 每个工作日早上八点一克提醒我打卡
    expect:
      created:
        schedules:
          content: { about: clock|punch|打卡 }
          status: pending
          recurrence: weekly
          days: [monday, tuesday, wednesday, thursday, friday]
          time: "08:15"
          total_count: null
    solution:
      - create_recurring:
          content: { en: Clock in, zh: 打卡 }
          recurrence: weekly
          days: [monday, tuesday, wednesday, thursday, friday]
          time: "08:15"
