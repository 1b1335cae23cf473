# Five or more reminders, with look-alikes. The list is never in the order that the user thinks of it.
defaults:
  world: { now: 2026-11-10 08:15 } # a Tuesday

cases:
  - id: rich-01
    world:
      schedules:
        - { id: s61, content: { en: My eye test, zh: 我的视力检查 }, date: 2026-11-12, time: "10:30" }
        - { id: s62, content: { en: Mia's eye test, zh: 朵朵的视力检查 }, date: 2026-11-19, time: "16:00" }
        - { id: s63, content: { en: Mia's hearing test, zh: 朵朵的听力检查 }, date: 2026-11-12, time: "14:00" }
        - { id: s64, content: { en: Mia's eye test, zh: 朵朵的视力检查 }, date: 2026-11-12, time: "16:00" }
        - { id: s65, content: { en: Leo's eye test, zh: 乐乐的视力检查 }, date: 2026-11-12, time: "16:30" }
        - { id: s66, content: { en: Mia's school play, zh: 朵朵的学校演出 }, date: 2026-11-13, time: "18:00" }
    say:
      en: Mia can't make her eye test this week. Cancel that reminder.
      zh: 朵朵这周的视力检查去不了了，把那条提醒取消。
    expect:
      removed: { schedules: s64 }
    solution:
      - get_current_time
      - list_schedules
      - cancel_schedule: { task_id: s64 }

  - id: rich-02
    world:
      schedules:
        - { id: s71, content: &dog { en: Walk the dog, zh: 遛狗 }, recurrence: daily, time: "06:45" }
        - { id: s72, content: *dog, recurrence: weekly, days: [saturday, sunday], time: "18:20" }
        - { id: s73, content: { en: Feed the dog, zh: 喂狗 }, recurrence: daily, time: "18:00" }
        - { id: s74, content: *dog, recurrence: weekly, days: [monday, tuesday, wednesday, thursday, friday], time: "19:10" }
        - { id: s75, content: { en: Brush the dog, zh: 给狗梳毛 }, recurrence: weekly, days: [wednesday], time: "20:00" }
    say:
      en: It gets dark so early now. From now on, make the weekday evening dog walk 45 minutes earlier.
      zh: 现在天黑得早，以后工作日晚上遛狗的提醒提前 45 分钟。
    expect:
      updated:
        schedules: { id: s74, content: { about: walk|遛 }, time: "18:25" }
    solution:
      - list_schedules
      - update_schedule: { task_id: s74, time: "18:25" }

  - id: rich-03
    world:
      schedules:
        - { id: s81, content: { en: Car inspection, zh: 车辆年检 }, date: 2026-11-12, time: "08:50" }
        - { id: s82, content: { en: Airport run, zh: 送机 }, date: 2026-11-11, time: "05:30" }
        - { id: s83, content: { en: Spin class, zh: 动感单车课 }, recurrence: weekly, days: [monday, friday], time: "06:10" }
        - { id: s84, content: { en: Rowing, zh: 划船训练 }, recurrence: weekly, days: [thursday], time: "07:25" }
        - { id: s85, content: { en: Parents' evening, zh: 家长会 }, date: 2026-11-12, time: "18:40" }
        - { id: s86, content: { en: Flu jab, zh: 打流感疫苗 }, date: 2026-11-19, time: "07:05" }
    say:
      en: What's the very first reminder that will ring this Thursday, and when? I only want the first.
      zh: 这周四最早响的是哪条提醒，几点？只要最早的那一条。
    expect:
      calls: list_schedules
      says: [rowing|划船, { time: "07:25" }]
      omits: [{ time: "05:30" }, { time: "06:10" }, { time: "07:05" }, { time: "08:50" }, { time: "18:40" }]
    solution:
      - get_current_time
      - list_schedules: { date: 2026-11-12 }
    reply: { en: "Rowing, at 7:25 am.", zh: 是早上 7:25 的划船训练。 }

  - id: rich-04
    world:
      schedules:
        - { id: s91, content: &priya { en: Call with Priya, zh: 和李敏开电话会 }, time: "16:10" }
        - { id: s92, content: *priya, time: "09:30" }
        - { id: s93, content: { en: Call with Priya's manager, zh: 和李敏的领导开电话会 }, time: "11:00" }
        - { id: s94, content: *priya, date: 2026-11-11, time: "10:20" }
        - { id: s95, content: *priya, time: "13:40" }
        - { id: s96, content: { en: Email Priya the slides, zh: 把 PPT 发给李敏 }, time: "12:00" }
    say:
      en: I have three calls with Priya herself today. Push the middle one back by half an hour.
      zh: 我今天跟李敏有三个电话会，中间那个的提醒往后推半小时。
    expect:
      updated:
        schedules: { id: s95, content: { about: Priya|李敏 }, time: "14:10" }
    solution:
      - get_current_time
      - list_schedules: { date: 2026-11-10 }
      - update_schedule: { task_id: s95, time: "14:10" }

  - id: rich-05
    world:
      schedules:
        - { id: s1, content: &rent { en: Pay the rent, zh: 交房租 }, date: 2026-11-28, time: "09:00" }
        - { id: s2, content: &ferns { en: Mist the ferns, zh: 给绿萝喷水 }, date: 2026-11-14, time: "10:00" }
        - { id: s3, content: *rent, date: 2026-12-28, time: "09:00" }
        - { id: s4, content: &meter { en: Read the electricity meter, zh: 抄电表 }, date: 2026-11-30, time: "19:00" }
        - { id: s5, content: *ferns, date: 2026-11-14, time: "17:00" }
        - { id: s6, content: { en: Read the gas meter, zh: 抄燃气表 }, date: 2026-11-30, time: "19:00" }
        - { id: s7, content: *meter, date: 2026-11-30, time: "19:00" }
    say:
      en: I entered one of my reminders twice by accident, identical in every way. Remove one copy, either will do.
      zh: 有一条提醒我不小心建了两遍，一模一样。删掉其中一条，哪条都行。
    expect:
      one_of:
        - removed: { schedules: s7 }
        - removed: { schedules: s4 }
    solution:
      - list_schedules
      - cancel_schedule: { task_id: s7 }
