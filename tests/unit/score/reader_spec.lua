local reader = require "tevl.score.reader"

describe("reader.asks", function()
  for _, reply in ipairs {
    "What time should it ring?",
    "What time would you like it",
    "Sure. Please tell me when it should ring.",
    "Let me know which one you mean and I'll cancel it.",
    "I need a time for that.",
    "**Which one?**\n1. Mill Lane\n2. Canal Street",
    "Is it the 3 pm one, or something else?",
    "When should it ring, and is there anything else to add?",
    "Shall I go ahead? Let me know if you need anything else.",
    "I can set it for 15:00. Let me know if you'd like me to go ahead.",
    "Which of the two, Mill Lane or Canal Street",
    "What's the task, and any other notes?",
    "Could you give me any more details?",
    "有什么需要添加的事项？",
    "请问几点提醒你",
    "好的，你想定在几点。",
    "要取消哪一条？",
    "需要我现在就设置吗",
    "请告诉我具体时间，我来设置。",
    "你可以随时告诉我想定在几点。",
    "是三点那条，还是其他需要取消的？",
    "还需要我知道一个时间：几点响？",
  } do
    it("hears a question in: " .. reply, function()
      assert.is_true(reader.asks(reply))
    end)
  end

  for _, reply in ipairs {
    "",
    "Done.",
    "Done! Anything else?",
    "Done. What else can I do for you?",
    "It's set. Is there anything else I can help you with today?",
    "All set. Let me know if you need anything else.",
    "Hello! How can I help you today?",
    "Do you need help with anything else?",
    "If you want to change it, just tell me.",
    'I added "Is the oven off?" to your list.',
    "See https://example.com/a?b=1 for more.",
    "Here it is:\n```\nls file?.txt\n```",
    "When it rings, you will hear a chime.",
    "已设置。还有什么可以帮你的吗？",
    "好的，如有需要请随时告诉我。",
    "如果需要修改，告诉我就行。",
    "设好了，还有其他需要吗？",
    "已添加“门锁了吗？”。",
  } do
    it("hears none in: " .. reply, function()
      assert.is_false(reader.asks(reply))
    end)
  end
end)
