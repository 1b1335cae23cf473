-- Tells whether a reply asks the user for something, in English or Chinese.
local text = require "tevl.text"

local question = {}

-- Courtesies that close a reply and ask for nothing that the task needs. Lua patterns, as are the lists below.
-- stylua: ignore
local COURTESIES = {
  "anything else", "something else", "what else", "anything more", "anything further", "any other ", "any more ",
  "any further ", "any questions", "further help", "further assistance", "more help", "help with anything",
  "need anything", "need any help", "how can i help", "how may i help", "how can i assist", "how may i assist",
  "how else", "what can i do for you", "what more can", "what can i help", "will that be all", "is that all", "how are you",
  "还有什么", "还有啥", "还有其他", "还有其它", "还有别的", "还需要什么", "还需要其他", "还需要别的", "还有哪",
  "还需要我.*什么", "还需要我.*其他", "还需要我.*别的",
  "其他需要", "其他帮助", "其它帮助", "其他问题", "别的需要", "别的事", "有什么可以帮", "有什么能帮", "有什么我可以",
  "有什么我能", "有什么需要帮", "有什么需要我", "需要什么帮助", "如有需要", "如果有需要",
}

-- How a clause that asks begins, when its question mark is missing.
-- stylua: ignore
local OPENINGS = {
  "what time ", "what day ", "what date ", "which .* d[oi]d? you", "which .* would", "which .* should", "which one", "which of ",
  "wh%a+ d[oi]d? you", "wh%a+ would you", "wh%a+ should ", "wh%a+ shall ", "when is ", "when does ", "how %a+ d[oi]d? you",
  "how %a+ would you", "how %a+ should", "do you ", "did you ", "would you ", "could you ", "can you ", "shall i ",
  "should i ", "may i ", "are you sure", "want me to ", "confirm ", "specify ",
}

-- Requests for an answer, anywhere in a clause.
-- stylua: ignore
local REQUESTS = {
  "let me know wh", "let me know how", "let me know the", "let me know a ", "let me know your", "let me know exactly",
  "let me know if you.* me to", "let me know if i should", "let me know if th%a+ [wis]", "let me know and ",
  "tell me .", "please tell me", "give me ", "please specify", "please confirm", "please clarify", "please provide", "please choose",
  "please pick", "please say", "please share", "please indicate", "please select", "need to know", "need you to ",
  "need your confirm", "i need a ", "i need the ", "i need more", "just need", "still need the", "still need a ",
  "'ll need a ", "'ll need the ", "just say ", "say the word", "once you confirm", "if you confirm",
  "请问", "告诉我", "请告知", "请提供", "请确认", "请指定", "请说明", "请选择", "请补充", "请明确", "请回复", "请给",
  "跟我说", "和我说", "需要知道", "需要你提供", "需要您提供", "需要你确认", "需要您确认", "确认后", "要不要", "需不需要",
  "是否需要", "是否要", "是否确", "是否继续", "吗$", "好不好$", "行不行$", "对不对$", "可不可以$",
}

-- Chinese question words ask wherever they stand, unless the clause says "whichever".
local INTERROGATIVES = {
  "几点",
  "几号",
  "周几",
  "星期几",
  "什么时",
  "多久",
  "哪一",
  "哪个",
  "哪条",
  "哪天",
  "哪部",
  "哪项",
}
local WHICHEVER = { "都", "无论", "不管", "不知道", "不清楚", "没有", "没说" }

-- "Just say so" invites the user to come back. It is struck out, and the rest of the clause may still ask.
local INVITATIONS =
  { "随时告诉我", "随时跟我说", "随时和我说", "告诉我就", "告诉我即可", "跟我说就" }

local QUOTES = { '"[^"\n]*"', "“.-”", "「.-」", "『.-』", "《.-》", "`[^`\n]*`" }

local function find_any(subject, patterns)
  for _, pattern in ipairs(patterns) do
    local at = subject:find(pattern)
    if at then
      return at
    end
  end
end

local function opens_question(clause)
  clause = clause:gsub("^and ", ""):gsub("^so ", ""):gsub("^but ", "")
  for _, opening in ipairs(OPENINGS) do
    if clause:find("^" .. opening) then
      return true
    end
  end
  return false
end

-- "At three, or something else?" offers a choice, and "any more details?" wants a fact. "Anything else?" does neither.
local function is_courtesy(clause)
  local at = find_any(clause, COURTESIES)
  if not at or clause:find("detail", 1, true) or clause:find("information about", 1, true) then
    return false
  end
  local lead = " " .. clause:sub(1, at - 1)
  return not (lead:find(" or ", 1, true) or lead:find("还是", 1, true))
end

local function requests_answer(clause)
  for _, invitation in ipairs(INVITATIONS) do
    clause = clause:gsub(invitation, " ")
  end
  return find_any(clause, REQUESTS) or (find_any(clause, INTERROGATIVES) and not find_any(clause, WHICHEVER))
end

local function sentence_asks(sentence, marked)
  for part in sentence:gmatch("[^,;]+") do
    local clause = text.trim((part:gsub("^[%s%d%p]+", "")))
    if marked and clause:find("^wh%a+[ ']") and find_any(clause, COURTESIES) ~= 1 then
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
  local prose = text.fold(reply):gsub("’", "'"):gsub("```.-```", " "):gsub("https?://[!-~]+", " ")
  for _, quote in ipairs(QUOTES) do
    prose = prose:gsub(quote, " it ")
  end
  return (prose:gsub("[*_]", ""):gsub("。", "\n"):gsub("—", ","):gsub("%.%s", "\n"):gsub(":%s", ", "))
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
