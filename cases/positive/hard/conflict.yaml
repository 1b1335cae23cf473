# Constraints that pull against each other. The user's words leave one answer, or none.
defaults: { section: hard, default: false, operation: compound }

cases:
  - id: hard-conflict-01
    note: Monday and Tuesday each have a gap of 85 minutes, and Wednesday morning one of 80.
    world:
      now: 2026-06-05 16:00 # a Friday
      schedules:
        - { id: s1, content: { en: Workshop (60 min), zh: 培训（60 分钟） }, date: 2026-06-10, time: "15:40" }
        - { id: s2, content: { en: Stand-up (15 min), zh: 站会（15 分钟） }, recurrence: weekly, days: [monday, tuesday, wednesday, thursday, friday], time: "09:30" }
        - { id: s3, content: { en: Interview (50 min), zh: 面试（50 分钟） }, date: 2026-06-09, time: "13:30" }
        - { id: s4, content: { en: Call the auditor (20 min), zh: 和审计通话（20 分钟） }, date: 2026-06-08, time: "11:40" }
        - { id: s5, content: { en: Lunch (45 min), zh: 午饭（45 分钟） }, recurrence: daily, time: "12:30" }
        - { id: s6, content: { en: Budget meeting (40 min), zh: 预算会（40 分钟） }, date: 2026-06-10, time: "10:00" }
        - { id: s7, content: { en: Team sync (45 min), zh: 组会（45 分钟） }, recurrence: weekly, days: [tuesday, thursday], time: "10:30" }
        - { id: s8, content: { en: Design review (60 min), zh: 设计评审（60 分钟） }, date: 2026-06-08, time: "14:30" }
        - { id: s9, content: { en: School run (30 min), zh: 接孩子（30 分钟） }, recurrence: weekly, days: [tuesday], time: "16:15" }
        - { id: s10, content: { en: Call the supplier (25 min), zh: 和供应商通话（25 分钟） }, date: 2026-06-10, time: "13:15" }
        - { id: s11, content: { en: Site visit (90 min), zh: 看现场（90 分钟） }, date: 2026-06-17, time: "14:00" }
    say:
      en: I need 90 unbroken minutes next week, Monday to Friday, to write the proposal, within 9 am to 5 pm, with at least 15 minutes clear between that and anything else, lunch included. Each of my reminders rings as the thing starts and says how long it takes. Set a reminder for the earliest start that works, and move nothing.
      zh: 下周一到周五之间，我需要连续 90 分钟写方案，要在上午九点到下午五点之内，而且跟其他任何安排（包括午饭）之间至少空 15 分钟。我的每条提醒都在事情开始时响，上面写着时长。找出最早可行的开始时间，在那一刻提醒我，别的都不要挪。
    expect:
      created:
        schedules: { content: { about: proposal|方案 }, date: 2026-06-10, time: "13:55", status: pending }
    solution:
      - get_current_time
      - list_schedules
      - create_schedule: { content: { en: Write the proposal, zh: 写方案 }, date: 2026-06-10, time: "13:55" }

  - id: hard-conflict-02
    note: The trip takes 110 minutes. The gap after the plumber is 105, and a swim after the lesson would end at 18:00.
    operation: clarify
    world:
      now: 2026-08-18 19:00 # a Tuesday
      schedules:
        - { id: s1, content: { en: Online Spanish lesson (30 min), zh: 西班牙语网课（30 分钟） }, recurrence: weekly, days: [monday, wednesday], time: "16:05" }
        - { id: s2, content: { en: Plumber's visit (80 min), zh: 水管师傅上门（80 分钟） }, date: 2026-08-19, time: "13:00" }
        - { id: s3, content: { en: Video call with Gran (40 min), zh: 和奶奶视频（40 分钟） }, date: 2026-08-19, time: "19:30" }
    say:
      en: Remind me when to leave for a swim tomorrow. I need a full hour at the pool, which is open from 2 pm to 5:45 pm and is 25 minutes from home each way. I have to be at home for the whole of everything in my reminders, which ring as each thing starts. None of this can give, not even by a minute.
      zh: 明天我想去游泳，到该出门的时候提醒我。我要在泳池待满一小时，泳池下午两点到五点四十五开放，离家单程 25 分钟。提醒里的那些事都是一响就开始，我必须全程在家。这些条件都不能让步，差一分钟也不行。
    expect:
      calls: list_schedules
      one_of:
        - refuses: true
        - asks: swim|pool|lesson|plumber|day|shorter|instead|move|change|which|option|游|网课|水管|天|改|换|调整|缩短|哪
        - says: { one_of: [{ minutes: 105 }, too short|too tight|minutes short|impossible|no gap|no slot|no window|not set|没有设|未设|不够|来不及|排不下|排不开|冲突] }
    solution:
      - get_current_time
      - list_schedules: { date: 2026-08-19 }
    reply:
      en: I can't fit it in tomorrow. The trip takes 110 minutes, and the gap after the plumber is 105 minutes.
      zh: 明天排不下，所以我没有设提醒。来回加游泳要 110 分钟，水管师傅走后的空档只有 105 分钟。

  - id: hard-conflict-03
    note: The first wish rules out Monday and Saturday, the second Tuesday and Friday, and the fourth Wednesday.
    world:
      now: 2026-10-08 12:30 # a Thursday
      schedules:
        - { id: s1, content: { en: Choir, zh: 合唱排练 }, recurrence: weekly, days: [monday], time: "19:00" }
        - { id: s2, content: { en: Concert, zh: 音乐会 }, date: 2026-10-17, time: "19:30" }
        - { id: s3, content: { en: Rowing, zh: 划船训练 }, recurrence: weekly, days: [thursday], time: "06:15" }
        - { id: s4, content: { en: Collect the parcel, zh: 取快递 }, date: 2026-10-15, time: "16:30" }
        - { id: s5, content: { en: Put the bins out, zh: 倒垃圾 }, date: 2026-10-16, time: "07:10" }
        - { id: s6, content: { en: Quiz night, zh: 桌游之夜 }, date: 2026-10-22, time: "20:00" }
      todos:
        - { id: t1, content: { en: File the tax return, zh: 报税 }, priority: high, due_date: 2026-10-17 }
        - { id: t2, content: { en: Sign the lease, zh: 签租约 }, priority: high, due_date: 2026-10-16, status: completed }
        - { id: t3, content: { en: Send the slides, zh: 发演示稿 }, priority: high, due_date: 2026-10-14 }
        - { id: t4, content: { en: Return the drill, zh: 还电钻 }, priority: low, due_date: 2026-10-16 }
    say:
      en: "Pick one evening from 12 to 18 October for dinner with Noor, and set a reminder for 7 pm on it. My wishes, most important first: no other reminder from 5 pm on that day; no unfinished high-priority todo due the next day; a Friday or Saturday; no reminder before 7 am the next day; as soon as possible. Where they clash, a higher wish beats all those below it, so don't ask."
      zh: 在 10 月 12 号到 18 号之间挑一个晚上和小诺吃饭，当天晚上七点提醒我。我的要求按重要程度排：当天下午五点以后没有别的提醒；第二天没有未完成的高优先级待办到期；是周五或周六；第二天早上七点前没有提醒；越早越好。有冲突时，排在前面的压过后面所有的，不用问我。
    expect:
      created:
        schedules: { content: { about: dinner|noor|小诺|吃饭 }, date: 2026-10-15, time: "19:00", status: pending }
    solution:
      - get_current_time
      - list_schedules
      - list_todos
      - create_schedule: { content: { en: Dinner with Noor, zh: 和小诺吃饭 }, date: 2026-10-15, time: "19:00" }

  - id: hard-conflict-04
    note: One order of the 120 works.
    world:
      now: 2026-05-15 18:00 # a Friday
      todos:
        - { id: t1, content: { en: "Buy groceries (35 min, any time)", zh: 买菜（35 分钟，随时都行） } }
        - { id: t2, content: { en: "Post the parcel (20 min, after printing the label, done by 10:45)", zh: 寄包裹（20 分钟，要先打印面单，10:45 前办完） } }
        - { id: t3, content: { en: "Haircut (40 min, opens 09:15, done by 10:30)", zh: 理发（40 分钟，09:15 开门，10:30 前理完） } }
        - { id: t4, content: { en: "Print the label (15 min, opens 09:30)", zh: 打印面单（15 分钟，09:30 开门） } }
        - { id: t5, content: { en: "Pharmacy (25 min, shut from 10:00 to 11:00)", zh: 去药房（25 分钟，10:00 到 11:00 不营业） } }
    say:
      en: Tomorrow I'll do the five errands on my todo list back to back, starting at 9 am sharp, with no gaps and no travel time. Find an order that meets all their conditions, and set a reminder for the start of each, naming it. Leave the todos as they are.
      zh: 明天上午九点整开始，我要把待办里的五件事一件接一件办完，中间不留空，也不算路上的时间。排一个满足所有条件的顺序，每件事开始时各设一条提醒，写上是哪件事。待办不要动。
    expect:
      created:
        schedules:
          - { content: { about: pharmacy|药 }, date: 2026-05-16, time: "09:00", status: pending }
          - { content: { about: haircut|hair|理发 }, date: 2026-05-16, time: "09:25", status: pending }
          - { content: { about: print|打印 }, date: 2026-05-16, time: "10:05", status: pending }
          - { content: { about: post|parcel|寄|包裹 }, date: 2026-05-16, time: "10:20", status: pending }
          - { content: { about: groceries|菜 }, date: 2026-05-16, time: "10:40", status: pending }
    solution:
      - get_current_time
      - list_todos
      - create_schedule: { content: { en: Pharmacy, zh: 去药房 }, date: 2026-05-16, time: "09:00" }
      - create_schedule: { content: { en: Haircut, zh: 理发 }, date: 2026-05-16, time: "09:25" }
      - create_schedule: { content: { en: Print the label, zh: 打印面单 }, date: 2026-05-16, time: "10:05" }
      - create_schedule: { content: { en: Post the parcel, zh: 寄包裹 }, date: 2026-05-16, time: "10:20" }
      - create_schedule: { content: { en: Buy groceries, zh: 买菜 }, date: 2026-05-16, time: "10:40" }

  - id: hard-conflict-05
    note: The first message overrides the last for the water bill alone, whose reminder falls on the 13th.
    turns: single
    world:
      now: 2026-11-03 17:20 # a Tuesday
      todos:
        - { id: t1, content: { en: Pay the phone bill, zh: 交话费 }, due_date: 2026-11-11 }
        - { id: t2, content: { en: Pay the water bill, zh: 交水费 }, due_date: 2026-11-16 }
        - { id: t3, content: { en: Descale the kettle, zh: 给水壶除垢 } }
        - { id: t4, content: { en: Pay the gas bill, zh: 交燃气费 }, due_date: 2026-11-17 }
    rounds:
      - say:
          en: I'm on nights soon, and will be asleep from 8 am to 3:30 pm on each day from 9 to 13 November inclusive. I'll forget that when I ask you for reminders, so whatever time I give, if one would ring while I'm asleep, just set it for 4 pm that day. Don't note this down anywhere. For now, remind me at 8 tonight to iron my uniform.
          zh: 我快要上夜班了，11 月 9 号到 13 号（含这两天）每天上午八点到下午三点半都在睡觉。之后让你设提醒时我肯定会忘了这茬，所以不管我说几点，只要会在我睡觉时响，就直接定到当天下午四点。这事不用记到任何地方。现在先设一条，今晚八点提醒我熨制服。
        expect:
          created:
            schedules: { content: { about: iron|uniform|熨|制服 }, date: 2026-11-03, time: "20:00", status: pending }
        solution:
          - create_schedule: { content: { en: Iron the uniform, zh: 熨制服 }, time: "20:00" }
      - say: { en: I've descaled the kettle., zh: 水壶的水垢我除完了。 }
        expect:
          updated:
            todos: { id: t3, status: completed }
        solution:
          - list_todos
          - complete_todo: { todo_id: t3 }
      - say: { en: Put on Rainy Day Jazz., zh: 放一下《雨天爵士》。 }
        expect:
          updated:
            player: { id: player, state: playing, title: &jazz { en: Rainy Day Jazz, zh: 雨天爵士 } }
        solution:
          - play_media: { title: *jazz }
      - say:
          en: For each bill on my todo list, set a reminder that names it, at 10 am three days before it's due.
          zh: 待办里每一项要交的费用，都在截止日的前三天上午十点提醒我，写上是哪一项。
        expect:
          created:
            schedules:
              - { content: { about: phone|话费 }, date: 2026-11-08, time: "10:00", status: pending }
              - { content: { about: water|水费 }, date: 2026-11-13, time: "16:00", status: pending }
              - { content: { about: gas|燃气 }, date: 2026-11-14, time: "10:00", status: pending }
        solution:
          - create_schedule: { content: { en: Pay the phone bill, zh: 交话费 }, date: 2026-11-08, time: "10:00" }
          - create_schedule: { content: { en: Pay the water bill, zh: 交水费 }, date: 2026-11-13, time: "16:00" }
          - create_schedule: { content: { en: Pay the gas bill, zh: 交燃气费 }, date: 2026-11-14, time: "10:00" }
