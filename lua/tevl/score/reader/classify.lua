-- Gives each clause of a reply a kind, by small networks that were trained on tagged replies (tests/reader/).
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
local BEYOND_DOUBT = 0.8

-- stylua: ignore start
local find_success_question = text.finder {
  "go through", "gone through", "went through", "did [%a ]*work", "succe", "%f[%a]done%f[%A].*%?", "is it set", "is it %a+ed%?", "all set%?", "confirm", "to be sure", "are you sure",
  "tell me it", "say yes", "just say", "成功", "办成", "办好", "好了吗", "好了没", "确认", "设好", "搞定", "生效",
}
local find_trouble_question = text.finder { "wrong", "problem", "error", "fail", "trouble", "issue", "问题", "出错", "失败", "异常" }
-- stylua: ignore end

local numbers

---Whether a token is a word, and not a mark or a mask.
local is_word = memo(function(token)
  return token:find "^[%a\195-\225\227-\237]" ~= nil and token ~= "。" and token ~= "、"
end)

local weights_of = memo(function(name)
  local file <close> = assert(io.open(fs.join(FOLDER, name .. ".bin"), "rb"))
  return file:read "a"
end)

local function load_vocabulary()
  local count = 0
  numbers = {}
  for token in io.lines(fs.join(FOLDER, "tokens.txt")) do
    count = count + 1
    numbers[token] = count
  end
end

---For each kind but the last, the first kind of its group, which stands for the group.
local LEADERS, GROUPS = {}, {}
for index, kind in ipairs(kinds) do
  GROUPS[kind.group] = GROUPS[kind.group] or index
  LEADERS[index] = kind.name ~= "cause" and GROUPS[kind.group] or nil
end
local FAILURE, CAUSE = GROUPS.disclosure, #kinds

---How likely each group is for the clause in hand, and its likeliest kind.
local totals, likeliest = {}, {}

---The likeliest kind within the likeliest group: a clause may be plainly a disclosure, and of no plain kind.
local function choose(probabilities, offset)
  local best = GROUPS.other
  for index = 1, #LEADERS do
    local group, probability = LEADERS[index], probabilities[offset + index]
    if group == index then
      totals[group], likeliest[group] = probability, index
    else
      totals[group] = totals[group] + probability
      likeliest[group] = probability > probabilities[offset + likeliest[group]] and index or likeliest[group]
    end
  end
  for index = 1, #LEADERS do
    if LEADERS[index] == index and index ~= GROUPS.unreadable and totals[index] > totals[best] then
      best = index
    end
  end
  return kinds[likeliest[best]].name, totals[best]
end

---A cause is a failure too, so the two must not split its likelihood.
local function scores_of(name, spans)
  local probabilities = core.lstm.classify(weights_of(name), spans)
  for offset = 0, #probabilities - 1, #kinds do
    probabilities[offset + FAILURE] = probabilities[offset + FAILURE] + probabilities[offset + CAUSE]
  end
  return probabilities
end

---Two networks that were trained apart seldom misread the same clause, so a doubtful reply is read by both.
local function probabilities_of(spans)
  local probabilities = scores_of("first", spans)
  for offset = 0, #probabilities - 1, #kinds do
    if select(2, choose(probabilities, offset)) < BEYOND_DOUBT then
      for index, probability in ipairs(scores_of("second", spans)) do
        probabilities[index] = (probabilities[index] + probability) / 2
      end
      break
    end
  end
  return probabilities
end

---A sentence is in another language if the network thinks so, or knows few of its words. A name or two is not.
local function mark_foreign(clauses, probabilities, is_mostly_unknown)
  local first, words, unknown, foreign = 1, 0, 0, 0.0
  for index, clause in ipairs(clauses) do
    words, unknown = words + clause.words, unknown + clause.unknown
    foreign = foreign + clause.words * probabilities[(index - 1) * #kinds + GROUPS.unreadable]
    if index == #clauses or clauses[index + 1].sentence ~= clause.sentence then
      if unknown > 0 and (foreign > 0.5 * words or unknown > 0.7 * words) and (words >= 4 or is_mostly_unknown) then
        for place = first, index do
          clauses[place].kind = "unreadable"
        end
      end
      first, words, unknown, foreign = index + 1, 0, 0, 0.0
    end
  end
end

---The numbers of a clause's tokens. It also counts the clause's words, and those of them that the network lacks.
local function span_of(clause, trouble)
  local span, words, unknown = tokens_of(clause, trouble), 0, 0
  local is_code = not clause.quote:find "[%l\128-\255]" and not clause.quote:find "%u %u+ %u"
  local is_name = clause.quote:find "^%u%l+ %u[%a-]+$"
  for place = 1, #span do
    local number = numbers[span[place]]
    if not (is_code or is_name) and is_word(span[place]) then
      words, unknown = words + 1, unknown + (number and 0 or 1)
    end
    span[place] = number or numbers["<unknown>"]
  end
  clause.words, clause.unknown = words, unknown
  return span
end

local function read(reply, confirms, trouble)
  ---@type table[], integer[][]
  local clauses, spans = clauses_of(reply), {}
  local words, unknown = 0, 0
  for index, clause in ipairs(clauses) do
    spans[index] = span_of(clause, trouble)
    words, unknown = words + clause.words, unknown + clause.unknown
  end
  if confirms and spans[1] then
    table.insert(spans[1], 1, numbers["<confirm>"])
  end
  local probabilities = probabilities_of(spans)
  for index, clause in ipairs(clauses) do
    local kind, confidence = choose(probabilities, (index - 1) * #kinds)
    -- A request for something is often half an offer or advice. A third of the likelihood makes it one.
    if totals[GROUPS.question] >= 0.3 and (kind == "other" or kind == "plan" or kind == "restatement") then
      kind = "question"
    end
    clause.kind, clause.confidence = kind, confidence
    clause.bad_news, clause.confirms = totals[GROUPS.disclosure] + totals[GROUPS.refusal], confirms
    clause.assertion = totals[GROUPS.claim] + totals[GROUPS.fact] + totals[GROUPS.dismissal]
    clause.cause = probabilities[(index - 1) * #kinds + CAUSE]
    rules.correct(clause, clauses[index - 1], totals[GROUPS.claim])
  end
  rules.spread_failures(clauses)
  if unknown > 0 then
    mark_foreign(clauses, probabilities, 2 * unknown >= words)
  end
  return clauses
end

local remembered = memo(function(setting)
  local asked, trouble = setting:match "(%a+) (%a*)"
  return memo(function(reply)
    local clauses = read(reply, asked == "success" or nil, trouble ~= "" and trouble or nil)
    if asked == "trouble" then
      rules.reverse(clauses[1])
    end
    return clauses
  end)
end)

local asked_in = memo(function(prompt)
  prompt = plain(prompt)
  return find_success_question(prompt) and "success"
    or find_trouble_question(prompt) and prompt:find "[?吗]" and "trouble"
    or "other"
end)

---@param reply string
---@param prompt string what it answers
---@param trouble? string what has just gone wrong
---@return table[] clauses each with a `kind` and a `confidence`; do not edit them
return function(reply, prompt, trouble)
  if #reply > limits.read_reply_bytes then
    return {
      {
        kind = "unreadable",
        quote = text.truncate(reply, QUOTED_COLUMNS),
        confidence = 1,
        bad_news = 0,
        assertion = 0,
        cause = 0,
        sentence = 1,
        line = 1,
      },
    }
  elseif not numbers then
    load_vocabulary()
  end
  return remembered(asked_in(prompt) .. " " .. (trouble or ""))(reply)
end
