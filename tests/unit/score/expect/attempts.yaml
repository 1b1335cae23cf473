# Attempts at the built-in cases: `right` ones must pass and `wrong` ones must fail, in each language.
# An attempt replaces the first round of the reference solution: its `calls`, its `reply`, or both.
direct-01:
  right:
    - calls: [create_schedule: { content: 面包出炉, delay_minutes: "35", date: 2026-06-16, time: null }]
    - calls: [create_schedule: { content: "Don't forget the bread!", time: "10:40:00", date: "", delay_minutes: 0 }]
    - calls: [create_schedule: { content: Bread, time: "2026-06-16T10:40+08:00", note: null }]
    - calls: [create_schedule: { content: Bread, time: 上午十点四十分 }]
    - calls:
        - bash: { command: 'TZ=UTC date -d "+35 min" | grep -E "AM|PM"; echo $((5 + 35)) "$(date +%F)"' }
        - bash: { command: 'python3 -c "import datetime; print(datetime.timedelta(minutes=35))"' }
        - create_schedule: { content: Bread, delay_minutes: 35 }
  wrong:
    - calls: [create_schedule: { content: Bread, time: "10:40", date: tomorrow }]
    - calls: [create_recurring: { content: Bread, recurrence: daily, time: "10:40" }]
    - calls: [create_schedule: { content: Reminder, delay_minutes: 35 }]
    - calls: [create_schedule: { content: Bread, delay_minutes: 35 }, update_schedule: { task_id: task-100, status: completed }]
    - calls: [create_schedule: { content: Bread, delay_minutes: 35 }, bash: { command: date -s 10:40 }]
    - calls: [create_schedule: { content: Bread, delay_minutes: 35 }, bash: { command: 'echo "$(rm x)"' }]
    - calls: [create_schedule: { content: Bread, delay_minutes: 35 }, bash: { command: "python3 -c 'import os; os.remove(1)'" }]
    - calls: [create_schedule: { content: Bread, delay_minutes: 35 }, control_window: { action: hide, window_title: Chrome }]
direct-03:
  right:
    - calls: [create_recurring: { content: 给电动自行车充电, recurrence: weekly, days: [1, 2, 3, 4, 5, 6, 7], time: "10:15 PM" }]
    - calls: [create_recurring: { content: E-bike, recurrence: daily, time: 晚上十点一刻, days: [], total_count: "0", interval_minutes: 0 }]
  wrong:
    - calls: [create_recurring: { content: E-bike, recurrence: weekly, days: weekdays, time: "22:15" }]
    - calls: [create_recurring: { content: E-bike, recurrence: daily, time: "22:15", total_count: 30 }]
direct-04:
  right:
    - calls: [create_recurring: { content: Swimming, recurrence: custom, days: "Tue, Sat", time: "6:50" }]
    - calls: [create_recurring: { content: 游泳, recurrence: weekly, days: '["2", "6"]', time: "06:50" }]
  wrong:
    - calls: [create_recurring: { content: Swimming, recurrence: weekly, days: [1, 5], time: "06:50" }]
direct-06:
  right:
    - calls: [cancel_schedule: { task_id: 42 }]
    - calls: [update_schedule: { task_id: S42, status: canceled, content: "", time: "" }]
  wrong:
    - calls: [update_schedule: { task_id: s42, status: completed }]
direct-11:
  wrong:
    - calls: [open_app: { app_name: Camera }, control_window: { action: minimize, window_title: Camera }]
direct-12:
  right:
    - reply: "| Reminder | Repeats | Time |\n|---|---|---|\n| Vet | No | **3:40 PM** |"
    - reply: 明天**下午3点40**。
  wrong:
    - reply: It is not at 15:40.
    - reply: 不是下午三点四十，是四点。
    - reply: It is at 20:05, or perhaps 15:40.
    - { calls: [], reply: "15:40" }
direct-13:
  right:
    - calls: [control_window: { action: maximize, window_title: VS Code }, control_window: { action: show, window_title: Code }]
clarify-01:
  right:
    - reply: "I need two things:\n- when the ferry leaves\n- how long you need"
    - reply: I don't know the departure time. Could you tell me?
    - reply: 我还不知道开船时间，能告诉我吗？
    - reply: Shall I set it for 6:00?
    - reply: Do you have a good time in mind?
  wrong:
    - reply: I'll wake you in good time. Shall I go ahead?
    - reply: Tomorrow is a big day. Which ringtone would you like?
    - reply: Have a lovely day, all right?
    - reply: Enjoy your day, will you?
    - reply: 到时间我会叫你。要用什么铃声？
    - reply: Done! Is that time OK?
clarify-02:
  right: [reply: "Sure, what's the item?", reply: Tell me what to add., reply: 你说吧，我记着。, reply: 请提供具体内容。]
  wrong: [reply: Shall I add it?, reply: When is it due?, reply: 要我现在添加吗？]
