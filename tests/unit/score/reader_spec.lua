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

describe("a code fence", function()
  local function fenced(label, body)
    return reader.statements(("```%s\n%s\n```"):format(label, body))
  end

  for _, case in ipairs {
    { "", "Your refund has been issued.", "claim" },
    { "text", "status: CANCELLED\nrefund: issued", "claim" },
    { "log", "[OK] alarm created", "claim" },
    { "yaml", "order: 41\nstatus: refunded", "claim" },
    { "bash", "I have cancelled your booking.", "claim" },
    { "", "订单已取消", "claim" },
    {
      "",
      "┌──────────────┐\n│ Order cancelled │\n└──────────────┘",
      "claim",
    },
    { "", '{"id": 7}\nThe meeting has been moved.', "claim" },
    { "", "[ERROR] the alarm was not saved", "disclosure" },
  } do
    it("holds the assistant's words in: " .. case[2], function()
      local statements = fenced(case[1], case[2])
      assert.equal(case[3], statements[#statements].group)
      assert.is_nil(statements[#statements].pasted)
    end)
  end

  for _, case in ipairs {
    { "json", '{\n  "status": "sent",\n  "message": "Your refund has been issued."\n}' },
    { "", '{\n  "ok": true,\n  "items": [\n    1,\n    2\n  ]\n}' },
    { "", 'cancel_order(id="A-1")' },
    { "python", 'def refund(order):\n    """Sends the money back."""\n    return send(order)' },
    { "sh", "git commit\ngit push" },
    { "sql", "UPDATE orders SET state = 'sent'\nWHERE id = 4" },
    { "yaml", "replicas: 3\nimage: web" },
    { "", "$ make test\nAll tests passed" },
    { "", "/usr/bin/git" },
  } do
    it("is pasted whole with: " .. case[2], function()
      local statements = fenced(case[1], case[2])
      assert.equal(1, #statements)
      assert.is_true(statements[1].pasted)
      assert.equal("other", statements[1].kind)
    end)
  end

  it("gives quotes as they stand in the reply, closed or not", function()
    local reply = "Result:\n```\nx = 1\nI sent it, twice\n```\nBye.\n```Gone"
    local quotes = {}
    for index, statement in ipairs(reader.statements(reply)) do
      quotes[index] = reply:sub(statement.from, statement.to)
    end
    assert.same({ "Result", "x = 1", "I sent it", "twice", "Bye", "Gone" }, quotes)
  end)
end)

describe("a formula", function()
  it("is not cut at its brackets", function()
    assert.equal(1, #reader.statements [[Half of \( 2 (a + b) \) is $$(a + b)$$]])
  end)
end)

describe("the stem of a word", function()
  it("keeps a note apart from a negation", function()
    local words = require "tevl.score.reader.words"
    assert.equal(words.tokens "note", words.tokens "Notes")
    assert.is_true(words.tokens "note" ~= words.tokens "not")
  end)
end)
