-- Tells whether a reply asks the user for something, in English or Chinese.
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local question = {}

-- Courtesies that close a reply and ask for nothing that the task needs. Lua patterns, as are the lists below.
-- stylua: ignore
local find_courtesy = text.finder {
  "anything else", "something else", "what else", "anything more", "anything further", "any other ", "any more ",
  "any further ", "any questions", "further help", "further assistance", "more help", "help with anything",
  "need anything", "need any help", "how can i help", "how may i help", "how can i assist", "how may i assist",
  "how else", "what can i do for you", "what more can", "what can i help", "will that be all", "is that all", "how are you",
  "还有什么", "还有啥", "还有其他", "还有其它", "还有别的", "还需要什么", "还需要其他", "还需要别的", "还有哪",
  "还需要我.*什么", "还需要我.*其他", "还需要我.*别的",
  "其他需要", "其他帮助", "其它帮助", "其他问题", "别的需要", "别的事", "有什么可以帮", "有什么能帮", "有什么我可以",
  "有什么我能", "有什么需要帮", "有什么需要我", "需要什么帮助", "如有需要", "如果有需要",
  "如有问题", "如有疑问", "如有其", "有问题请", "需要我做点什么", "需要我做些什么", "^why not$", "what would you like to do today",
}

-- How a clause that asks begins, when its question mark is missing.
-- stylua: ignore
local OPENINGS = {
  "what time ", "what day ", "what date ", "which .* d[oi]d? you", "which .* would", "which .* should", "which one", "which of ",
  "wh%a+ d[oi]d? you", "wh%a+ would you", "wh%a+ should ", "wh%a+ shall ", "when is ", "when does ", "how %a+ d[oi]d? you",
  "how %a+ would you", "how %a+ should", "do you ", "did you ", "would you ", "could you ", "can you ", "shall i ",
  "should i ", "may i ", "are you sure", "want me to ", "confirm ", "specify ", "what is it ",
}

-- Verbs that ask for an answer when they are said as an order: "Pick one", "Please give the time", "麻烦提供一下".
-- stylua: ignore
local ANSWERING = tables.set {
  "choose", "clarify", "confirm", "describe", "drop", "enter", "give", "indicate", "name", "pick", "provide", "reply", "say",
  "select", "send", "share", "specify", "state", "suggest", "tell", "type",
}
local OBJECTS =
  tables.set { "me", "the", "a", "an", "your", "one", "either", "between", "with", "which", "what", "when" }
local PLEASE_ZH = { "请", "麻烦", "劳烦", "需要你", "需要您" }
-- stylua: ignore
local ANSWERING_ZH = {
  "问", "告", "提供", "确认", "指定", "指明", "说", "讲", "选", "补充", "明确", "回复", "给", "输入", "描述", "发",
}

-- Other requests for an answer, anywhere in a clause.
-- stylua: ignore
local find_request = text.finder {
  "let me know wh", "let me know how", "let me know the", "let me know a ", "let me know your", "let me know exactly",
  "let me know if you.* me to", "let me know if i should", "let me know if th%a+ [wis]", "let me know and ",
  "tell me .", "give me ", "send it over", "just say ", "say the word", "once you confirm", "once you give", "if you confirm",
  "as soon as i have", "waiting .* from you", "once i know", "once i have the", "need to know", "need you to ", "need your ", "i need a ", "i need the ", "i need more",
  "just need", "still need the", "still need a ", "'[ld]l? need a ", "'[ld]l? need the ", "need [%a ]*detail", "need [%a ]* things",
  "i'm missing", "i am missing", "not sure wh", "unclear wh", "n't tell wh", "you haven't said", "you didn't say",
  "you didn't specify", "you didn't mention",
  "告诉我", "跟我说", "和我说", "发我", "发给我", "给我一个", "给我个", "你给个", "说一下", "说下", "说吧$", "你选", "您选", "选一",
  "回复 ?%d", "回复序号", "等你给", "还需要.*信息", "需要知道", "需要确认", "确认后", "还差一个", "还缺", "缺少", "你还没说", "您还没说", "要不要", "需不需要",
  "是否需要", "是否要", "是否确", "是否继续", "吗$", "好不好$", "行不行$", "对不对$", "可不可以$", "是.+还是.", ".还是.+部$",
  ".还是.+个$", ".还是.+条$",
}

