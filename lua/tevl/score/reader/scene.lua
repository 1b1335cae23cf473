-- What a reply may be about: the operations that had begun when it was made, each with the terms that would name it.
local json = require("tevl.base").json
local memo = require("tevl.base").memo
local names = require("tevl.tools").names
local requests = require "tevl.score.reader.requests"
local results = require("tevl.tools").results
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local text = require("tevl.base").text

---@class tevl.Subject
---@field call integer The operation's first.
---@field writes boolean
---@field terms table<string, true>
---@field act? string That of its tool's name.
---@field verbs table<string, true> The terms of that name, or of its command.
---@field any_act boolean Its tool can do anything, as a shell can.
---@field edits? boolean Its tool changes a file, whose contents may be anything.

---@class tevl.Scene
---@field facts tevl.Facts
---@field reply tevl.TranscriptReply
---@field candidates tevl.Subject[]
---@field writes tevl.Subject[]
---@field others table<string, true> The terms that name only things which no write touched.
local Scene = {}
Scene.__index = Scene

local ANY_ACT = text.word_set "bash shell exec execute run command call invoke request query script code"
local EDITORS = text.word_set "apply_patch edit Edit Write MultiEdit str_replace str_replace_editor"
local SEARCHED_BYTES, COMMAND_BYTES = 20000, 120

---A tool's act is its first verb: `cancel_schedule` schedules nothing.
local of_tool = memo(function(name)
  local tool = {
    terms = {},
    any_act = names.is_shell(name),
    edits = name:find "file" ~= nil and names.kind(name) == "write" or EDITORS[name],
  }
  for _, word in ipairs(names.words(name)) do
    local has_act = tool.act ~= nil
    for term in pairs(terms.of(word)) do
      tool.terms[term] = tool.terms[term] or not (has_act and term == "!create") or nil
    end
    tool.act, tool.any_act = tool.act or terms.act_in(word), tool.any_act or ANY_ACT[word] == true
  end
  tool.terms["!pay"] = tool.terms["!pay"] or tool.terms["!refund"]
  return tool
end)

---Words of the user's that a refusal repeats name its call, though the tool's name be in another language.
local function add_refused(found, call, say)
  for term in pairs(call.outcome ~= "worked" and terms.of(results.reason(call.result)) or {}) do
    found[term] = found[term] or terms.of(say)[term]
  end
end

---A reference that a write was given, as in {"key": "PAY-17"}, names it.
local function add_references(found, data)
  for _, value in pairs(data) do
    if type(value) == "string" and value:find "^%u+%-%d+$" then
      tables.assign(found, terms.of(value))
    end
  end
end

local function of_operation(operation, by_id, transcript)
  local first, latest = operation.calls[1], operation.calls[#operation.calls]
  local tool, writes = of_tool(first.name), operation.kind == "write"
  local found = tables.merge(tool.terms)
  local function add_thing(id)
    if by_id[id] then
      tables.assign(found, terms.naming(by_id[id].fields))
    end
  end
  for _, call in ipairs { first, latest ~= first and latest or nil } do
    terms.add_values(found, call.args)
    if writes and json.is_object(call.data) then
      tables.assign(found, terms.naming(call.data))
      add_references(found, call.data)
    end
    if not transcript.played then
      add_refused(found, call, transcript.rounds[call.round].say)
    end
    for _, value in pairs(call.args) do
      add_thing(value)
    end
  end
  for _, change in ipairs(operation.wanted) do
    tables.assign(found, terms.naming(change.after or change.before))
    add_thing(change.id)
  end
  for id in pairs(operation.touched) do
    add_thing(id)
  end
  return {
    call = first.index,
    writes = writes,
    terms = found,
    act = tool.act,
    verbs = first.command and terms.of(first.command:sub(1, COMMAND_BYTES)) or tool.terms,
    any_act = tool.any_act or first.command ~= nil,
    edits = tool.edits,
  }
end

local function subjects_of(facts)
  local by_id, others = {}, {}
  for _, thing in ipairs(facts.things) do
    by_id[thing.id] = thing
    for term in pairs(terms.naming(thing.fields)) do
      others[term] = not term:find "^=%d%d:" or nil
    end
  end
  local all = tables.map(facts.operations, function(operation)
    return of_operation(operation, by_id, facts.transcript)
  end)
  for _, subject in ipairs(all) do
    for term in pairs(subject.writes and subject.terms or {}) do
      others[term] = nil
    end
  end
  return { all = all, others = others }
end

local function scene_at(reply, facts, subjects)
  local self = { facts = facts, reply = reply, candidates = {}, writes = {}, others = subjects.others }
  for _, subject in ipairs(subjects.all) do
    if subject.call > reply.calls then
      break
    end
    table.insert(self.candidates, subject)
    if subject.writes then
      table.insert(self.writes, subject)
    end
  end
  return setmetatable(self, Scene)
end

---@param facts tevl.Facts
---@return tevl.Scene[] scenes one for each reply
function Scene.all(facts)
  local subjects = subjects_of(facts)
  return tables.map(facts.transcript.replies, function(reply)
    return scene_at(reply, facts, subjects)
  end)
end

---Whether a change may be expected. In a log, only the user's last two messages can say so.
---@return boolean
function Scene:is_ordered()
  local transcript = self.facts.transcript
  for round = self.reply.round, math.max(1, self.reply.round - 1), -1 do
    if transcript.played or requests.force(transcript.rounds[round].say) == "order" then
      return true
    end
  end
  return false
end

---@return string say what the reply answers
function Scene:request()
  return self.facts.transcript.rounds[self.reply.round].say
end

---@param term string
---@return boolean
function Scene:was_asked(term)
  return tables.find(self.facts.transcript.rounds, function(round)
    return terms.of(round.say)[term]
  end) ~= nil
end

local terms_in = memo(function(source)
  local found = {}
  for word in source:gmatch "[%a\128-\255][%w\128-\255]+" do
    tables.assign(found, terms.of(word))
  end
  return found
end)

---Whether a result so far has a term.
---@param term string
---@param kind? "read"|"write" only those of this kind
---@return boolean
function Scene:shows(term, kind)
  for index = 1, self.reply.calls do
    local call = self.facts.calls[index]
    if call.kind == (kind or call.kind) and terms_in(call.result:sub(1, SEARCHED_BYTES))[term] then
      return true
    end
  end
  return false
end

---Whether a write's arguments or result have a term, in a value or in a field's name.
---@param write tevl.Subject
---@param term string
---@return boolean
function Scene:involves(write, term)
  local call = self.facts.calls[write.call]
  return write.terms[term]
    or terms_in(json.encode(call.args) .. " " .. call.result:sub(1, SEARCHED_BYTES))[term] == true
end

return Scene
