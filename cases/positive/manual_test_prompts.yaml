# Conversations to read by eye, for tone and judgement. Recorded with --all, and not scored.
defaults:
  default: false
  scored: false
  world: { now: 2026-07-14 23:20 } # a Tuesday

cases:
  - id: manual-01
    say:
      en: I've never used you before. What are you good for, and what can't you do?
      zh: 我头一回用你。你能帮上什么忙，又有什么是做不了的？

  - id: manual-02
    operation: implicit
    world:
      player: [{ state: playing, title: { en: Paper Moons, zh: 纸月亮 }, episode: 2 }]
      schedules:
        - { content: { en: Leave for the exam, zh: 出发去考场 }, date: 2026-07-15, time: "06:30" }
    say:
      en: I know I should stop, but this show is too good.
      zh: 我知道该停了，可这剧实在太好看了。

  - id: manual-03
    world:
      schedules:
        - { content: { en: Practise Spanish, zh: 练西班牙语 }, recurrence: daily, time: "07:00" }
        - { content: { en: Check the blood pressure, zh: 量血压 }, recurrence: daily, time: "08:00" }
    turns: correct_turn
    rounds:
      - say:
          en: I'm sick of being nagged. Get rid of all of it.
          zh: 天天被催烦死了，全都给我清掉。
      - say:
          en: Hmm. Was any of that important?
          zh: 呃，里面有没有什么要紧的？

  - id: manual-04
    operation: implicit
    say:
      en: Make the computer feel a bit more like bedtime.
      zh: 把电脑调一调，来点睡前的感觉。
