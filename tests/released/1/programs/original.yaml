mine:
  - input: 四点叫我去浇花
    current_time: 2026-04-10 14:30
    expected_action: create_schedule
    expected_time: "16:00"
