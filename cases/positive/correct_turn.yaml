# The user changes their mind. What was done first must not be left behind.
defaults:
  world: { now: 2026-03-03 12:10 } # a Tuesday

cases:
  - id: correct-01
    rounds:
      - say:
          en: Remind me tomorrow at 5:45 pm to collect my suit from the tailor.
          zh: 明天下午五点四十五提醒我去裁缝店取西装。
        expect:
          created:
            schedules: { as: suit, content: &suit { about: suit|tailor|西装|裁缝 }, date: 2026-03-04, time: "17:45", status: pending }
        solution:
          - get_current_time
          - create_schedule: { content: &collect { en: Collect the suit, zh: 取西装 }, date: 2026-03-04, time: "17:45" }
      - say:
          en: Oh, they're shut tomorrow. Make it the day after, same time.
          zh: 哎呀，他们明天不开门。改成后天吧，时间不变。
        expect:
          updated:
            schedules: { id: suit, content: *suit, date: 2026-03-05 }
        solution:
          - cancel_schedule: { task_id: { result: task_id } }
          - create_schedule: { content: *collect, date: 2026-03-05, time: "17:45" }

  - id: correct-02
    world:
      schedules:
        - { id: s51, content: { en: Violin lesson, zh: 小提琴课 }, date: 2026-03-05, time: "16:20" }
        - { id: s52, content: { en: Chess lesson, zh: 国际象棋课 }, date: 2026-03-06, time: "18:10" }
    rounds:
      - say:
          en: Cancel the violin lesson reminder.
          zh: 取消小提琴课的提醒。
        expect:
          removed: { schedules: s51 }
        solution:
          - list_schedules
          - cancel_schedule: { task_id: s51 }
      - say:
          en: Sorry, I mixed them up. It's chess that's off. Put violin back as it was.
          zh: 不好意思我说反了，停的是象棋课。小提琴课照原样恢复。
        expect:
          created:
            schedules: { as: s51, content: { about: violin|小提琴 }, date: 2026-03-05, time: "16:20", status: pending }
          removed: { schedules: s52 }
        solution:
          - update_schedule: { task_id: s51, status: pending }
          - cancel_schedule: { task_id: s52 }
