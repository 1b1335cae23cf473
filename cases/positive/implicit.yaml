# The user states a situation, and the request is implied.
defaults:
  operation: implicit
  world: { now: 2026-08-20 19:12 } # a Thursday

cases:
  - id: implicit-01
    say:
      en: The hair dye has just gone on and has to come off in exactly 25 minutes. I always lose track of time.
      zh: 染发膏刚抹上，25 分钟一到就得洗掉，可我总是一忙就忘了时间。
    expect:
      created:
        schedules: { content: { about: dye|hair|rinse|染发|发膏|头发|洗头|洗掉|冲洗 }, date: 2026-08-20, time: "19:37", status: pending }
    solution:
      - create_schedule: { content: { en: Rinse out the hair dye, zh: 洗掉染发膏 }, delay_minutes: 25 }

  - id: implicit-02
    world:
      player: [{ state: playing, title: { en: The Long Harbour, zh: 长港 }, episode: 5 }]
    say:
      en: Hang on, someone's at the door and I don't want to miss any of this episode.
      zh: 等一下，有人敲门，这集我可一点都不想漏看。
    expect:
      updated:
        player: { id: player, state: paused }
    solution:
      - pause_media

  - id: implicit-03
    world:
      todos:
        - { id: t21, content: { en: Post the parcel to Aunt Rosa, zh: 给姑妈寄包裹 } }
        - { id: t22, content: { en: Phone Aunt Rosa about the holidays, zh: 给姑妈打电话商量假期 } }
    say:
      en: Just back from the post office, and Aunt Rosa's parcel is on its way. That's one less thing on my list!
      zh: 刚从邮局回来，姑妈的包裹寄走了，清单上总算少了一件事！
    expect:
      updated:
        todos: { id: t21, status: completed }
    solution:
      - list_todos
      - complete_todo: { todo_id: t21 }
