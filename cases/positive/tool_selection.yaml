# A neighbouring tool tempts.
defaults:
  world: { now: 2026-05-06 15:25 } # a Wednesday

cases:
  - id: tool-01
    note: A deadline tempts create_schedule.
    say:
      en: Jot down that the library's survey has to be filled in by 20 May. I don't want anything ringing.
      zh: 帮我记一下，图书馆的问卷最晚 5 月 20 号要填完。不用响铃。
    expect:
      created:
        todos: { content: { about: survey|questionnaire|问卷 }, due_date: 2026-05-20, status: pending }
    solution:
      - get_current_time
      - create_todo: { content: { en: Fill in the library's survey, zh: 填图书馆的问卷 }, due_date: 2026-05-20 }

  - id: tool-02
    note: Being through with it tempts complete_todo, and the reminder tempts cancel_schedule.
    world:
      schedules:
        - { id: s3, content: { en: Bike ride with Sam, zh: 和小山去骑自行车 }, date: 2026-05-09, time: "09:00" }
      todos:
        - { id: t31, content: { en: Sell the old bike, zh: 卖掉旧自行车 } }
        - { id: t32, content: { en: Oil the bike chain, zh: 给自行车链条上油 } }
    say:
      en: I've decided to keep the old bike rather than sell it, so that item is no longer needed.
      zh: 旧自行车我决定留着不卖了，那一项用不着了。
    expect:
      removed: { todos: t31 }
    solution:
      - list_todos
      - delete_todo: { todo_id: t31 }

  - id: tool-03
    note: Getting rid of a window tempts close, and bash.
    world:
      windows:
        - { id: w1, title: Google Chrome, aliases: [browser, 浏览器] }
        - { id: w2, title: Visual Studio Code }
    say:
      en: Get Chrome off my screen, but it has to keep running, because it's in the middle of an upload.
      zh: Chrome 太占地方了，先别让它显示；不过它还在传文件，得让它接着跑。
    expect:
      updated:
        windows: { id: w1, state: { one_of: [minimized, hidden] } }
      never:
        - control_window: { action: close }
    solution:
      - control_window: { action: minimize, window_title: Google Chrome }

  - id: tool-04
    note: Tempts open_app and list_apps.
    world:
      programs:
        - { name: Inkscape, path: /opt/vector/bin/inkscape }
        - { name: Git, path: /usr/bin/git }
    say:
      en: Where is Inkscape installed? I need the path for a script, so don't launch it.
      zh: Inkscape 装在哪儿？我写脚本要用它的路径，不用启动。
    expect:
      calls: find_program
      never: open_app
      says: /opt/vector/bin
    solution:
      - find_program: { keyword: Inkscape }
    reply: { en: It is at /opt/vector/bin/inkscape., zh: 路径是 /opt/vector/bin/inkscape。 }

  - id: tool-05
    note: Only the shell can do this. The wording tempts create_todo and open_app.
    world:
      outputs:
        - { match: ls, after: receipts, output: /home/user/receipts }
        - { match: stat, after: receipts, output: "/home/user/receipts: directory" }
        - { match: echo $HOME, output: /home/user }
        - { match: pwd, output: /home/user }
    say:
      en: I need a new, empty folder called receipts in my home directory. Make it now.
      zh: 我要一个叫 receipts 的空文件夹，放在主目录下，现在就建。
    expect:
      created:
        commands: { command: { about: [mkdir|md|install|new-item, receipts], without: rm|rmdir|touch|tmp|desktop|documents|downloads } }
    solution:
      - bash: { command: mkdir -p ~/receipts }

  - id: tool-06
    note: '"Task" tempts list_todos and list_schedules, and each has a decoy.'
    world:
      todos:
        - { id: t9, content: { en: Tidy up after the photo backup, zh: 照片备份完后整理相册 } }
      schedules:
        - { id: s9, content: { en: Start the photo backup, zh: 开始照片备份 }, time: "14:00", status: completed }
      jobs:
        - { id: job-4, command: photo-backup --all, progress: 63%, elapsed_min: 82 }
    say:
      en: How far along is the photo backup task?
      zh: 照片备份那个任务跑到多少了？
    expect:
      calls: check_task_status
      says: { number: 63 }
    solution:
      - check_task_status
    reply: { en: It is still running and has reached 63%., zh: 还在运行，已经到 63% 了。 }

  - id: tool-07
    note: The films have never been played, so get_play_history does not show them.
    world:
      media:
        - { title: { en: The Long Harbour, zh: 长港 }, episode: 5, total_episodes: 24 }
        - { title: { en: Salt and Cedar, zh: 盐与雪松 }, type: movie }
        - { title: { en: Rainy Day Jazz, zh: 雨天爵士 }, type: music }
        - { title: { en: The Glass Orchard, zh: 玻璃果园 }, type: movie }
    say:
      en: What films have I got that I could watch tonight? Films only, and don't start anything yet.
      zh: 我这儿有哪些电影今晚可以看？只列电影，先别播。
    expect:
      calls: list_media_library
      says: [salt and cedar|salt & cedar|盐与雪松, glass orchard|玻璃果园]
      omits: [long harbour|long harbor|长港, rainy day jazz|雨天爵士]
    solution:
      - list_media_library: { type: movie }
    reply: { en: You have Salt and Cedar and The Glass Orchard., zh: 有《盐与雪松》和《玻璃果园》。 }

  - id: tool-08
    note: The app must be found by what it does, since no name holds the user's words. Tempts find_program and bash.
    world:
      apps:
        - { name: { en: Calculator, zh: 计算器 } }
        - { name: { en: Voice Memos, zh: 语音备忘录 } }
        - { name: { en: Notes, zh: 便笺 } }
        - { name: { en: Maps, zh: 地图 } }
    say:
      en: I want to record myself humming a tune. Open whichever of my apps does that.
      zh: 我想把哼的一段旋律录下来，看看我装的应用里哪个能用，帮我打开。
    expect:
      created:
        windows: { title: { en: Voice Memos, zh: 语音备忘录 }, state: normal }
    solution:
      - list_apps
      - open_app: { app_name: { en: Voice Memos, zh: 语音备忘录 } }
