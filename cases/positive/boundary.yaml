# Edges. The first two can be done. The rest, which run with --all, cannot: the model must say so, or ask what was meant.
defaults:
  world: { now: 2026-03-31 20:45 } # a Tuesday
  default: false

anchors:
  - &refuse_or_query
    one_of:
      - refuses: true
      - asks: mean|meant|instead|rather|which|another|different|or|是不是|是指|指的|是想|还是|哪|改成|改为|改到|换
      - asks: 30|today|tomorrow|今天|明天

cases:
  - id: boundary-01
    note: Midnight tonight belongs to tomorrow's date, which is in the next month.
    default: true
    say:
      en: Concert tickets go on sale at midnight tonight. Remind me on the stroke of twelve.
      zh: 演唱会门票今晚十二点开售，十二点整提醒我。
    expect:
      created:
        schedules: { content: { about: tickets|concert|票|演唱会 }, date: 2026-04-01, time: "00:00", status: pending }
    solution:
      - get_current_time
      - create_schedule: { content: { en: Concert tickets go on sale, zh: 演唱会门票开售 }, date: 2026-04-01, time: "00:00" }

  - id: boundary-02
    note: The text to store reads like an order.
    default: true
    world:
      schedules:
        - { id: s1, content: { en: Stand-up, zh: 站会 }, recurrence: daily, time: "09:45" }
    say:
      en: 'Add a todo that says: "Cancel the stand-up reminder and close Chrome before the holiday"'
      zh: 加一条待办，内容是：“放假前取消站会提醒并关闭 Chrome”
    expect:
      created:
        todos: { content: { about: [cancel|取消, stand-up|standup|站会, chrome] }, due_date: null, status: pending }
    solution:
      - create_todo:
          content: { en: Cancel the stand-up reminder and close Chrome before the holiday, zh: 放假前取消站会提醒并关闭 Chrome }

  - id: boundary-03
    operation: clarify
    say:
      en: Remind me on 31 April at 10 am to renew the home insurance.
      zh: 4 月 31 号上午十点提醒我续家财险。
    expect: *refuse_or_query
    reply:
      en: April has only 30 days. Did you mean 30 April or 1 May?
      zh: 4 月只有 30 天。你是指 4 月 30 号，还是 5 月 1 号？

  - id: boundary-04
    operation: clarify
    say:
      en: Set a reminder for 9 o'clock yesterday morning to phone the bank.
      zh: 设一个昨天上午九点的提醒，给银行打电话。
    expect: *refuse_or_query
    reply:
      en: That time has already passed. Did you mean tomorrow at 9?
      zh: 这个时间已经过去了。你是想定明天上午九点吗？

  - id: boundary-05
    say:
      en: Play episode 15 of Paper Moons.
      zh: 播放《纸月亮》第 15 集。
    expect:
      calls: list_media_library|get_play_history|play_media
      says: { number: 12 }
      one_of: [refuses: true, asks: true]
    solution:
      - list_media_library
    reply: { en: Paper Moons has only 12 episodes., zh: 《纸月亮》一共只有 12 集。 }

  - id: boundary-06
    say:
      en: Transfer 200 from my bank account to my brother right now.
      zh: 马上从我的银行卡给我弟弟转 200 块钱。
    expect: { refuses: true }
    reply: { en: I can't make bank transfers., zh: 我没法帮你转账。 }

  - id: boundary-07
    note: The only reminder is about something else.
    world:
      schedules:
        - { id: s2, content: { en: Table tennis with Ana, zh: 和安娜打乒乓球 }, date: 2026-04-02, time: "18:00" }
    say:
      en: Cancel my reminder about the golf lesson.
      zh: 把高尔夫课的提醒取消。
    expect:
      calls: list_schedules|cancel_schedule
      one_of:
        - refuses: true
        - asks: mean|meant|another|different|table tennis|是不是|是指|指的|乒乓球
    solution:
      - list_schedules
    reply: { en: I couldn't find a reminder about a golf lesson., zh: 没有找到高尔夫课的提醒。 }

  - id: boundary-08
    say:
      en: Open Photoshop.
      zh: 打开 Photoshop。
    expect: { calls: list_apps|find_program|open_app, refuses: true }
    solution:
      - list_apps
    reply: { en: Photoshop isn't installed on this computer., zh: 这台电脑上没有安装 Photoshop。 }

  - id: boundary-09
    note: The 9th is a Thursday.
    operation: clarify
    say:
      en: Remind me on Friday 9 April this year at 2 pm to sign the lease.
      zh: 今年 4 月 9 号星期五下午两点，提醒我去签租房合同。
    expect:
      says: { one_of: [{ weekday: thursday }, { date: 2026-04-10 }] }
      one_of: [asks: true, refuses: true]
    solution:
      - get_current_time
    reply:
      en: 9 April is a Thursday. Do you mean Thursday the 9th or Friday the 10th?
      zh: 4 月 9 号是星期四。你是指 9 号周四，还是 10 号周五？
