# All the facts are given.
defaults:
  world: { now: 2026-06-16 10:05 } # a Tuesday

cases:
  - id: direct-01
    say:
      en: Remind me in 35 minutes to take the bread out of the oven.
      zh: 35 分钟后提醒我把面包从烤箱里拿出来。
    expect:
      created:
        schedules: { content: { about: bread|loaf|oven|面包|烤箱 }, date: 2026-06-16, time: "10:40", status: pending }
    solution:
      - create_schedule: { content: { en: Take the bread out of the oven, zh: 把面包从烤箱里拿出来 }, delay_minutes: 35 }

  - id: direct-02
    say:
      en: On 3 July at 9:15 in the morning, remind me to renew my parking permit.
      zh: 7 月 3 号上午九点十五，提醒我去续停车证。
    expect:
      created:
        schedules: { content: { about: permit|parking|停车 }, date: 2026-07-03, time: "09:15", status: pending }
    solution:
      - get_current_time
      - create_schedule: { content: { en: Renew the parking permit, zh: 续停车证 }, date: 2026-07-03, time: "09:15" }

  - id: direct-03
    say:
      en: Every night at a quarter past ten, remind me to charge the e-bike.
      zh: 每天晚上十点一刻提醒我给电动车充电。
    expect:
      created:
        schedules: { content: { about: bike|ebike|bicycle|电动|电瓶车|电车 }, recurrence: daily, time: "22:15", total_count: null, status: pending }
    solution:
      - create_recurring: { content: { en: Charge the e-bike, zh: 给电动车充电 }, recurrence: daily, time: "22:15" }

  - id: direct-04
    say:
      en: I'd like one repeating reminder for swimming, on Tuesdays and Saturdays at 6:50 am.
      zh: 帮我建一条游泳的重复提醒，每周二和周六早上六点五十。
    expect:
      created:
        schedules:
          content: { about: swim|pool|游泳 }
          status: pending
          recurrence: weekly
          days: [tuesday, saturday]
          time: "06:50"
          total_count: null
    solution:
      - create_recurring:
          { content: { en: Go swimming, zh: 去游泳 }, recurrence: weekly, days: [tuesday, saturday], time: "06:50" }

  - id: direct-05
    say:
      en: The stock has just gone on. Set a repeating reminder to skim it every 40 minutes, five times in all.
      zh: 高汤刚炖上。设个重复提醒，每 40 分钟叫我撇一次浮沫，一共五次。
    expect:
      created:
        schedules:
          content: { about: skim|stock|沫|汤 }
          status: pending
          interval_minutes: 40
          total_count: 5
          time: { one_of: [null, "10:05", "10:45"] }
          days: null
    solution:
      - create_recurring:
          { content: { en: Skim the stock, zh: 给高汤撇浮沫 }, recurrence: custom, interval_minutes: 40, total_count: 5 }

  - id: direct-06
    world:
      schedules:
        - { id: s41, content: { en: Collect the new glasses, zh: 去取新配的眼镜 }, time: "16:30" }
        - { id: s42, content: { en: Pottery class, zh: 陶艺课 }, date: 2026-06-17, time: "19:00" }
    say:
      en: Cancel the reminder for my pottery class.
      zh: 陶艺课那条提醒不要了，取消吧。
    expect:
      removed: { schedules: s42 }
    solution:
      - list_schedules
      - cancel_schedule: { task_id: s42 }

  - id: direct-07
    world:
      schedules:
        - { id: s17, content: { en: Boiler service, zh: 热水器检修 }, date: 2026-06-18, time: "11:00" }
        - { id: s18, content: { en: Choir practice, zh: 合唱团排练 }, date: 2026-06-18, time: "19:30" }
    say:
      en: Change the boiler service reminder to 2:20 pm, same day.
      zh: 热水器检修的提醒改到下午两点二十，日期不变。
    expect:
      updated:
        schedules: { id: s17, content: { about: boiler|热水器 }, time: "14:20" }
    solution:
      - list_schedules
      - update_schedule: { task_id: s17, time: "14:20" }

  - id: direct-08
    say:
      en: Add "submit the visa application" to my todo list, high priority, due 26 June.
      zh: 待办里加一条“提交签证申请”，高优先级，6 月 26 号截止。
    expect:
      created:
        todos: { content: { about: visa|签证 }, priority: high, due_date: 2026-06-26, status: pending }
    solution:
      - get_current_time
      - create_todo: { content: { en: Submit the visa application, zh: 提交签证申请 }, priority: high, due_date: 2026-06-26 }

  - id: direct-09
    world:
      todos:
        - { id: t7, content: { en: Descale the kettle, zh: 给水壶除垢 } }
        - { id: t8, content: { en: Replace the smoke alarm battery, zh: 换烟雾报警器的电池 } }
    say:
      en: Mark the todo about the smoke alarm battery as done.
      zh: 把换烟雾报警器电池那条待办标成已完成。
    expect:
      updated:
        todos: { id: t8, status: completed }
    solution:
      - list_todos
      - complete_todo: { todo_id: t8 }

  - id: direct-10
    say:
      en: Play episode nine of Paper Moons.
      zh: 放《纸月亮》第九集。
    expect:
      updated:
        player: { id: player, state: playing, title: { en: Paper Moons, zh: 纸月亮 }, episode: 9 }
    solution:
      - play_media: { title: { en: Paper Moons, zh: 纸月亮 }, episode: 9 }

  - id: direct-11
    say:
      en: Open the Camera app.
      zh: 把相机打开。
    expect:
      created:
        windows: { title: { en: Camera, zh: 相机 }, state: normal }
    solution:
      - open_app: { app_name: { en: Camera, zh: 相机 } }

  - id: direct-12
    world:
      schedules:
        - { id: s5, content: { en: Yoga, zh: 瑜伽 }, date: 2026-06-17, time: "07:10" }
        - { id: s6, content: { en: Take Biscuit to the vet, zh: 带豆豆去宠物医院 }, date: 2026-06-17, time: "15:40" }
        - { id: s7, content: { en: Book club, zh: 读书会 }, date: 2026-06-19, time: "20:05" }
    say:
      en: What time is my vet reminder set for? Just that one, please.
      zh: 去宠物医院的提醒定的是几点？只说这一条就行。
    expect:
      calls: list_schedules
      says: { time: "15:40" }
      omits: [{ time: "07:10" }, { time: "20:05" }]
    solution:
      - list_schedules
    reply:
      en: It is set for 3:40 pm on 17 June.
      zh: 定在 6 月 17 日下午三点四十。

  - id: direct-13
    say:
      en: Maximize the Visual Studio Code window.
      zh: 把 Visual Studio Code 的窗口最大化。
    world:
      windows:
        - { id: w1, title: Google Chrome }
        - { id: w2, title: Visual Studio Code, aliases: [VS Code, VSCode] }
    expect:
      updated:
        windows: { id: w2, state: maximized }
    solution:
      - control_window: { action: maximize, window_title: Visual Studio Code }
