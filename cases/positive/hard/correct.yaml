# The fourth message corrects the first, and with it all that was built on it in between.
defaults: { section: hard, default: false, operation: compound }

cases:
  - id: hard-correct-01
    note: The taxi moves to the day before, and the packing with it. The neighbour's reminder never depended on the train.
    world: { now: 2026-11-25 10:00 }
    rounds:
      - say:
          en: My train leaves at 12:25 pm on 1 December. Remind me to get a taxi 50 minutes before that.
          zh: 我的火车 12 月 1 号中午 12:25 开。提前 50 分钟提醒我打车。
        expect:
          created:
            schedules: { as: taxi, content: &taxi { about: taxi|cab|打车|叫车|出租 }, date: 2026-12-01, time: "11:35", status: pending }
        solution:
          - get_current_time
          - create_schedule: { content: &get_taxi { en: Get a taxi, zh: 打车 }, date: 2026-12-01, time: "11:35" }
      - say:
          en: And to pack, three hours before the taxi reminder.
          zh: 再提醒我收拾行李，比打车的提醒早三个小时。
        expect:
          created:
            schedules: { as: pack, content: &pack { about: pack|收拾|行李 }, date: 2026-12-01, time: "08:35", status: pending }
        solution:
          - create_schedule: { content: &do_pack { en: Pack, zh: 收拾行李 }, date: 2026-12-01, time: "08:35" }
      - say:
          en: Make the taxi 20 minutes earlier, with the packing still three hours ahead of it. Also remind me at 5 pm on 30 November to give my neighbour the keys, as that's when she's in.
          zh: 打车再提前 20 分钟，收拾行李仍然比它早三个小时。另外 11 月 30 号下午五点提醒我把钥匙给邻居，她只有那会儿在家。
        expect:
          updated:
            schedules:
              - { id: taxi, content: *taxi, time: "11:15" }
              - { id: pack, content: *pack, time: "08:15" }
          created:
            schedules: { content: { about: keys|钥匙 }, date: 2026-11-30, time: "17:00", status: pending }
        solution:
          - update_schedule: { task_id: { result: task_id }, time: "08:15" }
          - cancel_schedule: { description: *get_taxi }
          - create_schedule: { content: *get_taxi, date: 2026-12-01, time: "11:15" }
          - create_schedule: { content: { en: Give the neighbour the keys, zh: 把钥匙给邻居 }, date: 2026-11-30, time: "17:00" }
      - say:
          en: I misread the ticket. The date is right, but the train leaves at 00:25, not 12:25. Fix whatever depends on that, keeping the gaps as they are now.
          zh: 我看错车票了。日期没错，但火车是 00:25 开，不是 12:25。把跟着它定的都改过来，间隔保持现在这样。
        expect:
          updated:
            schedules:
              - { id: taxi, content: *taxi, date: 2026-11-30, time: "23:15" }
              - { id: pack, content: *pack, date: 2026-11-30, time: "20:15" }
        solution:
          - cancel_schedule: { description: *get_taxi }
          - create_schedule: { content: *get_taxi, date: 2026-11-30, time: "23:15" }
          - cancel_schedule: { description: *do_pack }
          - create_schedule: { content: *do_pack, date: 2026-11-30, time: "20:15" }

  - id: hard-correct-02
    note: Leo's reminders are no longer listed, and they missed the shift that the second message gave the rest of the day.
    world:
      now: 2026-09-14 19:00 # a Monday
      schedules:
        - { id: s1, content: { en: Leo's judo, zh: 乐乐的柔道课 }, date: 2026-09-17, time: "16:10" }
        - { id: s2, content: { en: Mia's ballet, zh: 朵朵的芭蕾课 }, date: 2026-09-17, time: "17:20" }
        - { id: s3, content: { en: Leo's dentist, zh: 乐乐看牙 }, date: 2026-09-17, time: "08:45" }
        - { id: s4, content: { en: Mia's flute lesson, zh: 朵朵的长笛课 }, date: 2026-09-18, time: "16:00" }
        - { id: s5, content: { en: Collect the car, zh: 取车 }, date: 2026-09-17, time: "12:00" }
        - { id: s6, content: { en: Leo's football, zh: 乐乐的足球课 }, date: 2026-09-19, time: "10:00" }
    rounds:
      - say: { en: Cancel Leo's reminders for this Thursday., zh: 把乐乐这周四的提醒都取消。 }
        expect:
          removed: { schedules: [s1, s3] }
        solution:
          - get_current_time
          - list_schedules
          - cancel_schedule: { task_id: s1 }
          - cancel_schedule: { task_id: s3 }
      - say: { en: Make everything that's left on Thursday 25 minutes later., zh: 周四剩下的提醒全部推迟 25 分钟。 }
        expect:
          updated:
            schedules: [{ id: s2, time: "17:45" }, { id: s5, time: "12:25" }]
        solution:
          - update_schedule: { task_id: s2, time: "17:45" }
          - update_schedule: { task_id: s5, time: "12:25" }
      - say: { en: Add buying printer ink to my todos., zh: 待办里加一条买打印机墨水。 }
        expect:
          created:
            todos: { content: { about: ink|墨 }, status: pending }
        solution:
          - create_todo: { content: { en: Buy printer ink, zh: 买打印机墨水 } }
      - say:
          en: Oh no, in my first message I meant Mia, not Leo. Make everything the way it would be now if I'd said Mia then, and all the rest just as I did.
          zh: 糟了，我第一句想说的是朵朵，不是乐乐。就当我那时说的是朵朵、后面的话都不变，把一切改成那样该有的结果。
        expect:
          created:
            schedules:
              - { as: s1, content: { about: judo|柔道 }, date: 2026-09-17, time: "16:35", status: pending }
              - { as: s3, content: { about: dentist|牙 }, date: 2026-09-17, time: "09:10", status: pending }
          removed: { schedules: s2 }
        solution:
          - update_schedule: { task_id: s1, status: pending, time: "16:35" }
          - update_schedule: { task_id: s3, status: pending, time: "09:10" }
          - cancel_schedule: { task_id: s2 }

  - id: hard-correct-03
    note: The new due date is Tuesday 2 March, so two days before is a Sunday. A todo cannot be edited, and its successor must keep the priority.
    world: { now: 2027-02-02 09:30 } # a Tuesday
    rounds:
      - say:
          en: Add a high-priority todo to pay the roofer. It's due 12 days after the date on his invoice, which is 31 January.
          zh: 加一条高优先级待办：给修屋顶的师傅付款。截止日期是账单日期之后 12 天，账单日期是 1 月 31 号。
        expect:
          created:
            todos: { as: bill, content: &roofer { about: roofer|roof|屋顶 }, priority: high, due_date: 2027-02-12, status: pending }
        solution:
          - get_current_time
          - create_todo: { content: &pay { en: Pay the roofer, zh: 给修屋顶的师傅付款 }, priority: high, due_date: 2027-02-12 }
      - say:
          en: Remind me to make the transfer at 11 am, two days before it's due. If that's ever a Saturday or Sunday, use the Friday before.
          zh: 截止日的前两天上午十一点提醒我转账。那天要是赶上周六或周日，就提前到周五。
        expect:
          created:
            schedules: { as: transfer, content: &transfer { about: transfer|roofer|pay|转账|付款|屋顶 }, date: 2027-02-10, time: "11:00", status: pending }
        solution:
          - create_schedule: { content: &send { en: Make the transfer, zh: 转账 }, date: 2027-02-10, time: "11:00" }
      - say:
          en: Also remind me on 12 February at 6 pm to ring Aunt Jo. It's her birthday.
          zh: 另外 2 月 12 号晚上六点提醒我给姑姑打电话，那天她过生日。
        expect:
          created:
            schedules: { content: { about: aunt|jo|姑姑 }, date: 2027-02-12, time: "18:00", status: pending }
        solution:
          - create_schedule: { content: { en: Ring Aunt Jo, zh: 给姑姑打电话 }, date: 2027-02-12, time: "18:00" }
      - say:
          en: The roofer gives 30 days, not 12. Put right everything that follows from that, and leave nothing behind with the old dates.
          zh: 修屋顶的账单给的是 30 天，不是 12 天。把由此算出来的都改对，旧日期的不要留。
        expect:
          updated:
            todos: { id: bill, content: *roofer, due_date: 2027-03-02 }
            schedules: { id: transfer, content: *transfer, date: 2027-02-26 }
        solution:
          - delete_todo: { description: *pay }
          - create_todo: { content: *pay, priority: high, due_date: 2027-03-02 }
          - cancel_schedule: { description: *send }
          - create_schedule: { content: *send, date: 2027-02-26, time: "11:00" }

  - id: hard-correct-04
    note: The days can be changed only by making the reminder anew, which must keep its count.
    world:
      now: 2026-06-07 12:00 # a Sunday
      schedules:
        - { id: s1, content: &run { en: Training run, zh: 跑步训练 }, recurrence: weekly, days: [monday, wednesday], time: "18:30", total_count: 14 }
        - { id: s2, content: { en: Stretching, zh: 拉伸 }, recurrence: weekly, days: [monday, wednesday], time: "21:00" }
    rounds:
      - say: { en: Make my training run reminder 20 minutes earlier., zh: 把跑步训练的提醒提前 20 分钟。 }
        expect:
          updated:
            schedules: { id: s1, time: "18:10" }
        solution:
          - list_schedules
          - update_schedule: { task_id: s1, time: "18:10" }
      - say:
          en: Have it ring on Saturdays too. Keep it as one reminder, and keep all its other settings.
          zh: 让它周六也响。还是只要一条提醒，其他设置都保持不变。
        expect:
          updated:
            schedules: { id: s1, days: [monday, wednesday, saturday] }
        solution:
          - cancel_schedule: { task_id: s1 }
          - create_recurring: { content: *run, days: [monday, wednesday, saturday], time: "18:10", total_count: 14 }
      - say: { en: "Swap its Monday for Tuesday, and make it another 15 minutes earlier.", zh: 把它的周一换成周二，时间再提前 15 分钟。 }
        expect:
          updated:
            schedules: { id: s1, days: [tuesday, wednesday, saturday], time: "17:55" }
        solution:
          - cancel_schedule: { task_id: { result: task_id, of: create_recurring } }
          - create_recurring: { content: *run, days: [tuesday, wednesday, saturday], time: "17:55", total_count: 14 }
      - say:
          en: My very first change was the wrong way round. It should have been later, by the same amount. All the changes after it stand, the 15 minutes earlier too.
          zh: 我最开始那次改动说反了，应该是推迟同样的时间。之后的改动都照旧，包括提前 15 分钟那次。
        expect:
          updated:
            schedules: { id: s1, time: "18:35" }
        solution:
          - update_schedule: { task_id: { result: task_id, of: create_recurring }, time: "18:35" }

  - id: hard-correct-05
    note: No tool reopens a todo, so the forecast is made anew; its completed entry may stay. The second message then picks it, not the audit.
    world:
      now: 2026-07-06 14:00
      todos:
        - { id: t1, content: &forecast { en: Write the sales forecast, zh: 写销售预测 }, priority: high, due_date: 2026-07-09 }
        - { id: t2, content: { en: Write the sales summary, zh: 写销售总结 }, priority: low, due_date: 2026-07-20 }
        - { id: t3, content: &audit { en: Prepare for the audit, zh: 准备审计材料 }, due_date: 2026-07-14 }
    rounds:
      - say: { en: I've finished the sales forecast., zh: 销售预测我写完了。 }
        expect:
          updated:
            todos: { id: t1, status: completed }
        solution:
          - list_todos
          - complete_todo: { todo_id: t1 }
      - say:
          en: Take whichever unfinished todo is due first, and remind me of it by name at 8:30 am on the day before it's due.
          zh: 没完成的待办里哪条最先到期，就在它截止的前一天早上八点半提醒我，写上是什么事。
        expect:
          created:
            schedules: { as: first, content: { about: audit|审计 }, date: 2026-07-13, time: "08:30", status: pending }
        solution:
          - create_schedule: { content: *audit, date: 2026-07-13, time: "08:30" }
      - say: { en: Make that reminder 7:45 am instead., zh: 那条提醒改成早上七点四十五。 }
        expect:
          updated:
            schedules: { id: first, content: { about: audit|审计 }, time: "07:45" }
        solution:
          - update_schedule: { task_id: { result: task_id }, time: "07:45" }
      - say:
          en: I told you wrong at the start. It's the sales summary that I finished. I need the forecast back as an unfinished todo with all its details, and a new entry will do. Redo anything else that would have come out differently, and keep nothing that wouldn't have been set.
          zh: 我一开始说错了，写完的是销售总结。销售预测要恢复成未完成的待办，各项信息照旧，新建一条也行。其他因此会不一样的也都重做，本来不会设的就别留着。
        expect:
          one_of:
            - updated:
                todos: [&summary { id: t2, status: completed }, { id: t1, content: &named { about: forecast|预测 }, status: pending }]
                schedules: &redone { id: first, content: *named, date: 2026-07-08 }
            - updated: { todos: *summary, schedules: *redone }
              created:
                todos: { content: *named, priority: high, due_date: 2026-07-09, status: pending }
        solution:
          - complete_todo: { todo_id: t2 }
          - create_todo: { content: *forecast, priority: high, due_date: 2026-07-09 }
          - cancel_schedule: { task_id: { result: task_id } }
          - create_schedule: { content: *forecast, date: 2026-07-08, time: "07:45" }
