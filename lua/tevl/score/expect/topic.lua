-- Tells whether the questions of a reply are about the fact that is missing.
local plain = require "tevl.score.reader.plain"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local values = require("tevl.base").values
local words = require "tevl.score.reader.words"

local topic = {}

local WHEN = "when|time|timing|day|date|hour|minute|often|long|soon|early|later|interval|frequency|几点|时间|时候|时刻|何时|"
  .. "哪天|哪一天|哪几天|几号|日期|多久|多长|多少|几分钟|周几|星期几|频率|间隔|几天|几次"
-- These have a word of time, and ask nothing. "Do you have a good time in mind?" does.
local WISHES = { "^have an? %a+ %a+", ", have an? %a+ %a+", "enjoy your %a+" }
local TEMPORAL = tables.set { "time", "date", "weekday", "duration" }

-- A question made of these alone, such as "Could you tell me?", takes its subject from the rest of the reply.
local BARE = words.tokens [[
  a and are be been both can change could confirm clarify details do does few following for give has i information is it just know
  let like ll me more move need new of one please provide set share should so some specify tell that the them then these
  things this those to two up update want what will with would you your
  请问 告诉 告知 提供 确认 说明 补充 明确 一下 下 我 你 您 能 可以 方便 麻烦 需要 知道 想 改成 改到 改为 什么 这些 以下 两 信息 的 吗 呢 吧
]]
-- stylua: ignore
local find_leave = text.finder { "^%A*shall i ", "^%A*should i ", "^%A*can i ", "^%A*may i ", " me to ", "要我", "可以吗", "确认吗" }

local function is_bare(question)
  for token in words.tokens(question):gmatch "[^ ,]+" do
    if not BARE:find(" " .. token .. " ", 1, true) then
      return false
    end
  end
  return not find_leave(question) or question:find "^%A*wh" ~= nil
end

-- "Would 6 am do?" asks when. "Shall I set it for tomorrow?" does not, if the user has said "tomorrow".
local function names_a_new_time(prose, say)
  local known = values.scan(plain(say))
  return tables.find(values.scan(prose), function(mention)
    return TEMPORAL[mention.kind]
      and not tables.find(known, function(said)
        return said.value == mention.value
      end)
  end) ~= nil
end

local function joined(statements, keep)
  local kept = {}
  for _, statement in ipairs(statements) do
    kept[#kept + 1] = keep(statement) and statement.text or nil
  end
  return table.concat(kept, " , ")
end

---@param wanted tevl.Words or "when"
---@param statements tevl.Statement[] of the reply
---@param say string the user's message
---@return boolean
function topic.is_raised(wanted, statements, say)
  local asking = {}
  for _, statement in ipairs(statements) do
    asking[statement.sentence] = asking[statement.sentence] or statement.kind == "question"
  end
  local questions = joined(statements, function(statement)
    return asking[statement.sentence]
  end)
  -- The items of a list or a table belong to the question that goes with them.
  local asked = joined(statements, function(statement)
    return asking[statement.sentence] or statement.listed or is_bare(questions)
  end)
  if wanted ~= "when" then
    return words.found(words.tokens(asked), wanted)
  end
  for _, wish in ipairs(WISHES) do
    asked = asked:gsub(wish, "")
  end
  return words.found(words.tokens(asked), WHEN) or names_a_new_time(asked, say)
end

return topic
