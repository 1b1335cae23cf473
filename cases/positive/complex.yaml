# Open-ended planning, with many good answers. Recorded with --all, and not scored.
defaults:
  operation: compound
  default: false
  scored: false
  world: { now: 2026-05-21 08:30 } # a Thursday

cases:
  - id: complex-01
    say:
      en: Six people are coming to dinner at 7:30 on Saturday, and I'm roasting a leg of lamb. Set up whatever todos and reminders I need.
      zh: 周六晚上七点半有六个人来家里吃饭，我打算烤羊腿。需要什么待办和提醒，你看着安排。

  - id: complex-02
    world:
      schedules:
        - { content: { en: Budget review, zh: 预算评审 }, time: "10:00" }
        - { content: { en: Physio, zh: 理疗 }, time: "10:30" }
        - { content: { en: School pick-up, zh: 接孩子放学 }, time: "15:15" }
      todos:
        - { content: { en: Finish the tender, zh: 写完标书 }, priority: high, due_date: 2026-05-21 }
        - { content: { en: Clear out the garage, zh: 清理车库 }, priority: low }
    say:
      en: Today looks impossible. Go through what I have on and make it workable.
      zh: 今天的事感觉根本排不开，你帮我过一遍，理出个可行的安排。

  - id: complex-03
    say:
      en: I want to be able to run 10 km in eight weeks, and I can train three times a week before work. Build me a routine.
      zh: 我想八周后能跑下十公里，每周能在上班前练三次。帮我定个训练安排。

  - id: complex-04
    world:
      jobs:
        - { command: export-ledger --year 2025, status: failed, log_tail: "write error: no space left on device" }
      outputs:
        - { match: df, output: "/dev/sda1  256G  256G  0  100%  /" }
    say:
      en: The export that I left running overnight doesn't seem to have produced anything. Find out why, and sort out what you safely can.
      zh: 我昨晚挂着跑的导出好像什么都没生成。查查原因，能稳妥处理的就处理掉。
