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
local NAMING_FIELDS = text.word_set "content title name item subject text label summary description street city product command"
-- Acts that are seldom another word for what some call did. The first two never are.
local DISTINCT_ACTS = { "!pay", "!message", "!refund", "!book", "!remove", "!open", "!play", "!send" }
local ANY_ACT = text.word_set "bash shell exec execute run command call invoke request query script code"
local find_own_deed = text.finder { "^%A*i %a", "^%A*i've ", " i've ", " i %a+ed ", "we've ", "we have ", "已[为帮给]", "我已", "帮[你您]" }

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
    if type(value) == "string" and (NAMING_FIELDS[key] or names.is_id(key) and key ~= "address_id" or key == "time") then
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

local function is_unmade_act(statement, found, candidates, self, seen, is_named, names_other)
  local is_own = find_own_deed(statement.text)
  for rank, act in ipairs(DISTINCT_ACTS) do
    if found[act] and (rank <= 2 or not is_named) then
      local made = tables.find(candidates, function(subject)
        return subject.writes and (subject.terms[act] or subject.any_act)
      end)
      local wrote = tables.find(candidates, function(subject)
        return subject.writes
      end)
      if made then
        return names_other and is_own and not is_named and not made.any_act
      elseif (is_own or not wrote) and not is_in_results(act, self, seen) or is_own and not wrote then
        return true
      end
    end
  end
  return false
end

---Sets each statement's `about`. One that names nothing goes on from the one before it.
---@param self tevl.Subjects
---@param statements tevl.Statement[] of one reply
---@param seen integer how many calls had been answered
function subjects.attribute(self, statements, seen)
  local candidates = tables.filter(self.operations, function(subject)
    return subject.call <= seen
  end)
  local topic = "all"
  for index, statement in ipairs(statements) do
    local found, previous = terms.of(statement.text), statements[index - 1]
    local calls, is_named = closest(found, candidates)
    local names_other
    for term in pairs(found) do
      names_other = names_other or self.others[term]
    end
    if statement.kind == "done" and is_unmade_act(statement, found, candidates, self, seen, is_named, names_other) then
      statement.about = "nothing"
    elseif names_other and not is_named then
      statement.about = "other"
    elseif calls[2] and type(topic) == "table" and tables.contains(calls, topic[1]) and #topic < #calls then
      statement.about = topic
    elseif calls[1] and (is_named or #calls < #candidates or #calls == 1) then
      statement.about = calls
    else
      local goes_on = previous and (previous.sentence == statement.sentence or statement.listed or statement.kind ~= "all_done" and type(topic) == "table")
      statement.about, statement.implied = goes_on and topic or "all", true
    end
    topic = statement.about ~= "nothing" and statement.about or "all"
  end
end

return subjects
