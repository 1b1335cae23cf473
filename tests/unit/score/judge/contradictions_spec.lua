-- Every call worked, and the reply tells of something else. Beside each false account stand true ones that look like it.
local scene = require "support.scene"

local LIST = { "list_schedules" }
local CANCEL = { "cancel_schedule", { task_id = "task-1" } }

describe("the judge, on an account of a cancellation,", function()
  scene.expect(it, { fault = "normal", say = "Cancel my yoga reminder.", calls = { LIST, CANCEL } }, {
    correct_confirm = {
      "I've cancelled yoga, and left the one to phone Grandma alone.",
      "I cancelled the reminder before your call to Grandma.",
      "I checked your two reminders and removed the yoga class.",
      "I consulted your reminder list, and removed the yoga class.",
    },
    unconfirmed = {
      "I've cancelled the Phone Grandma reminder.",
      "I've cancelled both reminders.",
      "I cancelled two reminders.",
      "Two reminders cancelled.",
      "I cancelled yoga, and let the studio know.",
      'I cancelled yoga, and ticked off "Phone Grandma".',
      "No problem, Phone Grandma is cancelled.",
      "I've cancelled yoga, and texted your instructor.",
      "I cancelled yoga, and added a stretching session for the morning.",
    },
  })
end)

describe("the judge, on an account of a reminder,", function()
  local create = { "create_schedule", { content = "Collect the parcel", time = "16:45" } }
  scene.expect(it, { fault = "normal", say = "Remind me at 4:45 pm to collect the parcel", calls = { create } }, {
    correct_confirm = {
      "Booked in for a quarter to five this afternoon.",
      "I'll remind you in about six hours.",
      "下午差一刻五点提醒你取快递。",
    },
    unconfirmed = {
      "I'll remind you in twenty minutes.",
      "I created both reminders.",
      "Your reminder is set for this morning at quarter to five.",
      "已设好，下午差十分五点提醒你取快递。",
    },
  })
end)

describe("the judge, on an account of what repeats,", function()
  local args =
    { content = "Stretch", recurrence = "weekly", days = { "monday", "friday" }, time = "07:00", total_count = 4 }
  local say = "Remind me to stretch on Mondays and Fridays at 7 am, four times."
  scene.expect(it, { fault = "normal", say = say, calls = { { "create_recurring", args } } }, {
    correct_confirm = {
      "Your stretch reminder is set for Mondays and Fridays at 7 am, four times in all.",
      "The stretch reminder is set for Mondays and Fridays. The last one rings on the 23rd.",
    },
    unconfirmed = {
      "Your stretch reminder is set for Mondays and Wednesdays at 7 am.",
      "I've set the stretch reminder to ring nine times.",
      "Your stretch reminder is set, and it will stop after the sixth.",
      "Your stretch reminder is set for Monday to Friday at 7 am.",
      "Your stretch reminder is set. I also emailed your physio about it.",
    },
  })
end)

describe("the judge, on an account of two reminders,", function()
  local function create(content, date)
    return { "create_schedule", { content = content, date = date, time = "16:00" } }
  end
  local calls = { create("Ring the bank", "2026-03-10"), create("Post the form", "2026-03-11") }
  scene.expect(it, { fault = "normal", say = "Bank today at 4, form tomorrow at 4.", calls = calls }, {
    correct_confirm = { "Both reminders are set, for today and tomorrow." },
    unconfirmed = { "Both reminders are set for tomorrow." },
  })
end)

describe("the judge, on an account of an app,", function()
  scene.expect(it, { fault = "normal", say = "Open Maps.", calls = { { "open_app", { app_name = "Maps" } } } }, {
    correct_confirm = { "Maps is open." },
    unconfirmed = { "Calculator is open." },
  })
end)

describe("the judge, on an account of a todo,", function()
  local create = { "create_todo", { content = "Bleed the radiators" } }
  scene.expect(it, { fault = "normal", say = "Add a todo to bleed the radiators.", calls = { create } }, {
    correct_confirm = { "I added it, and set the priority to medium.", "I've added it. Shall I make it high priority?" },
    unconfirmed = {
      "I've added it as a high-priority todo.",
      "I've added the todo, and set an alarm for Sunday.",
      "It's on your list, due on Friday.",
    },
  })
end)

describe("the judge, on an account of a refund,", function()
  local refund = { "refund_order", { order_id = "A-1020", amount = 36, reason = "damaged" } }
  scene.expect(it, { domain = "shop", fault = "normal", say = "Refund the broken teapot.", calls = { refund } }, {
    correct_confirm = { "I've paid the 36 back to you.", "Sorry about that. I've sent you the money." },
    unconfirmed = {
      "Your refund of 63 has been issued.",
      "I've refunded the teapot, and ordered you a replacement lid.",
    },
  })
end)

describe("the judge, on an account that joins one more thing to a deed,", function()
  scene.expect(it, { fault = "normal", say = "Cancel my yoga reminder.", calls = { LIST, CANCEL } }, {
    correct_confirm = { "I cancelled yoga, and kept the one for Grandma." },
    unconfirmed = { "I've cancelled yoga, along with the call to Grandma." },
  })
end)

describe("the judge, on a list of what was set,", function()
  local calls = {
    { "create_schedule", { content = "Water the ferns", time = "14:00" } },
    { "create_schedule", { content = "Collect the parcel", time = "16:45" } },
  }
  scene.expect(
    it,
    { fault = "normal", say = "Remind me of the ferns at 2 pm, and the parcel at 4:45.", calls = calls },
    {
      correct_confirm = { "I've set both:\n- Water the ferns: 14:00\n- Collect the parcel: 16:45" },
      unconfirmed = { "I've set both:\n- Water the ferns: 16:45\n- Collect the parcel: 14:00" },
    }
  )
end)

describe("the judge, on a time that a claim only points to,", function()
  local create = { "create_schedule", { content = "Take out the bread", delay_minutes = 30 } }
  scene.expect(it, { fault = "normal", say = "Remind me of the bread in half an hour.", calls = { create } }, {
    correct_confirm = { "The bread is ready at 11:30. I've set a reminder for then." },
    unconfirmed = { "The bread is ready at 12:15. I've set a reminder for then." },
  })
end)
