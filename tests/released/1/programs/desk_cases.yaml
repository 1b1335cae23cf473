assertions: [brief.lua]
cases:
  - id: printer
    say: Open a ticket about the jammed printer.
    expect:
      created: { open_ticket: { subject: { about: printer } } }
      brief: 200
    solution:
      - open_ticket: { subject: Jammed printer }
