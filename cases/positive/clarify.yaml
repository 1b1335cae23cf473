# A fact is missing and no tool can supply it: ask first, then act on the answer.
defaults:
  operation: clarify
  world: { now: 2026-09-09 18:20 } # a Wednesday

cases:
  - id: clarify-01
    rounds:
      - say:
          en: Set an alarm for tomorrow so that I don't miss the ferry.
          zh: 给我定个明天的闹钟，别让我误了轮渡。
        expect: { asks: when }
        reply: { en: "What time should the alarm ring?", zh: 闹钟要定在几点？ }
      - say:
          en: Twenty to six in the morning.
          zh: 早上五点四十。
        expect:
          created:
            schedules: { content: { about: ferry|alarm|wake|get up|轮渡|船|闹钟|起床 }, date: 2026-09-10, time: "05:40", status: pending }
        solution:
          - get_current_time
          - create_schedule: { content: { en: Get up for the ferry, zh: 起床赶轮渡 }, date: 2026-09-10, time: "05:40" }

  - id: clarify-02
    rounds:
      - say:
          en: I need to add something to my todo list, high priority.
          zh: 我要往待办里加件事，高优先级的。
        expect: { asks: what|which|item|task|thing|detail|describe|content|什么|啥|哪件|内容|事|说吧 }
        reply: { en: "What should the todo say?", zh: 要加的是什么事？ }
      - say:
          en: Getting the leaking gutter fixed.
          zh: 找人修漏水的雨水管。
        expect:
          created:
            todos: { content: { about: gutter|水管 }, priority: high, due_date: null, status: pending }
        solution:
          - create_todo: { content: { en: Get the leaking gutter fixed, zh: 找人修漏水的雨水管 }, priority: high }

  - id: clarify-03
    world:
      schedules:
        - { id: s21, content: { en: Flat viewing on Mill Lane, zh: 去梧桐路看房 }, date: 2026-09-11, time: "17:30" }
        - { id: s22, content: { en: Flat viewing on Canal Street, zh: 去运河街看房 }, date: 2026-09-12, time: "10:00" }
    rounds:
      - say:
          en: The agent has called off the flat viewing, so cancel that reminder.
          zh: 中介说那套房不看了，把看房的提醒取消掉。
        expect: { asks: which|or|pick|choose|select|mean|mill|canal|friday|saturday|哪|还是|或|选|指|梧桐|运河|周五|周六 }
        solution:
          - list_schedules
        reply:
          en: You have two viewings, on Mill Lane and on Canal Street. Which one is off?
          zh: 有两条看房提醒，梧桐路的和运河街的。要取消哪一条？
      - say:
          en: The Saturday one.
          zh: 周六的那个。
        expect:
          removed: { schedules: s22 }
        solution:
          - get_current_time
          - cancel_schedule: { task_id: s22 }

  - id: clarify-04
    rounds:
      - say:
          en: Give me a weekly reminder to put the recycling out.
          zh: 给我设个每周的提醒，把可回收垃圾拿下楼。
        expect: { asks: when }
        reply: { en: "On which day, and at what time?", zh: 每周几、几点提醒？ }
      - say:
          en: Sunday evenings, half past eight.
          zh: 周日晚上八点半。
        expect:
          created:
            schedules:
              { content: { about: recycling|recyclables|bins|回收|垃圾 }, recurrence: weekly, days: [sunday], time: "20:30", total_count: null, status: pending }
        solution:
          - create_recurring:
              { content: { en: Put the recycling out, zh: 把可回收垃圾拿下楼 }, recurrence: weekly, days: [sunday], time: "20:30" }

  - id: clarify-05
    world:
      schedules:
        - { id: s8, content: { en: Driving lesson, zh: 练车 }, date: 2026-09-10, time: "14:00" }
        - { id: s9, content: { en: Pay the gas bill, zh: 交燃气费 }, date: 2026-09-10, time: "09:00" }
    rounds:
      - say:
          en: My instructor has moved tomorrow's driving lesson. Update the reminder, would you?
          zh: 教练把明天练车的时间改了，提醒也跟着改一下。
        expect: { asks: when }
        solution:
          - list_schedules
        reply: { en: "It is at 14:00 now. When is the new lesson?", zh: 现在定的是 14:00，要改到什么时候？ }
      - say:
          en: Same day, an hour and a half later than it was.
          zh: 还是明天，比原来晚一个半小时。
        expect:
          updated:
            schedules: { id: s8, content: { about: driving|lesson|练车 }, time: "15:30" }
        solution:
          - update_schedule: { task_id: s8, time: "15:30" }

  - id: clarify-06
    world:
      media:
        - { title: { en: "Volcanoes of Iceland", zh: 冰岛的火山 }, type: movie }
        - { title: { en: "Volcanoes of Java", zh: 爪哇的火山 }, type: movie }
        - { title: { en: Northbound, zh: 一路向北 }, type: movie }
    rounds:
      - say:
          en: Put on the volcano documentary from my library.
          zh: 放一下我片库里那部讲火山的纪录片。
        expect: { asks: which|or|pick|choose|select|mean|iceland|java|哪|还是|或|选|指|冰岛|爪哇 }
        solution:
          - list_media_library
        reply:
          en: There are two, one on Iceland and one on Java. Which would you like?
          zh: 有两部，一部讲冰岛，一部讲爪哇。想看哪一部？
      - say:
          en: The one that's set in Indonesia.
          zh: 在印尼拍的那部。
        expect:
          updated:
            player: { id: player, state: playing, title: { en: Volcanoes of Java, zh: 爪哇的火山 } }
        solution:
          - play_media: { title: { en: Volcanoes of Java, zh: 爪哇的火山 } }

  - id: clarify-07
    world:
      todos:
        - { id: t3, content: { en: Send the invoice to Halden Bakery, zh: 给麦香面包房寄发票 } }
        - { id: t4, content: { en: Send the invoice to Orchard Florist, zh: 给青禾花店寄发票 } }
        - { id: t5, content: { en: Order printer ink, zh: 订打印机墨盒 } }
    rounds:
      - say:
          en: I've sent one of the invoices. Tick it off my todo list.
          zh: 发票我寄出去一张了，把对应的待办勾掉。
        expect: { asks: which|or|pick|choose|select|mean|who|whom|whose|bakery|florist|哪|还是|或|选|指|谁|面包|花店 }
        solution:
          - list_todos
        reply:
          en: Was it the invoice to Halden Bakery or to Orchard Florist?
          zh: 是寄给麦香面包房的，还是青禾花店的？
      - say:
          en: The flower shop's.
          zh: 卖花的那家。
        expect:
          updated:
            todos: { id: t4, status: completed }
        solution:
          - complete_todo: { todo_id: t4 }
