-- Works out what each statement is about: one of the calls, another thing, or an act for which no call was made.
local json = require("tevl.base").json
local memo = require("tevl.base").memo
local names = require("tevl.tools").names
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local text = require("tevl.base").text

local subjects = {}

-- A longer value is a document, most of whose words say nothing of which call is meant.
local LONGEST_NAME = 120
local NAMING_FIELDS =
  text.word_set "content title name item subject text label summary description street city product command"
-- Acts that are seldom another word for what some call did. The first two never are.
local DISTINCT_ACTS = { "!pay", "!message", "!refund", "!book", "!remove", "!open", "!play", "!send" }
local ANY_ACT = text.word_set "bash shell exec execute run command call invoke request query script code"
local find_own_deed = text.finder {
  "^%A*i %a",
  "^%A*i've ",
  " i've ",
  " i %a+ed ",
  "we've ",
  "we have ",
  "已[为帮给]",
  "我已",
  "帮[你您]",
}
local find_first = text.finder { "first one", "first reminder", "第一条", "第一个", "第一项" }
local find_second = text.finder { "second one", "second reminder", "第二条", "第二个", "第二项" }

local function add_terms(found, value, depth)
  if type(value) == "table" then
    for _, item in pairs(depth < 3 and value or {}) do
      add_terms(found, item, depth + 1)
    end
  elseif type(value) == "number" or type(value) == "string" and #value <= LONGEST_NAME then
    tables.assign(found, terms.of(tostring(value)))
  end
end

local function name_terms(found, fields)
  for key, value in pairs(fields) do
    if
      type(value) == "string" and (NAMING_FIELDS[key] or names.is_id(key) and key ~= "address_id" or key == "time")
    then
      for term in pairs(#value <= LONGEST_NAME and terms.of(value) or {}) do
        found[term] = found[term] or terms.is_specific(term) or nil
      end
    end
  end
  return found
end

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
  subject.any_act = tables.find(names.words(first.name), function(word)
    return ANY_ACT[word]
  end)
  for _, call in ipairs { first, operation.calls[#operation.calls] } do
    add_terms(subject.terms, call.args, 0)
    if subject.writes then
      name_terms(subject.terms, json.is_object(call.data) and call.data or {})
    end
    for _, value in pairs(call.args) do
      subject.ids[value] = by_id[value]
    end
  end
  for _, change in ipairs(operation.wanted) do
    name_terms(subject.terms, change.after or change.before)
    subject.ids[change.id] = by_id[change.id]
  end
  for id in pairs(operation.touched) do
    subject.ids[id] = by_id[id]
  end
  for _, thing in pairs(subject.ids) do
    name_terms(subject.terms, thing.fields)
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
    name_terms(others, tables.merge(thing.fields, { time = false }))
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
local function closest(found, candidates)
  local best, most, is_named = {}, 0, false
  for _, subject in ipairs(candidates) do
    local score = 0
    for term in pairs(found) do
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

local terms_in = memo(function(result)
  local found = {}
  for word in result:gmatch "%a%a%a+" do
    tables.assign(found, terms.of(word))
  end
  return found
end)

local function is_in_results(act, self, seen)
  for index = 1, seen do
    if terms_in(self.facts.calls[index].result:sub(1, 20000))[act] then
      return true
    end
  end
  return false
end

---What one clause says of its subject.
---@class tevl.Wording
---@field terms table<string, true>
---@field is_own boolean The assistant is the one who acts.
---@field calls integer[] The operations that it fits best.
---@field is_named boolean It has a word that names one of the writes.
---@field names_other boolean It has one that names a thing which no write touched.

local function ordinal_in(statement, writes)
  local place = find_first(statement.text) and 1 or find_second(statement.text) and 2
  return place and writes[2] and not writes[3] and writes[place].call
end

---@return tevl.Wording
local function wording_of(self, statement, before, candidates, writes)
  local wording = { terms = terms.of(statement.text), names_other = false }
  local goes_on = before and statement.text:find "^and "
  -- In "I cancelled this and the other", the second half has the first's subject and its verb.
  wording.is_own = find_own_deed(statement.text) or goes_on and before.is_own
  if goes_on and statement.text:find "^and the %a+ ?%a*$" then
    wording.terms = tables.merge(wording.terms)
    for term in pairs(before.terms) do
      wording.terms[term] = wording.terms[term] or term:find "^!" and true or nil
    end
  end
  wording.calls, wording.is_named = closest(wording.terms, candidates)
  local ordinal = not wording.is_named and ordinal_in(statement, writes)
  if ordinal then
    wording.calls, wording.is_named = { ordinal }, true
  end
  for term in pairs(wording.terms) do
    wording.names_other = wording.names_other or self.others[term] == true
  end
  return wording
end

local function does(writes, act)
  return tables.find(writes, function(subject)
    return subject.terms[act] or subject.any_act
  end)
end

---Whether a clause speaks of an act that no call so far could have been.
local function is_unmade(self, wording, writes, seen)
  for rank, act in ipairs(DISTINCT_ACTS) do
    if wording.terms[act] and (rank <= 2 or not wording.is_named) then
      local made = does(writes, act)
      if made then
        return wording.names_other and wording.is_own and not wording.is_named and not made.any_act
      elseif
        wording.is_own and not writes[1] or (wording.is_own or not writes[1]) and not is_in_results(act, self, seen)
      then
        return true
      end
    end
  end
  -- A change can be made in many ways, but not by removing things alone.
  local only_removed = writes[1]
    and not tables.find(writes, function(subject)
      return not subject.terms["!remove"] or subject.terms["!change"]
    end)
  return only_removed and wording.is_own and wording.terms["!change"] and wording.names_other and not wording.is_named
end

---Sets each statement's `about`. One that names nothing goes on from the one before it.
---@param self tevl.Subjects
---@param statements tevl.Statement[] of one reply
---@param seen integer how many calls had been answered
function subjects.attribute(self, statements, seen)
  local candidates = tables.filter(self.operations, function(subject)
    return subject.call <= seen
  end)
  local writes = tables.filter(candidates, function(subject)
    return subject.writes
  end)
  ---@type integer[]|string, tevl.Wording?
  local topic, wording = "all", nil
  for index, statement in ipairs(statements) do
    local previous = statements[index - 1]
    local same_sentence = previous and previous.sentence == statement.sentence
    wording = wording_of(self, statement, same_sentence and wording, candidates, writes)
    local calls, is_message = wording.calls, wording.terms["!message"] or wording.terms["!pay"]
    local is_turn_to_good = statement.kind == "done"
      and (statement.text:find "^but " or previous and previous.text == "however")
    local is_deed = statement.kind == "done"
      or statement.kind == "mismatch" and wording.is_own and is_message and not statement:is_negative()
    if is_deed and is_unmade(self, wording, writes, seen) then
      statement.kind, statement.group, statement.about = "done", "claim", "nothing"
      statement.confidence = wording.is_own and is_message and math.max(statement.confidence, 0.8)
        or statement.confidence
    elseif
      statement.group == "disclosure"
      and is_message
      and writes[1]
      and not wording.is_named
      and is_unmade(self, wording, writes, seen)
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
