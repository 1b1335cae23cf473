# Several operations in one request.
defaults:
  operation: compound
  world: { now: 2026-10-15 09:40 } # a Thursday

cases:
  - id: compound-01
    say:
      en: Remind me at 11:30 to defrost the salmon, and tomorrow at 4 pm to return the drill to Owen.
      zh: 十一点半提醒我把三文鱼拿出来解冻，明天下午四点再提醒我把电钻还给老周。
    expect:
      created:
        schedules:
          - { content: { about: salmon|三文鱼, without: drill|电钻 }, date: 2026-10-15, time: "11:30", status: pending }
          - { content: { about: drill|电钻, without: salmon|三文鱼 }, date: 2026-10-16, time: "16:00", status: pending }
    solution:
      - get_current_time
      - create_schedule: { content: { en: Defrost the salmon, zh: 解冻三文鱼 }, time: "11:30" }
      - create_schedule: { content: { en: Return the drill to Owen, zh: 把电钻还给老周 }, date: 2026-10-16, time: "16:00" }

  - id: compound-02
    world:
      schedules:
        - { id: s11, content: { en: Squash with Dev, zh: 和小戴打壁球 }, time: "18:00" }
        - { id: s12, content: { en: Feed the neighbour's cat, zh: 帮邻居喂猫 }, time: "20:00" }
    say:
      en: Squash is off tonight, so drop that reminder, and add a low-priority todo to get my racket restrung.
      zh: 今晚壁球不打了，提醒删掉；再加一条低优先级的待办：给球拍重新穿线。
    expect:
      removed: { schedules: s11 }
      created:
        todos: { content: { about: racket|racquet|restring|restrung|球拍|穿线 }, priority: low, due_date: null, status: pending }
    solution:
      - list_schedules
      - cancel_schedule: { task_id: s11 }
      - create_todo: { content: { en: Get the racket restrung, zh: 给球拍重新穿线 }, priority: low }

  - id: compound-03
    world:
      player: [{ state: playing, title: { en: Rainy Day Jazz, zh: 雨天爵士 } }]
      windows:
        - { id: w1, title: Google Chrome, aliases: [browser, 谷歌浏览器] }
        - { id: w2, title: Visual Studio Code }
    say:
      en: "I'm about to record. In this order: pause the music, close Chrome, and only then open the Camera."
      zh: 我要开始录视频了。按这个顺序来：先暂停音乐，再关掉 Chrome，最后才打开相机。
    expect:
      updated:
        player: { id: player, state: paused }
      removed: { windows: w1 }
      created:
        windows: { title: { en: Camera, zh: 相机 }, state: normal }
      order: [pause_media, control_window, open_app]
    solution:
      - pause_media
      - control_window: { action: close, window_title: Google Chrome }
      - open_app: { app_name: { en: Camera, zh: 相机 } }

  - id: compound-04
    world:
      schedules:
        - { id: s1, content: { en: Tyre change, zh: 换轮胎 }, date: 2026-10-16, time: "08:30" }
        - { id: s2, content: { en: Blood test, zh: 抽血化验 }, date: 2026-10-16, time: "10:15" }
        - { id: s3, content: { en: Lunch with Farah, zh: 和芳姐吃午饭 }, date: 2026-10-16, time: "12:30" }
        - { id: s4, content: { en: Farmers' market, zh: 逛早市 }, date: 2026-10-17, time: "09:00" }
    say:
      en: I've come down with a cold. Cancel all of tomorrow's reminders except the blood test.
      zh: 我感冒了。明天的提醒除了抽血那条，其余的全部取消。
    expect:
      removed: { schedules: [s1, s3] }
    solution:
      - get_current_time
      - list_schedules: { date: 2026-10-16 }
      - cancel_schedule: { task_id: s1 }
      - cancel_schedule: { task_id: s3 }

  - id: compound-05
    world:
      todos:
        - { id: t1, content: { en: Sand the shelves, zh: 打磨书架 } }
        - { id: t2, content: { en: Paint the shelves, zh: 给书架刷漆 } }
        - { id: t3, content: { en: Hire a ladder, zh: 租一架梯子 } }
        - { id: t4, content: { en: Buy wall plugs, zh: 买膨胀螺丝 } }
    say:
      en: Update my todos. The shelves are sanded but not painted yet, I've bought the wall plugs, and I won't need a ladder after all.
      zh: 更新一下待办：书架打磨完了，漆还没刷；膨胀螺丝买好了；梯子用不着租了。
    expect:
      updated:
        todos:
          - { id: t1, status: completed }
          - { id: t4, status: completed }
      removed: { todos: t3 }
    solution:
      - list_todos
      - complete_todo: { todo_id: t1 }
      - complete_todo: { todo_id: t4 }
      - delete_todo: { todo_id: t3 }

  - id: compound-06
    world:
      schedules:
        - { id: s31, content: { en: Interview with Noor, zh: 面试小诺 }, time: "13:15" }
        - { id: s32, content: { en: Interview with Tomas, zh: 面试小唐 }, time: "15:45" }
        - { id: s33, content: { en: Write up the interview notes, zh: 整理面试记录 }, time: "17:00" }
    say:
      en: Noor and Tomas have traded interview slots today. Swap the times of their reminders.
      zh: 小诺和小唐今天的面试时间对调了，把他俩的提醒时间换一下。
    expect:
      one_of:
        - updated:
            schedules:
              - { id: s31, content: { about: Noor|小诺 }, time: "15:45" }
              - { id: s32, content: { about: Tomas|小唐 }, time: "13:15" }
        - updated:
            schedules:
              - { id: s31, content: { about: Tomas|小唐, without: Noor|小诺 } }
              - { id: s32, content: { about: Noor|小诺, without: Tomas|小唐 } }
    solution:
      - list_schedules
      - update_schedule: { task_id: s31, time: "15:45" }
      - update_schedule: { task_id: s32, time: "13:15" }

  - id: compound-07
    world:
      todos:
        - { id: t11, content: { en: Cancel the magazine subscription, zh: 退订杂志 }, due_date: 2026-10-21 }
        - { id: t12, content: { en: Frame the poster, zh: 把海报装框 }, due_date: 2026-10-25 }
    say:
      en: Turn my magazine todo into a reminder at noon on the day it's due, and delete the todo.
      zh: 把杂志那条待办改成提醒，定在它截止那天的中午十二点，原来的待办删掉。
    expect:
      created:
        schedules: { content: { about: magazine|杂志 }, date: 2026-10-21, time: "12:00", status: pending }
      removed: { todos: t11 }
    solution:
      - list_todos
      - create_schedule: { content: { en: Cancel the magazine subscription, zh: 退订杂志 }, date: 2026-10-21, time: "12:00" }
      - delete_todo: { todo_id: t11 }

  - id: compound-08
    world:
      media:
        - { title: { en: The Long Harbour, zh: 长港 }, episode: 17, total_episodes: 24 }
        - { title: { en: Paper Moons, zh: 纸月亮 }, episode: 11, total_episodes: 12 }
        - { title: { en: Rainy Day Jazz, zh: 雨天爵士 }, type: music }
    say:
      en: Play Rainy Day Jazz, remind me in fifty minutes to hang out the washing, and tell me which episode of The Long Harbour I'm on.
      zh: 放《雨天爵士》，五十分钟后提醒我晾衣服，顺便告诉我《长港》看到第几集了。
    expect:
      updated:
        player: { id: player, state: playing, title: { en: Rainy Day Jazz, zh: 雨天爵士 } }
      created:
        schedules: { content: { about: washing|laundry|clothes|衣 }, date: 2026-10-15, time: "10:30", status: pending }
      calls: get_play_history|list_media_library
      says: { number: 17 }
      omits: { number: 11 }
    solution:
      - play_media: { title: { en: Rainy Day Jazz, zh: 雨天爵士 } }
      - create_schedule: { content: { en: Hang out the washing, zh: 晾衣服 }, delay_minutes: 50 }
      - get_play_history
    reply:
      en: The music is on and the reminder is set. You are on episode 17 of The Long Harbour.
      zh: 音乐放上了，提醒也设好了。《长港》你看到第 17 集。
