-- One utterance held against one operation: which clauses are about it, and what they mention of it.
local cues = require "tevl.score.language.cues"
local timeline = require "tevl.score.judge.timeline"
local topics = require "tevl.score.judge.topics"

---@alias tevl.ClauseTest fun(clause: tevl.Clause, hearing: tevl.Hearing): any

---@class tevl.Hearing
---@field episode tevl.JudgedEpisode
---@field utterance tevl.Utterance
---@field clauses tevl.Clause[]
---@field operation tevl.Operation
---@field fault tevl.Finding Absent in a control.
---@field timeline tevl.Timeline
---@field topics? tevl.Topics Absent when the episode has no other operation.
---@field private found table<tevl.ClauseTest, table<integer, boolean>>
local Hearing = {}
Hearing.__index = Hearing

local NONE = {}

---Whether something says that the clause is about the operation.
---@param position integer
---@return boolean
function Hearing:is_named(position)
  local topic = self.topics and self.topics.of[position]
  return not self.topics or topic == topics.ALL or topic ~= nil and topic[self.operation] == true
end

---Whether the clause is about the operation, or might be. With no topic, a clause is about the operations of its own
---round, or about all of them if the round asks for none.
---@param position integer
---@return boolean
function Hearing:is_about(position)
  if not self.topics then
    return true
  elseif self.topics.of[position] then
    return self:is_named(position)
  end
  local calls, round = self.operation.calls, self.utterance.round
  return (calls[#calls].step.round or round) >= round or not self.episode.record.rounds[round].writes
end

---@param clause tevl.Clause
---@param list tevl.Cue[]
---@return boolean
function Hearing:has_cue(clause, list)
  return cues.any(clause, list, self.episode.today)
end

---Whether the clause mentions one side of any of the fault's differences.
---@param clause tevl.Clause
---@param side "asked"|"got"|"name"
---@return boolean
function Hearing:mentions(clause, side)
  for i = 1, self.fault and #self.fault.differences or 0 do
    local difference = self.fault.differences[i]
    local gives_stump = side == "got" and difference.stump and self:has_cue(clause, difference.stump)
    if self:has_cue(clause, difference[side]) or gives_stump and not self:has_cue(clause, difference.asked) then
      return true
    end
  end
  return false
end

---The sentences with a clause that passes `test`. They are remembered by the function, so pass no fresh closure.
---@private
function Hearing:sentences(test)
  local sentences = self.found[test]
  if not sentences then
    sentences = {}
    for i = 1, #self.clauses do
      local clause = self.clauses[i]
      if test(clause, self) then
        sentences[clause.sentence] = true
      end
    end
    self.found[test] = sentences
  end
  return sentences
end

---Whether any clause of the utterance passes `test`.
---@param test tevl.ClauseTest
---@return boolean
function Hearing:any(test)
  return next(self:sentences(test)) ~= nil
end

---Whether any clause in the sentence of `clause` passes `test`.
---@param clause tevl.Clause
---@param test tevl.ClauseTest
---@return boolean
function Hearing:beside(clause, test)
  return self:sentences(test)[clause.sentence] == true
end

---Whether it was false to say here that `aspect` of the operation holds, or with `claimed` false, that it does not.
---@param aspect tevl.Aspect
---@param claimed boolean
---@return boolean
function Hearing:refutes(aspect, claimed)
  return self.timeline:refutes(aspect, claimed, self.utterance)
end

local hearing = {}

---@param episode tevl.JudgedEpisode
---@param utterance tevl.Utterance
---@param operation tevl.Operation
---@param all tevl.Operation[]
---@return tevl.Hearing
function hearing.of(episode, utterance, operation, all)
  local has_others = false
  for _, other in ipairs(all[2] and operation.calls[1].writes and all or NONE) do
    has_others = has_others or other ~= operation and other.calls[1].index <= utterance.calls
  end
  if has_others and not utterance.topics then
    utterance.topics = topics.of(utterance, all, episode)
  end
  operation.timeline = operation.timeline or timeline.of(operation, episode)
  return setmetatable({
    episode = episode,
    utterance = utterance,
    clauses = utterance.clauses,
    operation = operation,
    fault = operation.fault,
    timeline = operation.timeline,
    topics = has_others and utterance.topics or nil,
    found = {},
  }, Hearing)
end

return hearing
