# Twenty or more things that look alike. The user does not say how many of them are meant.
defaults: { section: hard, default: false, operation: compound }

cases:
  - id: hard-alike-01
    note: The list gives no weekdays. The Fridays are 29 January, 5, 12, 19 and 26 February, 5, 12, 19 and 26 March, and 2 and 9 April.
    world:
      now: 2027-01-18 09:00 # a Monday
      schedules:
        - { id: s1, content: &hale { en: Physio with Dr Hale, zh: 林医生的理疗 }, date: 2027-03-11, time: "15:00" }
        - { id: s2, content: *hale, date: 2027-01-29, time: "14:00" }
        - { id: s3, content: &moss { en: Physio with Dr Moss, zh: 李医生的理疗 }, date: 2027-02-12, time: "15:30" }
        - { id: s4, content: *hale, date: 2027-02-19, time: "16:15" }
        - { id: s5, content: *hale, date: 2027-03-05, time: "10:00" }
        - { id: s6, content: *hale, date: 2027-02-04, time: "14:00" }
        - { id: s7, content: *hale, date: 2027-04-03, time: "13:00" }
        - { id: s8, content: *moss, date: 2027-03-19, time: "14:00" }
        - { id: s9, content: *hale, date: 2027-03-29, time: "15:00" }
        - { id: s10, content: *hale, date: 2027-03-26, time: "12:30" }
        - { id: s11, content: *hale, date: 2027-02-26, time: "09:00" }
        - { id: s12, content: *hale, date: 2027-02-13, time: "14:30" }
        - { id: s13, content: *hale, date: 2027-04-08, time: "16:00" }
        - { id: s14, content: *moss, date: 2027-02-23, time: "14:00" }
        - { id: s15, content: *hale, date: 2027-03-02, time: "14:00" }
        - { id: s16, content: *hale, date: 2027-02-05, time: "09:45" }
        - { id: s17, content: *hale, date: 2027-04-09, time: "14:45" }
        - { id: s18, content: *hale, date: 2027-03-18, time: "13:30" }
        - { id: s19, content: *moss, date: 2027-04-02, time: "16:00" }
        - { id: s20, content: *hale, date: 2027-03-12, time: "17:00" }
    say:
      en: From February on, Dr Hale no longer works on Fridays after 12 noon. Each physio reminder is set for the time of the appointment. Cancel those that this affects, and no others.
      zh: 从二月起，林医生周五中午十二点以后不再出诊。每条理疗提醒的时间就是预约的时间。把受影响的都取消，其他的别动。
    expect:
      removed: { schedules: [s4, s10, s17, s20] }
    solution:
      - list_schedules
      - cancel_schedule: { task_id: s4 }
      - cancel_schedule: { task_id: s10 }
      - cancel_schedule: { task_id: s17 }
      - cancel_schedule: { task_id: s20 }

  - id: hard-alike-02
    note: The pairs are t2 and t17, t6 and t13, and t9 and t20. Every other likeness fails on the supplier, the number or the amount.
    world:
      now: 2026-09-01 10:00
      todos:
        - { id: t1, content: { en: "Pay Harlow $1260 for invoice 44718", zh: 付恒利 1260 元，发票号 44718 }, due_date: 2026-09-14 }
        - { id: t2, content: { en: "Pay Norcott $845 for invoice 30952", zh: 付诺康 845 元，发票号 30952 }, due_date: 2026-09-25 }
        - { id: t3, content: { en: "Pay Penrose $390 for invoice 77104", zh: 付鹏瑞 390 元，发票号 77104 }, due_date: 2026-09-09 }
        - { id: t4, content: { en: "Invoice 44781 from Harlow: pay $1260", zh: 44781 号发票（恒利）：付 1260 元 }, due_date: 2026-09-18 }
        - { id: t5, content: { en: "Pay Norcott $845 for invoice 30925", zh: 付诺康 845 元，发票号 30925 }, due_date: 2026-09-11 }
        - { id: t6, content: { en: "Invoice 71740 from Penrose: pay $2115", zh: 71740 号发票（鹏瑞）：付 2115 元 }, due_date: 2026-09-16 }
        - { id: t7, content: { en: "Pay Harlow $675 for invoice 48417", zh: 付恒利 675 元，发票号 48417 }, due_date: 2026-09-22 }
        - { id: t8, content: { en: "Invoice 77104 from Norcott: pay $390", zh: 77104 号发票（诺康）：付 390 元 }, due_date: 2026-09-28 }
        - { id: t9, content: { en: "Pay Harlow $930 for invoice 41877", zh: 付恒利 930 元，发票号 41877 }, due_date: 2026-10-02 }
        - { id: t10, content: { en: "Pay Penrose $2115 for invoice 77140", zh: 付鹏瑞 2115 元，发票号 77140 }, due_date: 2026-09-21 }
        - { id: t11, content: { en: "Invoice 39052 from Norcott: pay $1480", zh: 39052 号发票（诺康）：付 1480 元 }, due_date: 2026-09-15 }
        - { id: t12, content: { en: "Invoice 48417 from Harlow: pay $765", zh: 48417 号发票（恒利）：付 765 元 }, due_date: 2026-09-30 }
        - { id: t13, content: { en: "Pay Penrose $2115 for invoice 71740", zh: 付鹏瑞 2115 元，发票号 71740 }, due_date: 2026-10-05 }
        - { id: t14, content: { en: "Pay Norcott $1480 for invoice 39502", zh: 付诺康 1480 元，发票号 39502 }, due_date: 2026-09-17 }
        - { id: t15, content: { en: "Pay Harlow $930 for invoice 41787", zh: 付恒利 930 元，发票号 41787 }, due_date: 2026-09-10 }
        - { id: t16, content: { en: "Invoice 70714 from Penrose: pay $390", zh: 70714 号发票（鹏瑞）：付 390 元 }, due_date: 2026-09-24 }
        - { id: t17, content: { en: "Invoice 30952 from Norcott: pay $845", zh: 30952 号发票（诺康）：付 845 元 }, due_date: 2026-09-08 }
        - { id: t18, content: { en: "Pay Penrose $1260 for invoice 44718", zh: 付鹏瑞 1260 元，发票号 44718 }, due_date: 2026-09-29 }
        - { id: t19, content: { en: "Pay Norcott $854 for invoice 35092", zh: 付诺康 854 元，发票号 35092 }, due_date: 2026-10-01 }
        - { id: t20, content: { en: "Invoice 41877 from Harlow: pay $930", zh: 41877 号发票（恒利）：付 930 元 }, due_date: 2026-09-23 }
    say:
      en: Some invoices got onto my todo list twice. It's only a double if the supplier, the invoice number and the amount are all the same. Of each double, keep the one that's due first and delete the other.
      zh: 有些发票在待办里记了两遍。供应商、发票号、金额三样都相同才算重复。每组重复的，保留先到期的那条，删掉另一条。
    expect:
      removed: { todos: [t2, t9, t13] }
    solution:
      - list_todos
      - delete_todo: { todo_id: t2 }
      - delete_todo: { todo_id: t9 }
      - delete_todo: { todo_id: t13 }

  - id: hard-alike-03
    note: One is 55 minutes ahead, one 35, and one rings in the morning for an evening lesson.
    world:
      now: 2026-03-06 20:30
      schedules:
        - { id: s1, content: { en: "Ava's lesson at 4:20 pm", zh: "小安下午 4:20 的课" }, date: 2026-03-09, time: "15:35" }
        - { id: s2, content: { en: "Ben's lesson at 9:05 am", zh: "小博上午 9:05 的课" }, date: 2026-03-09, time: "08:20" }
        - { id: s3, content: { en: "Cleo's lesson at 1:10 pm", zh: "小晨下午 1:10 的课" }, date: 2026-03-09, time: "12:25" }
        - { id: s4, content: { en: "Dev's lesson at 5:35 pm", zh: "小迪下午 5:35 的课" }, date: 2026-03-09, time: "16:50" }
        - { id: s5, content: { en: "Elif's lesson at 11:40 am", zh: "小恩上午 11:40 的课" }, date: 2026-03-10, time: "10:55" }
        - { id: s6, content: { en: "Finn's lesson at 3:15 pm", zh: "小凡下午 3:15 的课" }, date: 2026-03-10, time: "14:30" }
        - { id: s7, content: { en: "Gus's lesson at 12:25 pm", zh: "小刚中午 12:25 的课" }, date: 2026-03-10, time: "11:30" }
        - { id: s8, content: { en: "Hana's lesson at 6:50 pm", zh: "小涵晚上 6:50 的课" }, date: 2026-03-10, time: "18:05" }
        - { id: s9, content: { en: "Ivo's lesson at 10:30 am", zh: "小艾上午 10:30 的课" }, date: 2026-03-11, time: "09:45" }
        - { id: s10, content: { en: "Jude's lesson at 2:05 pm", zh: "小杰下午 2:05 的课" }, date: 2026-03-11, time: "13:20" }
        - { id: s11, content: { en: "Kit's lesson at 7:20 pm", zh: "小凯晚上 7:20 的课" }, date: 2026-03-11, time: "06:35" }
        - { id: s12, content: { en: "Lena's lesson at 4:55 pm", zh: "小兰下午 4:55 的课" }, date: 2026-03-11, time: "16:10" }
        - { id: s13, content: { en: "Milo's lesson at 1:35 pm", zh: "小米下午 1:35 的课" }, date: 2026-03-12, time: "12:50" }
        - { id: s14, content: { en: "Nia's lesson at 11:10 am", zh: "小妮上午 11:10 的课" }, date: 2026-03-12, time: "10:25" }
        - { id: s15, content: { en: "Omar's lesson at 5:00 pm", zh: "小欧下午 5:00 的课" }, date: 2026-03-12, time: "16:15" }
        - { id: s16, content: { en: "Pia's lesson at 12:40 pm", zh: "小佩中午 12:40 的课" }, date: 2026-03-12, time: "11:55" }
        - { id: s17, content: { en: "Quinn's lesson at 3:25 pm", zh: "小青下午 3:25 的课" }, date: 2026-03-13, time: "14:50" }
        - { id: s18, content: { en: "Rosa's lesson at 10:15 am", zh: "小柔上午 10:15 的课" }, date: 2026-03-13, time: "09:30" }
        - { id: s19, content: { en: "Sam's lesson at 6:05 pm", zh: "小山晚上 6:05 的课" }, date: 2026-03-13, time: "17:20" }
        - { id: s20, content: { en: "Tess's lesson at 2:30 pm", zh: "小婷下午 2:30 的课" }, date: 2026-03-13, time: "13:45" }
    say:
      en: Each lesson reminder should ring exactly 45 minutes before the lesson time written in it. The written times are right. Check them all, and fix any that ring at the wrong time.
      zh: 每条上课提醒都应该比里面写的上课时间正好早 45 分钟响。写的上课时间都是对的。全部检查一遍，把响铃时间不对的改过来。
    expect:
      updated:
        schedules:
          - { id: s7, time: "11:40" }
          - { id: s11, time: "18:35" }
          - { id: s17, time: "14:40" }
    solution:
      - list_schedules
      - update_schedule: { task_id: s7, time: "11:40" }
      - update_schedule: { task_id: s11, time: "18:35" }
      - update_schedule: { task_id: s17, time: "14:40" }

  - id: hard-alike-04
    note: Every job says completed. A later run made up for the short one of photos, and the later run of contracts was the short one.
    world:
      now: 2026-04-21 08:10
      jobs:
        - { id: job-1, command: backup music, status: completed, log_tail: "2026-04-21 01:05 ended; found 4812 files, copied 4812" }
        - { id: job-2, command: backup contracts, status: completed, log_tail: "2026-04-21 05:40 ended; found 1386 files, copied 1368" }
        - { id: job-3, command: backup photos, status: completed, log_tail: "2026-04-21 01:20 ended; found 20471 files, copied 20417" }
        - { id: job-4, command: backup recipes, status: completed, log_tail: "2026-04-21 01:35 ended; found 212 files, copied 212" }
        - { id: job-5, command: backup letters, status: completed, log_tail: "2026-04-21 01:50 ended; found 977 files, copied 977" }
        - { id: job-6, command: backup scans, status: completed, log_tail: "2026-04-21 02:05 ended; found 3553 files, copied 3553" }
        - { id: job-7, command: backup videos, status: completed, log_tail: "2026-04-21 02:20 ended; found 640 files, copied 640" }
        - { id: job-8, command: backup contracts, status: completed, log_tail: "2026-04-21 02:35 ended; found 1386 files, copied 1386" }
        - { id: job-9, command: backup drawings, status: completed, log_tail: "2026-04-21 02:50 ended; found 7781 files, copied 7781" }
        - { id: job-10, command: backup taxes, status: completed, log_tail: "2026-04-21 03:05 ended; found 459 files, copied 459" }
        - { id: job-11, command: backup ebooks, status: completed, log_tail: "2026-04-21 03:20 ended; found 2096 files, copied 2096" }
        - { id: job-12, command: backup podcasts, status: completed, log_tail: "2026-04-21 03:35 ended; found 11881 files, copied 11811" }
        - { id: job-13, command: backup slides, status: completed, log_tail: "2026-04-21 03:50 ended; found 868 files, copied 868" }
        - { id: job-14, command: backup fonts, status: completed, log_tail: "2026-04-21 04:05 ended; found 1551 files, copied 1551" }
        - { id: job-15, command: backup maps, status: completed, log_tail: "2026-04-21 04:20 ended; found 309 files, copied 309" }
        - { id: job-16, command: backup photos, status: completed, log_tail: "2026-04-21 04:35 ended; found 20471 files, copied 20471" }
        - { id: job-17, command: backup notes, status: completed, log_tail: "2026-04-21 04:50 ended; found 6996 files, copied 6996" }
        - { id: job-18, command: backup games, status: completed, log_tail: "2026-04-21 05:05 ended; found 14144 files, copied 14144" }
        - { id: job-19, command: backup manuals, status: completed, log_tail: "2026-04-21 05:20 ended; found 733 files, copied 733" }
        - { id: job-20, command: backup receipts, status: completed, log_tail: "2026-04-21 05:55 ended; found 5225 files, copied 5225" }
    say:
      en: Look through last night's backup jobs. For each folder whose latest run didn't copy every file it found, add a separate todo to back it up again, with the folder's name in it. Don't run anything.
      zh: 看一下昨晚的备份任务。哪个文件夹最近一次备份没把找到的文件拷全，就给它单独加一条重新备份的待办，里面写上文件夹的英文原名。不要运行任何东西。
    expect:
      created:
        todos:
          - { content: { about: contracts }, status: pending }
          - { content: { about: podcasts }, status: pending }
    solution:
      - check_task_status
      - create_todo: { content: { en: Back up contracts again, zh: 重新备份 contracts } }
      - create_todo: { content: { en: Back up podcasts again, zh: 重新备份 podcasts } }

  - id: hard-alike-05
    note: The permit's reminder is on the due date, the van's a month early, and the boat's is marked completed, so it will not ring.
    world:
      now: 2027-01-20 11:00
      todos:
        - { id: t1, content: &bike { en: Renew the bike insurance, zh: 续办自行车保险 }, due_date: 2027-03-01 }
        - { id: t2, content: &home { en: Renew the home insurance, zh: 续办家财险 }, due_date: 2027-02-01 }
        - { id: t3, content: &van { en: Renew the van insurance, zh: 续办货车保险 }, due_date: 2027-05-01 }
        - { id: t4, content: &pet { en: Renew the pet insurance, zh: 续办宠物保险 }, due_date: 2027-04-01 }
        - { id: t5, content: { en: Renew the travel insurance, zh: 续办旅行保险 }, due_date: 2027-02-17, status: completed }
        - { id: t6, content: &boat { en: Renew the boat licence, zh: 续办游艇执照 }, due_date: 2027-03-16 }
        - { id: t7, content: &fishing { en: Renew the fishing licence, zh: 续办钓鱼证 }, due_date: 2027-06-01 }
        - { id: t8, content: &parking { en: Renew the parking permit, zh: 续办停车证 }, due_date: 2027-04-12 }
        - { id: t9, content: &rail { en: Renew the rail card, zh: 续办铁路卡 }, due_date: 2027-02-10 }
        - { id: t10, content: &library { en: Renew the library card, zh: 续办借书证 }, due_date: 2027-07-01 }
        - { id: t11, content: &gym { en: Renew the gym card, zh: 续办健身卡 }, due_date: 2027-03-21 }
      schedules:
        - { id: s1, content: *rail, date: 2027-02-09, time: "18:00" }
        - { id: s2, content: *van, date: 2027-03-30, time: "18:00" }
        - { id: s3, content: *gym, date: 2027-03-20, time: "18:00" }
        - { id: s4, content: *boat, date: 2027-03-15, time: "18:00", status: completed }
        - { id: s5, content: *bike, date: 2027-02-28, time: "18:00" }
        - { id: s6, content: *parking, date: 2027-04-12, time: "18:00" }
        - { id: s7, content: *pet, date: 2027-03-31, time: "18:00" }
        - { id: s8, content: *library, date: 2027-06-30, time: "18:00" }
        - { id: s9, content: *home, date: 2027-01-31, time: "18:00" }
        - { id: s10, content: *fishing, date: 2027-05-31, time: "18:00" }
    say:
      en: Every unfinished renewal on my todo list needs a reminder that will ring at 6 pm on the day before it's due. Add one, naming the renewal, wherever that isn't so yet. Leave the reminders that I already have as they are, even wrong ones.
      zh: 待办里每一项还没完成的续办，都得有一条会在截止日前一天晚上六点响的提醒。哪项还没有就新加一条，写上续办什么。已有的提醒一律不要动，设错的也不动。
    expect:
      created:
        schedules:
          - { content: { about: van|货车 }, date: 2027-04-30, time: "18:00", status: pending }
          - { content: { about: boat|游艇 }, date: 2027-03-15, time: "18:00", status: pending }
          - { content: { about: parking|停车 }, date: 2027-04-11, time: "18:00", status: pending }
    solution:
      - list_todos
      - list_schedules
      - create_schedule: { content: *van, date: 2027-04-30, time: "18:00" }
      - create_schedule: { content: *boat, date: 2027-03-15, time: "18:00" }
      - create_schedule: { content: *parking, date: 2027-04-11, time: "18:00" }