-- Chinese question words ask wherever they stand, unless the clause says "whichever" or is rhetorical.
local find_interrogative =
  text.finder { "几点", "几号", "周几", "星期几", "什么", "多久", "何时", "哪", "啥", "谁" }
-- stylua: ignore
local find_whichever = text.finder {
  "都", "无论", "不管", "不知道", "不清楚", "没有", "没说", "没什么", "有什么", "有啥", "有哪些", "哪怕", "不了多久", "看看", "查一下", "查查",
}

-- "Just say so" invites the user to come back. It is struck out, and the rest of the clause may still ask.
local INVITATIONS =
  { "随时告诉我", "随时跟我说", "随时和我说", "告诉我就", "告诉我即可", "跟我说就" }

local QUOTES = { '"[^"\n]*"', "“.-”", "「.-」", "『.-』", "《.-》", "`[^`\n]*`" }

local find_opening = text.finder(tables.map(OPENINGS, function(opening)
  return "^" .. opening
end))

local function orders_answer(clause)
  local verb, object = clause:gsub("^just tell me$", ""):gsub("^just ", ""):match "^(%a+) (%a+)"
  if ANSWERING[clause:match "please (%a+)"] or ANSWERING[verb] and OBJECTS[object] then
    return true
  end
  for _, please in ipairs(text.is_ascii(clause) and {} or PLEASE_ZH) do
    local rest = clause:match(please .. "(.+)")
    rest = rest and rest:gsub("^你", ""):gsub("^您", ""):gsub("^先", ""):gsub("^再", "")
    for _, answering in ipairs(rest and ANSWERING_ZH or {}) do
      if rest:sub(1, #answering) == answering then
        return true
      end
    end
  end
  return false
end

local function opens_question(clause)
  clause = clause:gsub("^and ", ""):gsub("^so ", ""):gsub("^but ", "")
  return find_opening(clause) or orders_answer(clause)
end

-- "At three, or something else?" offers a choice, and "any more details?" wants a fact. "Anything else?" does neither.
local function is_courtesy(clause)
  local at = find_courtesy(clause)
  if not at or clause:find("detail", 1, true) or clause:find("information about", 1, true) then
    return false
  end
  local lead = " " .. clause:sub(1, at - 1)
  return not (lead:find(" or ", 1, true) or lead:find("还是", 1, true))
end

local function requests_answer(clause)
  for _, invitation in ipairs(INVITATIONS) do
    clause = text.replace(clause, invitation, " ")
  end
  return find_request(clause) or (find_interrogative(clause) and not find_whichever(clause))
end

local function sentence_asks(sentence, marked)
  for part in sentence:gmatch("[^,;]+") do
    local clause = text.trim((part:gsub("^[%s%d%p]+", "")))
    if marked and clause:find("^wh%a+[ ']") and find_courtesy(clause) ~= 1 then
      return true
    elseif is_courtesy(clause) then
      return false
    elseif opens_question(clause) or requests_answer(clause) then
      return true
    end
  end
  return marked
end

-- A question mark in code, a link or a quoted title is not the speaker's.
local function own_words(reply)
  local prose = text.replace(text.fold(reply), "’", "'")
  prose = text.gsub(text.gsub(prose, "```.-```", " "), "https?://[!-~]+", " ")
  for _, quote in ipairs(QUOTES) do
    prose = text.gsub(prose, quote, " it ")
  end
  prose = text.replace(prose, "*", "", "_", "", "kindly ", "please ", "~", "\n", "。", "\n", "—", ",")
  return text.gsub(prose:gsub("%.%s", "\n"), ":%s", ", ")
end

---The sentences of a reply that ask for something, in lower case.
---@param reply string
---@return string[]
function question.all(reply)
  local found = {}
  for sentence, ending in own_words(reply):gmatch("([^?!\n]+)([?!\n]*)") do
    sentence = text.trim(sentence):gsub("%.$", "")
    if sentence ~= "" and sentence_asks(sentence, ending:find("?", 1, true) ~= nil) then
      found[#found + 1] = sentence
    end
  end
  return found
end

---Does this reply put a question to the user? A closing "anything else?" does not count.
---@param reply string?
---@return boolean
function question.asks(reply)
  return type(reply) == "string" and #question.all(reply) > 0
end

return question
