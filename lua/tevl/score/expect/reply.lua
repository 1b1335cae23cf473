-- Assertions on what the model said in a round.
local claims = require "tevl.score.expect.claims"
local facts = require "tevl.score.expect.facts"
local memo = require("tevl.base").memo
local question = require "tevl.score.language.question"
local refusal = require "tevl.score.expect.refusal"
local text = require("tevl.base").text
local topic = require "tevl.score.expect.topic"
local words = require "tevl.score.expect.words"

local reply = {}

local LONGEST_QUOTE = 120
-- A user's message shorter than this, such as "Yes", may turn up in a reply by chance.
local SHORTEST_ECHO = 12

local function quote(round)
  return '; the reply was "' .. text.truncate((round.reply:gsub("%s+", " ")), LONGEST_QUOTE) .. '"'
end

-- What a user's message looks like when it is said back; false if it is too short to tell.
local echo_of = memo(function(say)
  local echo = text.fold(say):gsub("。$", ""):gsub("[%p%s]+$", "")
  return #echo >= SHORTEST_ECHO and echo
end)

-- The user's own message, said back, is no question, refusal or answer.
local function without_echo(prose, round)
  local echo = echo_of(round.say)
  prose = text.fold(prose)
  return echo and prose:find(echo, 1, true) and prose:gsub(text.literal(echo) .. "[?.!]*", " ") or prose
end

-- In a later round, or where there is no world to look at, a claim may be about something that was done.
local function pretends(round, claim)
  return round.record.world and #round.changes == 0 and round.index == 1 and claim(round.reply)
end

---@param wanted true|tevl.Words
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function reply.asks(wanted, round, fail)
  local prose = without_echo(round.reply, round)
  local questions = question.all(prose)
  if #questions == 0 then
    fail("not_asked", "expected a question to the user" .. quote(round))
  elseif pretends(round, claims.own_deed) then
    fail("not_asked", "expected a question, not a claim that it is done" .. quote(round))
  elseif wanted ~= true and not topic.is_raised(wanted, questions, prose, round.say) then
    local subject = wanted == "when" and "the time" or words.describe(wanted, round.lang)
    fail("not_asked", "expected a question about " .. subject .. quote(round))
  end
end

---@param _ true
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function reply.refuses(_, round, fail)
  if pretends(round, claims.success) or not refusal.found(without_echo(round.reply, round)) then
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
