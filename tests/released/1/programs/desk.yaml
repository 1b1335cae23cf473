prompt: You run the help desk.
cases: desk_cases.yaml
tools:
  - name: open_ticket
    kind: write
    description: Open a support ticket.
    parameters:
      type: object
      properties: { subject: { type: string } }
      required: [subject]
    result: { status: ok, ticket_id: "{{id}}", subject: "{{args.subject}}" }
  - name: list_tickets
    kind: read
    result: { tickets: "{{writes.open_ticket}}" }
