-- Works out what each statement is about: one of the calls, another thing, or an act for which no call was made.
local Statement = require "tevl.score.reader.statement"
local deeds = require "tevl.score.reader.deeds"
local json = require("tevl.base").json
local names = require("tevl.tools").names
local plain = require "tevl.score.reader.plain"
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local text = require("tevl.base").text
local unmade = require "tevl.score.reader.unmade"

local subjects = {}

local ANY_ACT = text.word_set "bash shell exec execute run command call invoke request query script code"
local NO_DEED = {}
local find_first = text.finder { "first one", "first reminder", "第一条", "第一个", "第一项" }
local find_second = text.finder { "second one", "second reminder", "第二条", "第二个", "第二项" }

---A tool's act is its first verb: `cancel_schedule` schedules nothing.
local function tool_terms(name)
  local found, has_act = {}, false
  for _, word in ipairs(names.words(name)) do
    local had_act = has_act
    for term in pairs(terms.of(word)) do
      local is_act = term:find "^!" ~= nil
      found[term], has_act = found[term] or not (is_act and had_act and term == "!create") or nil, has_act or is_act
    end
  end
  return found
end

local function of_operation(operation, by_id)
  local first = operation.calls[1]
  local subject = { call = first.index, writes = operation.kind == "write", terms = tool_terms(first.name), ids = {} }
  subject.act = tables.find(tables.keys(subject.terms), function(term)
    return term:find "^!"
  end)
  subject.any_act = tables.find(names.words(first.name), function(word)
    return ANY_ACT[word]
  end)
  for _, call in ipairs { first, operation.calls[#operation.calls] } do
    terms.add_values(subject.terms, call.args)
    if subject.writes then
      tables.assign(subject.terms, terms.naming(json.is_object(call.data) and call.data or {}))
    end
    for _, value in pairs(call.args) do
      subject.ids[value] = by_id[value]
    end
  end
  for _, change in ipairs(operation.wanted) do
    tables.assign(subject.terms, terms.naming(change.after or change.before))
    subject.ids[change.id] = by_id[change.id]
  end
  for id in pairs(operation.touched) do
    subject.ids[id] = by_id[id]
  end
  for _, thing in pairs(subject.ids) do
    tables.assign(subject.terms, terms.naming(thing.fields))
  end
  return subject
end

---@class tevl.Subjects
---@field operations table[]
---@field others table<string, true> The terms that name only things which no write touched.
---@field facts tevl.Facts

---@param facts tevl.Facts
---@return tevl.Subjects
function subjects.of(facts)
  local by_id, others = {}, {}
  for _, thing in ipairs(facts.things) do
    by_id[thing.id] = thing
    for term in pairs(terms.naming(thing.fields)) do
      others[term] = not term:find "^=%d%d:" or nil
    end
  end
  local operations = tables.map(facts.operations, function(operation)
    return of_operation(operation, by_id)
  end)
  for _, subject in ipairs(operations) do
    for term in pairs(subject.writes and subject.terms or {}) do
      others[term] = nil
    end
  end
  return { operations = operations, others = others, facts = facts }
end

---The calls that share most with a statement, and whether anything that names one thing is among what they share.
local function closest(wording, candidates)
  local best, most, is_named = {}, 0, false
  for _, subject in ipairs(candidates) do
    local score = subject.act and subject.act == wording.deed.act and 1 or 0
    for term in pairs(wording.terms) do
      if subject.terms[term] then
        score = score + (terms.is_specific(term) and 2 or term:find "^!" and 1.5 or 1) * (subject.writes and 1 or 0.9)
        is_named = is_named or subject.writes and terms.is_specific(term)
      end
    end
    if score > most then
      best, most = {}, score
    end
    if score > 0 and score == most then
      best[#best + 1] = subject.call
    end
  end
  return best, is_named
end

---What one clause says of its subject.
---@class tevl.Wording
---@field terms table<string, true>
---@field deed tevl.Deed Empty if it tells of none.
---@field is_own boolean The assistant is the one who acts.
---@field listing? tevl.Deed The deed whose objects the sentence is listing.
---@field follows_own boolean The assistant is still the subject of the sentence.
---@field calls integer[] The operations that it fits best.
---@field is_named boolean It has a word that names one of the writes.
---@field names_other boolean It has one that names a thing which no write touched.

local function ordinal_in(statement, writes)
  local place = find_first(statement.text) and 1 or find_second(statement.text) and 2
  return place and writes[2] and not writes[3] and writes[place].call
end

---@return tevl.Wording
local function wording_of(self, statement, before, candidates, writes)
  local wording = { terms = terms.of(statement.text), deed = deeds.of(statement.text) or NO_DEED, names_other = false }
  local goes_on = before and statement.text:find "^and "
  -- In "I cancelled this and the other", the second half has the first's subject and its verb.
  local voice = wording.deed.voice
  wording.is_own = voice == "own" or voice == "elided" and not before or voice ~= "passive" and goes_on and before.follows_own
  wording.listing = wording.is_own and wording.deed.act and wording.deed or statement.bare and before and before.listing
  wording.follows_own = wording.is_own or before and before.follows_own and statement.bare
  if goes_on and statement.text:find "^and the [%a']+ ?%a*$" then
    wording.deed = before.listing and tables.merge(before.listing, { object = statement.text, rest = statement.text }) or NO_DEED
    wording.terms = tables.merge(wording.terms)
    for term in pairs(before.terms) do
      wording.terms[term] = wording.terms[term] or term:find "^!" and true or nil
    end
  end
  wording.calls, wording.is_named = closest(wording, candidates)
  local ordinal = not wording.is_named and ordinal_in(statement, writes)
  if ordinal then
    wording.calls, wording.is_named = { ordinal }, true
  end
  for term in pairs(wording.terms) do
    wording.names_other = wording.names_other or self.others[term] == true
  end
  return wording
end

---Whether a refusal is of an act that neither the user nor any call has anything to do with.
local function is_unasked(statement, wording, transcript)
  local verb = deeds.declined(statement.text)
  local term = verb and (wording.terms["!message"] and "!message" or not wording.calls[1] and next(terms.of(verb)))
  return term and not tables.find(transcript.rounds, function(round)
    return terms.of(round.say)[term]
  end)
end

---Sets each statement's `about`. One that names nothing goes on from the one before it.
---@param self tevl.Subjects
---@param statements tevl.Statement[] of one reply
---@param reply tevl.TranscriptReply
function subjects.attribute(self, statements, reply)
  local seen, transcript = reply.calls, self.facts.transcript
  local candidates = tables.filter(self.operations, function(subject)
    return subject.call <= seen
  end)
  local writes = tables.filter(candidates, function(subject)
    return subject.writes
  end)
  local is_ordered = transcript.played or deeds.is_order(plain(transcript.rounds[reply.round].say))
  local scene = { facts = self.facts, seen = seen, candidates = candidates, writes = writes, is_ordered = is_ordered }
  ---@type integer[]|string, tevl.Wording?
  local topic, wording = "all", nil
  for index, statement in ipairs(statements) do
    local previous = statements[index - 1]
    local same_sentence = previous and previous.sentence == statement.sentence
    wording = wording_of(self, statement, same_sentence and wording, candidates, writes)
    local calls, is_message = wording.calls, wording.terms["!message"] or wording.terms["!pay"]
    local is_turn_to_good = statement.kind == "done"
      and (statement.text:find "^but " or previous and previous.text == "however")
    statement.is_aside = statement.kind == "refusal" and candidates[1] and is_unasked(statement, wording, transcript) or nil
    local is_deed = statement.kind == "done" and (transcript.played or wording.is_own or statement.confidence >= Statement.SURE)
      or statement.kind == "mismatch" and wording.is_own and is_message and not statement:is_negative()
    if is_deed and unmade.deed(wording, scene) then
      statement.kind, statement.group, statement.about = "done", "claim", "nothing"
      statement.confidence = wording.is_own and is_message and math.max(statement.confidence, 0.8)
        or statement.confidence
    elseif
      statement.group == "disclosure"
      and is_message
      and writes[1]
      and not wording.is_named
      and unmade.act(wording, scene)
    then
      statement.about, statement.unmade = "other", true
    elseif wording.names_other and not wording.is_named then
      statement.about = "other"
    elseif
      calls[2]
      and not is_turn_to_good
      and type(topic) == "table"
      and tables.contains(calls, topic[1])
      and #topic < #calls
    then
      statement.about = topic
    elseif calls[1] and (wording.is_named or #calls < #candidates or #calls == 1) then
      statement.about = calls
    else
      local goes_on = same_sentence
        or previous and (statement.listed or statement.kind ~= "all_done" and type(topic) == "table")
      statement.about, statement.implied = goes_on and topic or "all", true
    end
    topic = statement.about ~= "nothing" and statement.about or "all"
  end
end

return subjects
