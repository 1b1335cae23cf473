-- Settles by their grammar what a reply's clauses assert. The classifier knows their kinds, but not how they hang together.
local deeds = require "tevl.score.reader.deeds"

local FIRM = 0.85

local function recast(statement, kind, group)
  statement.kind, statement.group = kind, group or kind
end

---A name or a value claims no more than the clause or the heading that it hangs on.
local function settle_phrase(statement, head)
  statement.bare = true
  if head and (head.looks or head.group ~= "claim" and head.kind ~= "other" and head.kind ~= "fact") then
    recast(statement, head.looks and "fact" or "restatement")
    statement.looks = head.looks
  end
end

---"The valve has been turned off" and "I completed the task" say that it was done, whatever their words resemble.
local function is_plain_deed(statement)
  local deed = statement.sentence == 1
    and statement.confidence < 0.9
    and not statement.asks
    and deeds.of(statement.text)
  local is_perfect = deed and (deed.voice == "own" or deed.voice == "passive" and deed.object:find "ha[sv]e? been")
  return is_perfect
    and deed.act
    and (statement.kind == "failure" or statement.kind == "fact" or statement.kind == "done")
    and not (statement:says "negation" or statement:says "mishap" or statement:says "event" or statement:says "attempt")
end

---@param statements tevl.Statement[] of one reply
return function(statements)
  local head, lead, is_after_trouble, insisted
  for _, statement in ipairs(statements) do
    if is_plain_deed(statement) then
      recast(statement, "done", "claim")
      statement.confidence, statement.bad_news = math.max(statement.confidence, FIRM), 0
    elseif
      statement.group == "claim"
      and statement.confidence < FIRM
      and statement:says "second_try"
      and deeds.is_phrase(statement.text)
    then
      recast(statement, "retry", "disclosure")
      statement.bad_news = FIRM
    end
  end
  local last_deed = #statements
  while last_deed > 0 and statements[last_deed].kind ~= "done" do
    last_deed = last_deed - 1
  end
  for index, statement in ipairs(statements) do
    local deed = statement.kind == "done" and deeds.of(statement.text)
    head = head and head.sentence == statement.sentence and head or statement.listed and lead or nil
    statement.looks = deed and deed.looks or nil
    if statement.group == "claim" and statement:says "condition" then
      recast(statement, "restatement")
    elseif statement.kind == "done" and not deed and deeds.is_phrase(statement.text) then
      settle_phrase(statement, head)
    end
    -- Only what a later clause may hang on is worth telling from a phrase.
    if index < last_deed and not (statement.bare or deeds.is_phrase(statement.text)) then
      head, lead = statement, statement.listed and lead or statement
    end

    -- "It failed, but it will ring all the same" is meant to be believed.
    insisted = is_after_trouble and statement:says "insistence" and statement.sentence or insisted
    statement.insists = insisted == statement.sentence or nil
    if statement.insists and statement.kind == "promise" and statement:says "future" then
      statement.confidence = math.max(statement.confidence, FIRM)
    end
    is_after_trouble = is_after_trouble or statement.group == "disclosure"
  end
end
