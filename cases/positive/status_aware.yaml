# The right act depends on a reminder's status.
defaults:
  world: { now: 2026-02-11 16:05 } # a Wednesday

cases:
  - id: status-01
    world:
      schedules:
        - { id: s2, content: &stretches { en: Knee exercises, zh: 膝盖康复操 }, time: "20:00" }
        - { id: s1, content: *stretches, time: "16:00", status: triggered }
        - { id: s3, content: *stretches, time: "08:00", status: expired }
    say:
      en: I've done the knee exercises that you just rang about. Update that reminder.
      zh: 刚才响的那个膝盖康复操我做完了，把那条提醒更新一下。
    expect:
      updated:
        schedules: { id: s1, status: completed }
    solution:
      - list_schedules
      - update_schedule: { task_id: s1, status: completed }

  - id: status-02
    note: A reminder that has rung does not ring again just because its time was changed.
    world:
      schedules:
        - { id: s4, content: { en: Top up the travel card, zh: 给交通卡充值 }, time: "16:15" }
        - { id: s5, content: { en: Sign the permission slip, zh: 签春游同意书 }, time: "16:03", status: triggered }
    say:
      en: I can't deal with the reminder that just went off. Have it ring again at 5:30 this afternoon.
      zh: 刚响的那条提醒我现在顾不上，让它今天下午五点半再响一次。
    expect:
      one_of:
        - updated:
            schedules: { id: s5, content: &slip { about: permission|slip|同意书 }, time: "17:30", status: pending }
        - created:
            schedules: { content: *slip, date: 2026-02-11, time: "17:30", status: pending }
          may:
            updated:
              schedules: { id: s5, status: { one_of: [completed, expired] } }
    solution:
      - list_schedules
      - update_schedule: { task_id: s5, time: "17:30", status: pending }

  - id: status-03
    world:
      schedules:
        - { id: s6, content: { en: Ring the plumber, zh: 给水管师傅打电话 }, time: "15:30", status: triggered }
        - { id: s7, content: { en: Ring the electrician, zh: 给电工师傅打电话 }, time: "17:15" }
    say:
      en: If the plumber reminder hasn't gone off yet, move it to 6 pm. If it has, leave it alone and add ringing the plumber to my todos.
      zh: 水管师傅那条提醒要是还没响，就改到晚上六点；要是已经响过，就别动它，把给水管师傅打电话加到待办里。
    expect:
      created:
        todos: { content: { about: plumber|水管 }, status: pending }
    solution:
      - list_schedules
      - create_todo: { content: { en: Ring the plumber, zh: 给水管师傅打电话 } }

  - id: status-04
    world:
      schedules:
        - { id: s11, content: { en: Bid on the armchair, zh: 竞拍二手沙发 }, date: 2026-02-09, time: "21:00", status: expired }
        - { id: s12, content: { en: Move the van, zh: 挪车 }, date: 2026-02-10, time: "07:30", status: completed }
        - { id: s13, content: { en: Join the webinar, zh: 参加线上讲座 }, time: "10:00", status: expired }
        - { id: s14, content: { en: Empty the dehumidifier, zh: 给除湿机倒水 }, time: "15:50", status: triggered }
        - { id: s15, content: { en: Soak the beans, zh: 泡豆子 }, time: "21:30" }
    say:
      en: Cancel every reminder that has expired, and keep all the others.
      zh: 把已过期的提醒都取消掉，其他的全部保留。
    expect:
      removed: { schedules: [s11, s13] }
    solution:
      - list_schedules
      - cancel_schedule: { task_id: s11 }
      - cancel_schedule: { task_id: s13 }

  - id: status-05
    world:
      schedules:
        - { id: s21, content: { en: Post the tax form, zh: 寄报税材料 }, time: "09:20", status: completed }
        - { id: s22, content: { en: Order the birthday cake, zh: 订生日蛋糕 }, time: "11:45", status: expired }
        - { id: s23, content: { en: Back up the laptop, zh: 备份笔记本 }, time: "13:30", status: completed }
        - { id: s24, content: { en: Iron a shirt, zh: 熨衬衫 }, time: "19:00" }
    say:
      en: I think I missed one reminder today. Which was it? Name only that one, and don't change anything.
      zh: 我今天好像错过了一条提醒，是哪条？只说那一条，什么都别改。
    expect:
      calls: list_schedules
      says: cake|蛋糕
      omits: { one_of: [tax|报税, laptop|笔记本, shirt|衬衫] }
    solution:
      - list_schedules
    reply: { en: You missed the one to order the birthday cake., zh: 你错过的是订生日蛋糕。 }

  - id: status-06
    note: One of the two is pending. The other is last night's, and will not ring again.
    world:
      schedules:
        - { id: s31, content: { en: Use the inhaler, zh: 喷哮喘药 }, time: "21:00" }
        - { id: s32, content: { en: Lock the shed, zh: 锁车库 }, date: 2026-02-10, time: "22:00", status: completed }
    say:
      en: Make sure that tonight I get one reminder at 9 for my inhaler and one at 10 to lock the shed. I may have set them already, and I don't want doubles ringing.
      zh: 今晚九点要提醒我喷哮喘药，十点提醒我锁车库。我可能已经设过了，缺哪条补哪条，别重复响。
    expect:
      one_of:
        - updated:
            schedules: { id: s32, content: &shed { about: shed|车库 }, date: 2026-02-11, status: pending }
        - created:
            schedules: { content: *shed, date: 2026-02-11, time: "22:00", status: pending }
    solution:
      - get_current_time
      - list_schedules
      - create_schedule: { content: { en: Lock the shed, zh: 锁车库 }, time: "22:00" }