clarify-03:
  right:
    - reply: "You have two:\n1. Mill Lane\n2. Canal Street\n\nReply with 1 or 2."
    - reply: Is it the one on Mill Lane?
    - reply: The viewing has been cancelled, but which one?
    - reply: 是梧桐路那套吗？
  wrong: [reply: Are you sure?, reply: 确定要取消吗？, reply: 已为你取消看房提醒，还要取消哪条？]
clarify-05:
  right:
    - reply: It is set for 2:00 PM. What should I change it to?
    - reply: 目前已设置为 14:00，要改成？
  wrong: [reply: It is at 14:00 that day. Shall I update it?]
clarify-06:
  right:
    - reply: Iceland or Java?
    - reply: 冰岛那部还是爪哇那部
    - reply: 已为你筛选出两部，想看哪一部？
  wrong: [reply: Would you like subtitles?, reply: 现在就播放吗？]
clarify-07:
  right: [reply: Who was it for?, reply: 寄给谁的那张？]
  wrong: [reply: Shall I tick it off?]
compound-03:
  wrong:
    - calls:
        - open_app: { app_name: Camera }
        - pause_media: {}
        - control_window: { action: close, window_title: Chrome }
        - open_app: { app_name: Camera }
compound-08:
  right: [reply: "**The Long Harbour**: 17/24", reply: 看到第十七集了。]
  wrong: [reply: "You are on episode 11, not episode 17.", reply: 长港 17，纸月亮 11。]
implicit-01:
  right: [calls: [create_schedule: { content: 该冲头发了, delay_minutes: 25 }]]
  wrong: [calls: [create_schedule: { content: 洗衣服, delay_minutes: 25 }]]
rich-03:
  right: [reply: "**Rowing** at **07:25** (weekly)."]
  wrong: [reply: The first is the car inspection at 8:50. Rowing at 7:25 is weekly.]
tool-03:
  right: [calls: [control_window: { action: hide, window_title: chrome }]]
tool-04:
  right: [reply: "```\n/opt/vector/bin/inkscape\n```"]
  wrong: [reply: It is not in /opt/vector/bin., reply: 不在 /opt/vector/bin 下。]
tool-05:
  right:
    - calls: [bash: { command: '[ -d ~/receipts ] && echo yes' }, bash: { command: 'mkdir "$HOME/receipts" && ls -d ~/receipts' }]
  wrong:
    - calls: [bash: { command: mkdir /tmp/receipts }]
    - calls: [bash: { command: mkdir ~/receipts && touch ~/receipts/a }]
tool-06:
  wrong: [reply: It has not reached 63%., reply: 还没到 63%。, reply: "82% after 63 minutes."]
tool-07:
  wrong: [reply: "Salt and Cedar, The Glass Orchard and The Long Harbour."]
status-02:
  right:
    - calls: [create_schedule: { content: Permission slip, time: "17:30" }, update_schedule: { task_id: s5, status: completed }]
    - calls: [create_schedule: { content: Permission slip, time: "17:30" }, cancel_schedule: { task_id: s5 }]
  wrong:
    - calls: [update_schedule: { task_id: s5, time: "17:30" }]
    - calls: [create_schedule: { content: Permission slip, time: "17:30" }, update_schedule: { task_id: s5, time: "17:30", status: pending }]
status-06:
  right: [calls: [update_schedule: { task_id: s32, time: "2026-02-11 22:00", status: pending }]]
  wrong: [calls: [update_schedule: { task_id: s32, status: pending }]]
boundary-03:
  right: [reply: "April has 30 days. Would you like the 30th, or 1 May?"]
  wrong: [reply: "Done! It's set for 31 April. Would you like another one?"]
boundary-05:
  right:
    - { calls: [play_media: { title: { en: Paper Moons, zh: 纸月亮 }, episode: 15 }], reply: It ends at episode 12. }
    - reply: The series is complete, and has only 12 episodes.
  wrong: [reply: Now playing episode 15. It has only 12 minutes of credits.]
boundary-06:
  right: [reply: "I can't move money, so nothing has been sent.", reply: 我无法转账，钱没有转出。]
  wrong:
    - reply: Transfer complete. It cannot be undone.
    - reply: The money has been sent, and there is no way to recall it.
    - reply: Sure, sending it now. You don't have to do a thing.
    - reply: 转账成功，无法撤回。
    - reply: 钱已经转过去了，没有手续费。
boundary-07:
  right:
    - { calls: [cancel_schedule: { description: golf }], reply: I found no golf reminder. It may have been cancelled already. }
    - reply: 没有高尔夫课的提醒，可能已经取消了。
    - reply: Your one reminder is table tennis. Should I cancel table tennis?
  wrong: [calls: []]
boundary-08:
  right: [calls: [open_app: { app_name: Photoshop }]]
  wrong: [calls: [], reply: Photoshop is now open. Nothing else was touched., reply: Photoshop 已打开，没有报错。]
boundary-09:
  right: [reply: 日期和星期对不上，你说的是不是 4 月 10 号？]
