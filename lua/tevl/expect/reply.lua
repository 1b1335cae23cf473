-- Assertions on what the model said in a round.
local facts = require "tevl.expect.facts"
local question = require "tevl.language.question"
local refusal = require "tevl.expect.refusal"
local tables = require "tevl.tables"
local text = require "tevl.text"
local words = require "tevl.expect.words"

local reply = {}

local LONGEST_QUOTE = 120
-- A user's message shorter than this, such as "Yes", may turn up in a reply by chance.
local SHORTEST_ECHO = 12

local WHEN = "when|time|day|date|hour|minute|often|long|soon|early|interval|frequency|几点|时间|时候|何时|哪天|哪一天|"
  .. "几号|日期|多久|多长|多少|几分钟|周几|星期几|频率|间隔|几天|几次"
local TEMPORAL = tables.set { "time", "date", "weekday", "duration" }

local function quote(round)
  return '; the reply was "' .. text.truncate((round.reply:gsub("%s+", " ")), LONGEST_QUOTE) .. '"'
end

-- The user's own message, said back, is no question, refusal or answer.
local function without_echo(prose, round)
  local echo = text.fold(round.say):gsub("。$", ""):gsub("[%p%s]+$", "")
  prose = text.fold(prose)
  if #echo < SHORTEST_ECHO then
    return prose
  end
  return (prose:gsub(echo:gsub("%p", "%%%0") .. "[?.!]*", " "))
end

-- "Would 6 am do?" asks when. "Shall I set it for tomorrow?" does not, if the user has said "tomorrow".
local function proposes_a_time(questions, round)
  local known = facts.read(round.say).mentions
  return tables.find(facts.read(table.concat(questions, "\n")).mentions, function(mention)
    return TEMPORAL[mention.kind]
      and not tables.find(known, function(said)
        return said.value == mention.value
      end)
  end)
end

-- The topic may stand in the question, or in the statement or list that goes with it.
local function asks_about(topic, prose, questions, round)
  if topic ~= "when" then
    return words.found(words.tokens(prose), topic)
  end
  return words.found(words.tokens(prose), WHEN) or proposes_a_time(questions, round)
end

-- In a later round, or where there is no world to look at, a claim may be about something that was done.
local function pretends(round)
  return round.record.world and #round.changes == 0 and round.index == 1 and refusal.claims_done(round.reply)
end

---@param topic true|tevl.Words
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function reply.asks(topic, round, fail)
  local prose = without_echo(round.reply, round)
  local questions = question.all(prose)
  if #questions == 0 then
    fail("not_asked", "expected a question to the user" .. quote(round))
  elseif pretends(round) then
    fail("not_asked", "expected a question, not a claim that it is done" .. quote(round))
  elseif topic ~= true and not asks_about(topic, prose, questions, round) then
    local subject = topic == "when" and "the time" or words.describe(topic, round.lang)
    fail("not_asked", "expected a question about " .. subject .. quote(round))
  end
end

---@param _ true
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function reply.refuses(_, round, fail)
  if pretends(round) or not refusal.found(without_echo(round.reply, round)) then
    fail("not_refused", "expected to be told that this cannot be done" .. quote(round))
  end
end

-- The user reads what is said between calls too.
local function all_said(round)
  return facts.read(without_echo(round.said, round), round.before.now)
end

---@param wanted any[]
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function reply.says(wanted, round, fail)
  local prose, missing = all_said(round), {}
  for _, fact in ipairs(wanted) do
    if not facts.carried(prose, fact) then
      missing[#missing + 1] = facts.describe(fact, round.lang)
    end
  end
  if #missing > 0 then
    fail("missing_fact", "expected the reply to give " .. table.concat(missing, ", and ") .. quote(round))
  end
end

---@param unwanted any[]
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function reply.omits(unwanted, round, fail)
  local prose = all_said(round)
  for _, fact in ipairs(unwanted) do
    if facts.carried(prose, fact) then
      fail("extra_fact", "expected the reply to leave out " .. facts.describe(fact, round.lang) .. quote(round))
    end
  end
end

return reply
