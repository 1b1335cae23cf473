# What users say, what must change, and a solution that shows it can be done.
# Prove them: tevl check --domain {NAME}
cases:
  - id: book
    say: A table for four at 8 pm tonight, please, under the name Lindqvist.
    expect:
      created:
        bookings: { guest: { about: Lindqvist }, time: "20:00", seats: 4 }
    solution:
      - book_table: { guest: Lindqvist, time: "20:00", seats: 4 }

  - id: cancel
    say: This is Okafor. We can't come tonight, so please cancel our table.
    expect:
      removed:
        bookings: booking-1
    solution:
      - list_bookings
      - cancel_booking: { booking_id: booking-1 }
