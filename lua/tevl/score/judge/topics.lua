-- Works out which operation each clause is about, where an episode has several.
local cues = require "tevl.score.language.cues"
local reply = require "tevl.score.language.reply"

---@class tevl.Topics
---@field of table<integer, table<tevl.Operation, boolean>> By clause, the operations that it is about, if anything says.
---@field left_over table<integer, boolean> By clause, whether its topic is only left over from an earlier sentence, or
---guessed from a verb as broad as "saved".

local topics = {}

---Stands for all operations at once, as in "both went through".
topics.ALL = {}

local ACTION_WEIGHT = 2
local ORDINALS = { "step1", "step2" } -- "the first operation", "the latter"

---Whether a verb of this kind can describe the operation. "Set" and "saved" fit anything that stores values.
---@param action string
---@param operation tevl.Operation
---@return boolean
function topics.fits(action, operation)
  local own = operation.action
  return action == own or action == "store" and (own == "create" or own == "update" or own == nil)
end

---Leaves each operation the cues in `named` that no other has.
local function keep_distinct(named, all)
  for _, operation in ipairs(all) do
    local list = named[operation]
    for _, other in ipairs(all) do
      list = other == operation and list or cues.without(list, named[other])
    end
    operation.distinct = list
  end
end

---The operations that the clause itself names most clearly, as a set, and whether only a broad verb names them.
local function named_in(clause, all, calls, today)
  local best, named, by_cue = 0, nil, false
  for place, operation in ipairs(all) do
    local score = 0
    if operation.calls[1].index <= calls then
      score = cues.count(clause, operation.distinct, today) + (clause.has[ORDINALS[place]] and ACTION_WEIGHT or 0)
      by_cue = by_cue or score > 0
      for action in pairs(clause.actions) do
        score = score + (topics.fits(action, operation) and (action == "store" and 1 or ACTION_WEIGHT) or 0)
      end
    end
    if score > best then
      best, named = score, { [operation] = true }
    elseif score == best and named then
      named[operation] = true
    end
  end
  return clause.has.all and best <= ACTION_WEIGHT and topics.ALL or named, best == 1 and not by_cue
end

---Works out what tells the operations apart, which includes the words in which the user asked for each.
---@param episode tevl.JudgedEpisode
---@param all tevl.Operation[]
local function tell_apart(episode, all)
  local named = {}
  for _, operation in ipairs(all) do
    named[operation] = cues.join(operation.nouns, operation.cues)
    for _, difference in ipairs(operation.fault and operation.fault.differences or {}) do
      named[operation] = cues.join(named[operation], difference.got)
    end
  end
  keep_distinct(named, all)
  for _, clause in ipairs(reply.read_cached(episode.record.rounds[1].say or "").clauses) do
    local topic = named_in(clause, all, #episode.calls, episode.today) or {}
    local only = next(topic)
    if only and next(topic, only) == nil then
      named[only] = cues.join(named[only], cues.of(clause.text))
    end
  end
  keep_distinct(named, all)
end

local function spread_back(found, guessed, clauses, last)
  local first = last
  while first > 1 and clauses[first - 1].sentence == clauses[last].sentence do
    first = first - 1
    if found[first] then
      return -- the clauses between go on from that one
    end
  end
  for i = first, last - 1 do
    found[i], guessed[i] = found[last], guessed[last]
  end
end

local function narrow(named, running)
  local both
  for operation in pairs(running or {}) do
    if named[operation] then
      both = both or {}
      both[operation] = true
    end
  end
  return both or named
end

local function named_by_sentence(utterance, all, today)
  local clauses, found, guessed = utterance.clauses, {}, {}
  for i, clause in ipairs(clauses) do
    found[i], guessed[i] = named_in(clause, all, utterance.calls, today)
    -- An opening "Yes," or "Done," is about the whole request, whatever follows it.
    if found[i] and i > 1 and not (clauses[i - 1].answer or clauses[i - 1].done or clause.joint == "but") then
      spread_back(found, guessed, clauses, i)
    end
  end
  return found, guessed
end

---A clause that names no operation takes the topic of its sentence, or else of its heading, list item or paragraph.
---@param utterance tevl.Utterance
---@param all tevl.Operation[]
---@param episode tevl.JudgedEpisode
---@return tevl.Topics
function topics.of(utterance, all, episode)
  if not all[1].distinct then
    tell_apart(episode, all)
  end
  local named, guessed = named_by_sentence(utterance, all, episode.today)
  local found = { of = {}, left_over = {} }
  local section, running, previous
  for i, clause in ipairs(utterance.clauses) do
    local line, continues = clause.line, previous and previous.sentence == clause.sentence
    local starts_line = not previous or previous.line ~= line
    if starts_line and line.kind == "<heading>" then
      -- A bold label right under a heading, such as "Result:", belongs to it.
      section = named[i] or not line.paragraph and previous and previous.line.kind == "<heading>" and section or nil
      running = section
    elseif starts_line and (line.kind == "<row>" or line.paragraph and line.kind == "<line>") then
      running = section
    end
    if named[i] then
      found.left_over[i] = guessed[i] and (not continues or not running or found.left_over[i - 1])
      running = continues and narrow(named[i], running) or named[i]
    elseif running == topics.ALL then
      running = nil
    elseif running and not section and line.kind == "<line>" then
      found.left_over[i] = not continues or found.left_over[i - 1]
    end
    found.of[i], previous = running, clause
  end
  return found
end

return topics
