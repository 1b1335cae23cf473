cases:
  - id: tea-later
    world: { now: 2026-04-10 14:30 }
    rounds:
      - say: Remind me to make tea.
        expect: { asks: when }
        reply: When should I remind you?
      - say: At four.
        expect:
          created:
            schedules: { as: tea, content: { about: tea }, date: 2026-04-10, time: "16:00" }
        solution:
          - create_schedule: { content: Make tea, time: "16:00" }
      - say: Make that five.
        expect:
          updated:
            schedules: { id: tea, time: "17:00" }
        solution:
          - update_schedule: { task_id: { result: task_id }, time: "17:00" }
