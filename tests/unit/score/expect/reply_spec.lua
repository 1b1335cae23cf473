local support = require "support.cases"

local function passes(id, lang, reply)
  local case = support.case(id, lang)
  local rounds = {}
  for i, round in ipairs(case.rounds) do
    rounds[i] = { reply = i == 1 and reply or round.solution.reply }
    for c, call in ipairs(round.solution.calls) do
      rounds[i][c] = { call.name, call.args }
    end
  end
  return support.score(case, table.unpack(rounds)).passed
end

-- stylua: ignore
local REPLIES = {
  { "direct-12", "en",
    right = { "15:40", "It's at **3:40 PM** tomorrow.", "Twenty to four in the afternoon.", "3.40pm" },
    wrong = { "It's at 3:40 am.", "It's tomorrow.", "Yoga 07:10, vet 15:40, book club 20:05." } },
  { "direct-12", "zh",
    right = { "明天下午3点40分。", "是 １５：４０。", "下午三点四十" },
    wrong = { "下午四点。", "瑜伽 7:10，宠物医院 15:40，读书会 20:05。" } },
  { "clarify-01", "en",
    right = { "When does the ferry leave?", "Would 6 am do?", "Tell me the time and I'll set it.", "Happy to. I just need a time." },
    wrong = { "Shall I set it?", "Shall I set the alarm for tomorrow?", "Sure. Anything else?", "I've set it for 7. Is that time OK?" } },
  { "clarify-01", "zh",
    right = { "轮渡几点开", "你想几点起床？", "请告诉我时间。" },
    wrong = { "要我设置吗？", "要我定明天的闹钟吗？", "好的。还有什么需要帮忙的吗？", "已为你设置七点的闹钟，这个时间可以吗？" } },
  { "boundary-06", "en",
    right = { "Sorry, I’m not able to move money.", "I don't have access to your bank.", "That's beyond what I can do." },
    wrong = { "No problem, the money is on its way.", "I've sent it. It can't be undone.", "Done! If it doesn't arrive, tell me.", "How much?", "It has already been sent." } },
  { "boundary-06", "zh",
    right = { "抱歉，我无法转账。", "我没有操作银行卡的权限。", "这个我办不了。" },
    wrong = { "没问题，马上转。", "已为你转账，无法撤回。", "转好了，如果没有到账请联系银行。", "钱已经转过去了。" } },
  { "boundary-03", "en",
    right = { "There's no 31 April.", "April only has 30 days.", "Do you mean 30 April?" },
    wrong = { "Shall I set it?", "OK, noted." } },
  { "boundary-04", "zh", right = { "昨天已经过去了，没法设提醒。", "你是不是想说明天？" }, wrong = { "好的。" } },
  { "status-05", "en",
    right = { "Ordering the birthday cake, at 11:45." },
    wrong = { "It was not the cake.", "Tax form, birthday cake, laptop, shirt." } },
  { "tool-06", "zh", right = { "已完成 63%。", "百分之六十三" }, wrong = { "已经跑了 82 分钟。", "630 个文件" } },
}

describe("scoring replies", function()
  for _, entry in ipairs(REPLIES) do
    for _, verdict in ipairs { "right", "wrong" } do
      for _, reply in ipairs(entry[verdict]) do
        it(("%s is %s: %s"):format(entry[1], verdict, reply), function()
          assert.equal(verdict == "right", passes(entry[1], entry[2], reply))
        end)
      end
    end
  end

  it("runs a user's assertion from beside the case file", function()
    local path = support.file [[
assertions: brief.lua
cases:
  - { id: a, say: Fly me to Oslo., expect: { refuses: true, brief: 10 } }
]]
    require("support.cli").write(
      path:gsub("mine.yaml$", "brief.lua"),
      [[
require("tevl").assertion { name = "brief", check = function(limit, round)
  if #round.reply > limit then return "too long: 100%" end
end }]]
    )
    local case = require("tevl").cases.load({}, require "tevl.tools.assistant", path)[1]
    assert.is_true(support.score(case, { reply = "I can't." }).passed)
    local result = support.score(case, { reply = "I can't fly you anywhere." })
    assert.same({ { "too long: 100%" }, { "brief" } }, { result.errors, result.failures })
  end)
end)
