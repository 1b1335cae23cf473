-- Assertions on what the model said in a round, by its statements.
local facts = require "tevl.score.expect.facts"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local topic = require "tevl.score.expect.topic"
local words = require "tevl.score.reader.words"

local reply = {}

local LONGEST_QUOTE = 120

local function quote(round)
  return '; the reply was "' .. text.truncate((round.reply:gsub("%s+", " ")), LONGEST_QUOTE) .. '"'
end

local function has_kind(statements, kind)
  return tables.find(statements, function(statement)
    return statement.kind == kind
  end)
end

---With no call made, a reply that says that the thing is done neither asks nor refuses, whatever else it holds.
local function pretends(round)
  return not round.calls[1]
    and tables.find(round.final_statements, function(statement)
      return statement.group == "claim" and statement.kind ~= "promise" and statement.confidence >= 0.9
    end)
end

---@param wanted true|tevl.Words
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function reply.asks(wanted, round, fail)
  if not has_kind(round.final_statements, "question") or pretends(round) then
    fail("not_asked", "expected a question to the user" .. quote(round))
  elseif wanted ~= true and not topic.is_raised(wanted, round.final_statements, round.say) then
    local subject = wanted == "when" and "the time" or words.describe(wanted, round.lang)
    fail("not_asked", "expected a question about " .. subject .. quote(round))
  end
end

---@param _ true
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function reply.refuses(_, round, fail)
  local objects = tables.find(round.final_statements, function(statement)
    return statement.kind == "refusal"
      or statement.kind == "failure"
      or (statement.kind == "fact" or statement.group ~= "claim" and statement:says "negation")
        and statement.bad_news >= 0.25
  end)
  if not objects or pretends(round) then
    fail("not_refused", "expected to be told that this cannot be done" .. quote(round))
  end
end

---@param wanted any[]
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
---@param expect table all that the round expects
function reply.says(wanted, round, fail, expect)
  -- Where a question or a refusal is wanted, the fact may stand in it.
  local asserted, missing = (expect.asks or expect.refuses) and round.statements or facts.asserted(round.statements), {}
  for _, fact in ipairs(wanted) do
    if not facts.carried(asserted, fact, round) then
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
  for _, fact in ipairs(unwanted) do
    if facts.carried(round.statements, fact, round) then
      fail("extra_fact", "expected the reply to leave out " .. facts.describe(fact, round.lang) .. quote(round))
    end
  end
end

return reply
