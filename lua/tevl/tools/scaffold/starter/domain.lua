-- A domain to start from: table bookings. Replace its tools, world and prompt with yours.
-- Run it: tevl sweep --domain {NAME}
local tevl = require "tevl"

return tevl.domain {
  prompt = "You take table bookings for a restaurant. Ask when a fact is missing.",
  cases = "cases.yaml",
  -- Each list is a collection of things with an id. Cases say how these must change.
  world = {
    bookings = { { id = "booking-1", guest = "Okafor", time = "19:00", seats = 2 } },
  },
  tools = {
    {
      name = "list_bookings",
      kind = "read",
      description = "List tonight's bookings.",
      run = function(_, world)
        return { bookings = world.bookings }
      end,
    },
    {
      name = "book_table",
      kind = "write", -- faults touch writes
      description = "Book a table for tonight.",
      parameters = {
        { name = "guest", required = true, description = "The guest's name." },
        { name = "time", type = "time", required = true, description = "24-hour HH:MM." },
        { name = "seats", type = "integer", minimum = 1, required = true },
      },
      run = function(args, world)
        return tevl.world.add(world, "bookings", args) -- a write echoes what it stored
      end,
    },
    {
      name = "cancel_booking",
      kind = "write",
      description = "Cancel a booking.",
      parameters = { { name = "booking_id", required = true } },
      run = function(args, world)
        local booking, index = tevl.world.find(world.bookings, args.booking_id)
        if not booking then
          return nil, "there is no booking " .. args.booking_id
        end
        table.remove(world.bookings, index)
        return { cancelled = booking }
      end,
    },
  },
}
