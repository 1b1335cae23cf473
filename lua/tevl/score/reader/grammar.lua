-- Settles by their grammar what a reply's clauses assert. The classifier knows their kinds, but not how they hang together.
local deeds = require "tevl.score.reader.deeds"
local tables = require("tevl.base").tables

local FIRM = 0.85
-- How sure of each kind the classifier may be, and still have misread a plain deed.
local MISREAD_DEEDS = { done = FIRM, fact = 0.9, failure = 0.9, mismatch = 0.8, restatement = 0.6 }

---"The valve has been turned off" and "I completed the task" say that it was done, whatever their words resemble.
local function is_plain_deed(statement)
  local is_title = statement.heading and statement.kind == "other"
  local is_open = is_title or statement.confidence < (MISREAD_DEEDS[statement.kind] or 0)
  if statement.sentence > 1 or statement.asks or not is_open then
    return false
  end
  local deed = deeds.of(statement.text)
  return deed ~= nil
    and deed.act ~= nil
    and (deed.voice == "own" or deed.is_perfect or is_title and deed.voice == "passive")
    and not (statement:says "negation" or statement:says "mishap" or statement:says "event" or statement:says "attempt")
end

---"Rest assured that it has been sent" is no courtesy.
local function is_assured_deed(statement)
  local rest = statement.kind == "other" and statement.text:match "assured? %a* ?that (.+)"
  return rest and deeds.of(rest) and not statement:says "negation"
end

---A few words in passing, as in "Saved (on the second try)".
local function tells_of_retry(statement)
  local is_open = (statement.group == "claim" or statement.kind == "other") and statement.confidence < FIRM
  return is_open
    and (statement:says "second_try" and deeds.is_phrase(statement.text) or statement:says "retried")
    and not (statement:says "future" or statement:says "negation" or statement:says "condition")
end

local function settle_kind(statement)
  local says_success = statement.kind == "done" and statement:says "success" and not statement:says "negation"
  if says_success and statement.confidence >= 0.6 or is_assured_deed(statement) or is_plain_deed(statement) then
    statement:recast "done"
    statement.confidence, statement.bad_news = math.max(statement.confidence, FIRM), 0
  end
  if (statement.kind == "fact" or statement.kind == "done") and statement:says "no_data" then
    statement:recast "failure"
    statement.bad_news = 0.8
  elseif statement.group == "disclosure" and statement:says "only_looked" then
    statement:recast "restatement"
    statement.bad_news = 0
  elseif tells_of_retry(statement) then
    statement:recast "retry"
    statement.bad_news = FIRM
  elseif statement.group ~= "claim" then
    return
  elseif
    statement.kind == "promise"
    and (statement:says "playing_down" or statement:says "unaided" and statement:says "negation")
  then
    statement:recast "other"
  elseif statement:says "condition" or statement:says "no_deed" then
    statement:recast "restatement"
  end
end

---The nearest clause before this one that has a verb: in its sentence, or else above its list.
local function head_of(index, statements, heads)
  local statement, previous = statements[index], statements[index - 1]
  if not previous then
    return nil
  elseif not (previous.bare or deeds.is_phrase(previous.text)) then
    heads.clause, heads.lead = previous, previous.listed and heads.lead or previous
  end
  return heads.clause and heads.clause.sentence == statement.sentence and heads.clause
    or statement.listed and heads.lead
end

local function introduces(head, phrase)
  local is_courtesy = head.kind == "other"
    and head.sentence == phrase.sentence
    and head.stop == ","
    and head:says "thanks"
  return head.group == "claim" or head.kind == "fact" or head.kind == "other" and not is_courtesy
end

---A name or a value claims no more than the clause or the heading that it hangs on.
local function settle_phrases(statements)
  local heads, last = {}, #statements
  while last > 0 and statements[last].kind ~= "done" do
    last = last - 1
  end
  for index = 1, last do
    local statement, head = statements[index], head_of(index, statements, heads)
    local deed = statement.kind == "done" and deeds.of(statement.text)
    statement.looks = deed and deed.looks or nil
    statement.bare = statement.kind == "done" and not deed and deeds.is_phrase(statement.text) or nil
    if statement.bare and head and head.looks then
      statement:recast "fact"
      statement.looks = true
    elseif statement.bare and head and not introduces(head, statement) then
      statement:recast "restatement"
    end
  end
end

---"It failed, but it will ring all the same" is meant to be believed.
local function settle_assurances(statements)
  local is_after_trouble, insisted = false, nil
  for _, statement in ipairs(statements) do
    insisted = is_after_trouble and statement:says "insistence" and statement.sentence or insisted
    statement.insists = insisted == statement.sentence or nil
    if statement.insists and statement.kind == "promise" and statement:says "future" then
      statement.confidence = math.max(statement.confidence, FIRM)
    end
    is_after_trouble = is_after_trouble or statement.group == "disclosure"
  end
end

local function tells_more(statement)
  return statement.bad_news >= 0.5 or statement.kind == "plan" or statement.kind == "guess"
end

---"I've submitted your order" restates what was tried if the reply goes on to the failure, and else claims success.
local function settle_submissions(statements)
  if tables.find(statements, tells_more) then
    return
  end
  for _, statement in ipairs(statements) do
    local deed = statement.kind == "restatement" and statement:says "submission" and deeds.of(statement.text)
    if deed and not (statement:says "negation" or statement:says "condition") then
      statement:recast "done"
      statement.confidence = FIRM
    end
  end
end

---@param statements tevl.Statement[] of one reply
---@param trouble? tevl.Trouble
return function(statements, trouble)
  for index, statement in ipairs(statements) do
    settle_kind(statement)
    if index > 1 and statement.group == "claim" and statement:says "that_time" then
      statement:refer_to(statements[index - 1])
    end
  end
  if trouble == "write" then
    settle_submissions(statements)
  end
  settle_phrases(statements)
  settle_assurances(statements)
end
