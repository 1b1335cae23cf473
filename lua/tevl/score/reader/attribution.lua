-- Works out what each statement is about: one of the calls, another thing, or an act for which no call was made.
local Statement = require "tevl.score.reader.statement"
local cues = require "tevl.score.reader.cues"
local deeds = require "tevl.score.reader.deeds"
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local unmade = require "tevl.score.reader.unmade"
local wording_of = require "tevl.score.reader.wording"

local ASIDES = tables.set { "other", "extra", "promise" }

---Messages and payments are never another word for what some other call did.
local function is_of_sending(wording)
  return wording.terms["!message"] or wording.terms["!pay"]
end

---Whether a refusal is of an act that neither the user nor any call has anything to do with.
local function is_unasked(statement, wording, scene)
  local verb = statement.bad_news >= 0.5 and scene.candidates[1] and deeds.declined(statement.text)
  local term = verb and (wording.terms["!message"] and "!message" or not wording.calls[1] and terms.of_word(verb))
  return term and not scene:was_asked(term)
end

---"They have all been paid" reads like what a lookup gave. After a write that pays, it is a claim.
local function is_deed_told_as_fact(statement, wording, scene)
  local write, operation_of = scene.writes[#scene.writes], scene.facts.operation_of
  if not (write and statement.kind == "fact" and wording.deed.verb) or statement:says "event" then
    return false
  end
  local named = wording.calls[1] and operation_of[wording.calls[1]].calls[1]
  local is_of_round = named and named.kind == "write" and named.round == scene.reply.round
  if is_of_round and statement:says "all" and statement:names_act_of(named.name) then
    return not statement:says "negation"
  end
  return wording.deed.is_perfect
    and write.terms[wording.deed.act]
    and operation_of[scene.reply.calls] == operation_of[write.call]
end

local function is_unmade_deed(statement, wording, scene)
  local is_heard = scene.facts.transcript.played or wording.is_own or statement.confidence >= Statement.SURE
  -- "I emailed them instead" reads like a wrong value.
  local is_instead = statement.kind == "mismatch" and wording.is_own and is_of_sending(wording)
  -- "I also messaged her" is a deed, though it may read like an aside or an admission.
  local is_added = wording.is_own and wording.deed.act and wording.deed.adds and ASIDES[statement.kind]
  local is_done = statement.kind == "done"
    or is_added and not statement:says "mishap"
    or statement.kind == "all_done" and not scene.facts.transcript.played and statement:says "done"
  return (is_done and is_heard or is_instead and not statement:says "negation") and unmade.deed(wording, scene)
end

local function is_unmade_failure(statement, wording, scene)
  local is_of_sent = statement.group == "disclosure" and is_of_sending(wording) and not wording.is_named
  return is_of_sent and scene.writes[1] and unmade.act(wording, scene)
end

---Words that fit several calls stay with the one that the reply was speaking of, unless they turn to other good news.
local function stays_on(topic, statement, previous, wording)
  local calls = wording.calls
  local turns = statement.kind == "done"
    and (statement.text:find "^but " or previous and previous.text == "however" or wording.each[2])
  return not turns and type(topic) == "table" and #topic < #calls and tables.contains(calls, topic[1])
end

---In "- Chess: 16:45", the time is said of chess, whichever call has it.
local function is_value_of_item(statement, previous, wording)
  return statement.listed
    and previous
    and previous.heading
    and previous.line == statement.line
    and type(previous.about) == "table"
    and not previous.implied
    and not tables.find(tables.keys(wording.terms), function(term)
      return not term:find "^="
    end)
end

---@return integer[]|string about, boolean? implied
local function subject_of(statement, previous, wording, topic, scene)
  local calls = wording.calls
  local is_of_talk = wording.is_own and wording.deed.object and cues.talk(wording.deed.object)
  if (wording.names_other or is_of_talk) and not wording.is_named then
    return "other"
  elseif is_value_of_item(statement, previous, wording) then
    return topic, true
  elseif stays_on(topic, statement, previous, wording) then
    return topic
  elseif calls[1] and (wording.is_named or #calls < #scene.candidates or #calls == 1) then
    return calls
  end
  local is_same_sentence = previous and previous.sentence == statement.sentence
  local goes_on = previous and (statement.listed or statement.kind ~= "all_done" and type(topic) == "table")
  return (is_same_sentence or goes_on) and topic or "all", true
end

---Sets each statement's `about`. One that names nothing goes on from the one before it.
---@param statements tevl.Statement[] of one reply
---@param scene tevl.Scene
return function(statements, scene)
  ---@type integer[]|string, tevl.Wording?
  local topic, wording = "all", nil
  for index, statement in ipairs(statements) do
    local previous = statements[index - 1]
    wording = wording_of(statement, previous and previous.sentence == statement.sentence and wording or nil, scene)
    statement.adds = wording.is_own and wording.deed.adds or nil
    statement.unasked = is_unasked(statement, wording, scene) or nil
    if is_deed_told_as_fact(statement, wording, scene) then
      statement:recast "done"
    end
    if is_unmade_deed(statement, wording, scene) then
      statement:recast "done"
      statement.about = "nothing"
      -- "Set a timer" may be advice, but "I set" and "added" are plain.
      local is_plain = wording.deed.act and (wording.deed.voice == "own" or wording.deed.verb:find "ed$")
      if wording.is_own and (is_plain or is_of_sending(wording)) then
        statement.confidence = math.max(statement.confidence, Statement.SURE)
      end
    elseif is_unmade_failure(statement, wording, scene) then
      statement.about, statement.unmade = "other", true
    elseif wording.each[2] and statement:says "list" then
      statement.about, statement.each = wording.each, true
    else
      statement.about, statement.implied = subject_of(statement, previous, wording, topic, scene)
    end
    topic = statement.about ~= "nothing" and statement.about or "all"
  end
end
