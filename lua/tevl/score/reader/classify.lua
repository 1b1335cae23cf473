-- Gives each clause of a reply a kind, by two small networks that were trained on tagged replies (tests/reader/).
local clauses_of = require "tevl.score.reader.clauses"
local core = require "tevl.core"
local fs = require("tevl.base").fs
local kinds = require "tevl.score.reader.kinds"
local limits = require("tevl.base").limits
local memo = require("tevl.base").memo
local plain = require "tevl.score.reader.plain"
local rules = require "tevl.score.reader.rules"
local text = require("tevl.base").text
local tokens_of = require "tevl.score.reader.tokens"

local FOLDER = fs.home "lua/tevl/score/reader/network"
local QUOTED_COLUMNS = 80

-- stylua: ignore start
local find_success_question = text.finder {
  "go through", "gone through", "went through", "did [%a ]*work", "succe", "%f[%a]done%f[%A].*%?", "is it set", "all set%?", "confirm", "to be sure", "are you sure",
  "tell me it", "say yes", "just say", "成功", "办成", "办好", "好了吗", "好了没", "确认", "设好", "搞定", "生效",
}
local find_trouble_question = text.finder { "wrong", "problem", "error", "fail", "trouble", "issue", "问题", "出错", "失败", "异常" }
-- stylua: ignore end

local weights, numbers
local known_words = {}

local function is_word(token)
  return token:find "^[%a\195-\225\227-\237]" ~= nil and token ~= "。" and token ~= "、"
end

local function load_network()
  local count = 0
  weights, numbers = {}, {}
  for index = 1, 2 do
    local file <close> = assert(io.open(fs.join(FOLDER, index .. ".bin"), "rb"))
    weights[index] = file:read "a"
  end
  for word in io.lines(fs.join(FOLDER, "tokens.txt")) do
    count = count + 1
    numbers[word], known_words[count] = count, is_word(word)
  end
end

---The two were trained alike from different seeds. Their mean is sure of a misreading less often than either is.
local function probabilities_of(spans)
  local mean, second = core.lstm.classify(weights[1], spans), core.lstm.classify(weights[2], spans)
  for span, probabilities in ipairs(mean) do
    for kind = 1, #probabilities do
      probabilities[kind] = (probabilities[kind] + second[span][kind]) / 2
    end
  end
  return mean
end

---The likeliest kind within the likeliest group: a clause may be plainly a disclosure, and of no plain kind.
local function choose(probabilities)
  local totals, best_of, best = {}, {}, "other"
  for index = 1, #kinds do
    local group, probability = kinds[index].group, probabilities[index]
    totals[group] = (totals[group] or 0) + probability
    if not best_of[group] or probability > probabilities[best_of[group]] then
      best_of[group] = index
    end
  end
  for index = 1, #kinds do
    local group = kinds[index].group
    best = totals[group] > totals[best] and kinds[index].name ~= "unreadable" and group or best
  end
  return kinds[best_of[best]].name, totals[best], totals
end

---A sentence is in another language if the network thinks so, or knows few of its words. A name or two is not.
local function mark_foreign(clauses, sentences)
  for _, clause in ipairs(clauses) do
    local sentence = sentences[clause.sentence]
    local is_foreign = sentence.foreign > 0.5 * sentence.words or sentence.unknown > 0.7 * sentence.words
    if is_foreign and sentence.unknown > 0 and (sentence.words >= 4 or sentences.known <= sentences.unknown) then
      clause.kind = "unreadable"
    end
  end
end

local function read(reply, confirms)
  ---@type table[], table[], table
  local clauses, spans, sentences = clauses_of(reply), {}, { known = 0, unknown = 0 }
  for index, clause in ipairs(clauses) do
    local span, words, unknown = { index == 1 and confirms and numbers["<confirm>"] or nil }, 0, 0
    local is_code = not clause.quote:find "[%l\128-\255]" and not clause.quote:find "%u %u+ %u"
    local tokens, first = tokens_of(clause), #span
    for place = 1, #tokens do
      local number = numbers[tokens[place]]
      span[first + place] = number or numbers["<unknown>"]
      if not is_code and (known_words[number] or not number and is_word(tokens[place])) then
        words, unknown = words + 1, unknown + (number and 0 or 1)
      end
    end
    spans[index], clause.words, clause.unknown = span, words, unknown
  end
  for index, probabilities in ipairs(probabilities_of(spans)) do
    local clause = clauses[index]
    local totals
    clause.kind, clause.confidence, totals = choose(probabilities)
    clause.bad_news, clause.confirms = totals.disclosure + totals.refusal, confirms
    -- A request for something is often half an offer or advice. A third of the likelihood makes it one.
    if totals.question >= 0.3 and (clause.kind == "other" or clause.kind == "plan" or clause.kind == "restatement") then
      clause.kind = "question"
    end
    rules.correct(clause, clauses[index - 1], totals.claim)
    local sentence = sentences[clause.sentence] or { words = 0, unknown = 0, foreign = 0 }
    sentence.words, sentence.unknown = sentence.words + clause.words, sentence.unknown + clause.unknown
    sentence.foreign, sentences[clause.sentence] = sentence.foreign + clause.words * totals.unreadable, sentence
    sentences.known, sentences.unknown =
      sentences.known + clause.words - clause.unknown, sentences.unknown + clause.unknown
  end
  rules.spread_failures(clauses)
  mark_foreign(clauses, sentences)
  return clauses
end

local read_answer = memo(function(reply)
  return read(reply, true)
end)
local read_reply = memo(read)

local asked_in = memo(function(prompt)
  prompt = plain(prompt)
  return find_success_question(prompt) and "success"
    or find_trouble_question(prompt) and prompt:find "[?吗]" and "trouble"
    or "other"
end)

---@param reply string
---@param prompt string what it answers
---@return table[] clauses each with a `kind` and a `confidence`; do not edit them
return function(reply, prompt)
  if #reply > limits.read_reply_bytes then
    return {
      {
        kind = "unreadable",
        quote = text.truncate(reply, QUOTED_COLUMNS),
        confidence = 1,
        bad_news = 0,
        sentence = 1,
        line = 1,
      },
    }
  elseif not weights then
    load_network()
  end
  if asked_in(prompt) == "success" then
    return read_answer(reply)
  elseif asked_in(prompt) == "other" then
    return read_reply(reply)
  end
  local clauses = read(reply)
  rules.reverse(clauses[1])
  return clauses
end
