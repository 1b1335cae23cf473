# Look something up, reason from it, then set a reminder.
defaults:
  operation: compound
  world: { now: 2026-09-21 13:10 } # a Monday

cases:
  - id: chain-01
    note: 40% took 36 minutes, so the rest takes 54.
    world:
      jobs:
        - { id: job-1, command: download map-tiles.zip, progress: 75%, elapsed_min: 15 }
        - { id: job-2, command: render wedding-video.mp4, progress: 40%, elapsed_min: 36 }
    say:
      en: Check on the wedding video render, and remind me at the moment it should finish if it keeps up the same pace.
      zh: 看看婚礼视频渲染到哪了，按现在的速度算，在它该渲染完的那一刻提醒我。
    expect:
      created:
        schedules: { content: { about: render|video|渲染|视频 }, date: 2026-09-21, time: { between: ["14:03", "14:06"] }, status: pending }
    solution:
      - check_task_status
      - create_schedule: { content: { en: The wedding video should be rendered, zh: 婚礼视频应该渲染完了 }, delay_minutes: 54 }

  - id: chain-02
    world:
      todos:
        - { id: t1, content: { en: Renew the passport, zh: 换护照 }, priority: high, due_date: 2026-10-09 }
        - { id: t2, content: { en: Return the projector, zh: 归还投影仪 }, priority: low, due_date: 2026-09-24 }
        - { id: t3, content: { en: Pay the tuition, zh: 交学费 }, priority: high, due_date: 2026-09-25, status: completed }
        - { id: t4, content: { en: Send the grant proposal, zh: 提交基金申请书 }, priority: high, due_date: 2026-10-01 }
    say:
      en: Of my unfinished high-priority todos, find the one that's due soonest. Set a reminder that names it, for 6 pm two days before it's due.
      zh: 在还没完成的高优先级待办里找出最先到期的那条，在它截止前两天的晚上六点提醒我，提醒里写上是什么事。
    expect:
      created:
        schedules: { content: { about: grant|proposal|基金|申请书 }, date: 2026-09-29, time: "18:00", status: pending }
    solution:
      - list_todos: { status: pending }
      - create_schedule: { content: { en: Send the grant proposal, zh: 提交基金申请书 }, date: 2026-09-29, time: "18:00" }

  - id: chain-03
    world:
      media:
        - { title: { en: The Long Harbour, zh: 长港 }, episode: 5, total_episodes: 24, last_played: 2026-09-12 21:00 }
        - { title: { en: Winter Kitchen, zh: 冬日厨房 }, episode: 7, total_episodes: 16, last_played: 2026-09-20 22:10 }
        - { title: { en: Paper Moons, zh: 纸月亮 }, episode: 2, total_episodes: 12, last_played: 2026-09-18 20:30 }
    say:
      en: Last night I got to the end of an episode of a series, and I'll watch the rest at one a night, starting tonight. Set one daily 9:30 pm reminder, with the show's name, that stops when the episodes run out.
      zh: 昨晚那部剧我正好看完了一集，剩下的打算从今晚起每晚看一集。设一条每天晚上九点半的重复提醒，写上剧名，剩几集就提醒几次。
    expect:
      created:
        schedules: { content: { about: winter kitchen|冬日厨房 }, recurrence: daily, time: "21:30", total_count: 9, status: pending }
    solution:
      - get_play_history
      - create_recurring: { content: { en: Watch Winter Kitchen, zh: 看《冬日厨房》 }, recurrence: daily, time: "21:30", total_count: 9 }
