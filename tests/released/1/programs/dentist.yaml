defaults: { section: mine }
cases:
  - id: move-dentist
    world:
      now: 2026-04-10 14:30
      schedules:
        - { id: r1, content: { en: Dentist, zh: 看牙医 }, date: 2026-04-11, time: "09:00" }
    say:
      en: Push tomorrow's dentist reminder back an hour.
      zh: 明天看牙的提醒往后推一个小时。
    expect:
      updated:
        schedules: { id: r1, time: "10:00" }
    solution:
      - list_schedules
      - update_schedule: { task_id: r1, time: "10:00" }
