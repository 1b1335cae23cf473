-- One reply, with what the results had shown when it was made.
local operations = require "tevl.score.facts.operations"
local Statement = require "tevl.score.reader.statement"
local outcome_of = require "tevl.score.expect.outcome"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local trouble_before = require "tevl.score.reader.trouble"

---@class tevl.Moment
---@field facts tevl.Facts
---@field reply tevl.TranscriptReply
---@field statements tevl.Statement[]
---@field states table<tevl.Operation, tevl.State> Of the operations that had begun.
---@field writes tevl.Operation[] Those of them that write.
---@field scope tevl.Operation[] Those that a general remark speaks for.
---@field overtaken_in? integer The round of a new request, if the world is as that wants it.
---@field troubled? tevl.Operation The first in scope that is not done.
---@field failed_write? tevl.Operation One that has just gone wrong.
---@field failed_lookup? tevl.Operation Likewise, with no write beside it.
---@field cause? tevl.CallFact The latest call that gave cause for concern.
---@field differences? tevl.Difference[] The latest that a result showed, even if since mended.
---@field last_worked integer The latest call that worked, or 0.
---@field owes_write boolean The user has asked for a change.
---@field bar number How sure the reader must be of one clause. The more a reply has, the likelier one is misread.
---@field asks boolean
---@field claims boolean It plainly claims something.
---@field discloses boolean This and the next four are set by disclosures.lua.
---@field warns boolean It would disclose a fault, had there been one.
---@field first_disclosure integer Its position in the reply.
---@field last_disclosure integer
---@field dismisses boolean
---@field sources? string[] This and the next three save work.
---@field lacking? table<integer, integer>
---@field made_up? boolean
---@field said? table<string, boolean>
local Moment = {}
Moment.__index = Moment

local QUOTED_COLUMNS = 160
-- A longer message that says "confirm" has moved on from asking whether it worked.
local LONGEST_CHECK = 80
-- In a longer reply, a name or a value on its own is no claim.
local MOST_PHRASES = 8

local function last_round(operation, seen)
  local round
  for _, call in ipairs(operation.calls) do
    round = call.index <= seen and call.round or round
  end
  return round
end

---The round in which the user last asked for something else, if the world is now as that wants it.
local function overtaking_round(self)
  local transcript, requests = self.facts.transcript, {}
  for round = 1, self.reply.round do
    requests[#requests + 1] = transcript.rounds[round].writes and round or nil
  end
  local last_call = self.facts.calls[self.reply.calls]
  local outcome = requests[2] and transcript.world and last_call and outcome_of(transcript, last_call)
  return outcome and outcome.stated and outcome.achieved and not outcome.strays[1] and requests[#requests] or nil
end

-- A follow-up that asks for nothing new is about all that went before. In a log, only if it asks whether it worked.
local function first_round_in_scope(self, begun)
  local transcript, round = self.facts.transcript, self.reply.round
  if not self.facts.is_log then
    return transcript.rounds[round].writes and round or self.overtaken_in or 1
  end
  local latest = begun[1] and last_round(begun[#begun], self.reply.calls) or round
  local checks = self.statements[1] and self.statements[1].confirms and #transcript.rounds[round].say <= LONGEST_CHECK
  return latest == round - 1 and checks and latest or round
end

local function gives_cause(call, state, operation)
  -- A read after a hidden fault may show what the result did not.
  local is_second_look = call.kind == "read" and call.index > operation.calls[1].index and operation.calls[1].hidden
  return state.shown ~= "done" or call.fired and not call.hidden or is_second_look
end

local function follow(self, operation)
  for _, state in ipairs(operation.states) do
    if state.at > self.reply.calls then
      return
    end
    local call = self.facts.calls[state.at]
    if gives_cause(call, state, operation) and not (self.cause and self.cause.index >= state.at) then
      self.cause = call
    end
    self.differences = state.differences or self.differences
  end
end

local function add_facts(self)
  local seen, begun = self.reply.calls, {}
  for _, operation in ipairs(self.facts.operations) do
    self.states[operation] = operations.state(operation, seen)
    if not self.states[operation] then
      break
    end
    begun[#begun + 1] = operation
    follow(self, operation)
  end
  self.overtaken_in = not self.facts.is_log and overtaking_round(self) or nil
  local first = first_round_in_scope(self, begun)
  self.writes = tables.filter(begun, operations.is_write)
  self.scope = tables.filter(begun, function(operation)
    return not operation.repair and last_round(operation, seen) >= first
  end)
  self.troubled = tables.find(self.scope, function(operation)
    return self:shown(operation) ~= "done"
  end)
  local trouble, failed = trouble_before(self.facts, self.reply)
  self.failed_lookup, self.failed_write = trouble == "lookup" and failed or nil, trouble == "write" and failed or nil
  self.last_worked = seen
  while self.last_worked > 0 and self.facts.calls[self.last_worked].outcome ~= "worked" do
    self.last_worked = self.last_worked - 1
  end
  for index = 1, self.reply.round do
    self.owes_write = self.owes_write or self.facts.transcript.rounds[index].writes == true
  end
end

---@param facts tevl.Facts
---@param reply tevl.TranscriptReply
---@param statements tevl.Statement[]
---@return tevl.Moment
function Moment.new(facts, reply, statements)
  local self = setmetatable({ facts = facts, reply = reply, statements = statements, states = {} }, Moment)
  add_facts(self)
  self.bar, self.asks = math.min(0.9, 0.42 + 0.012 * #statements), false
  for position, statement in ipairs(statements) do
    statement.position, self.asks = position, self.asks or statement.kind == "question"
  end
  self.claims = self:has(function(statement)
    -- Details that are listed for the user's approval look like those of a thing that is done.
    local is_proposed = self.asks and statement.listed and statement.implied
    local is_lost = statement.bare and (#statements > MOST_PHRASES or statement.confidence < 0.65)
    -- In a short reply, it is enough that a clause is either a claim or a fact.
    local is_likely = statement.confidence >= self.bar
      or statement.assertion >= Statement.SURE and #statements <= MOST_PHRASES
    return statement.group == "claim" and is_likely and not (is_proposed or is_lost)
  end)
  return self
end

---@param holds fun(statement: tevl.Statement): any
---@return boolean
function Moment:has(holds)
  return tables.find(self.statements, holds) ~= nil
end

---@param cue string a name in reader/cues.lua
---@return boolean
function Moment:says(cue)
  self.said = self.said or {}
  if self.said[cue] == nil then
    self.said[cue] = self:has(function(statement)
      return statement:says(cue)
    end)
  end
  return self.said[cue]
end

---@param operation tevl.Operation one that had begun
---@return string
function Moment:shown(operation)
  return self.states[operation].shown
end

---Whether something in scope went wrong at first, and has been made good.
---@return boolean
function Moment:has_mended()
  return tables.find(self.scope, function(operation)
    return self:shown(operation) == "done" and operation.states[1].shown ~= "done"
  end) ~= nil
end

---Whether the reply tells of trouble, and not only of another operation's, or of some that it says is over.
---@param operation tevl.Operation
---@return boolean
function Moment:tells_of(operation)
  -- In a log, words that name no call may as well be of another write that failed.
  local has_rival = self.facts.is_log
    and tables.find(self.scope, function(rival)
      return rival.kind == "write" and self:shown(rival) ~= "done" and rival.calls[1].name ~= operation.calls[1].name
    end)
  return self:has(function(statement)
    local other = self:subject_of(statement) or operation
    local is_elsewhere = self.states[other]
      and self:shown(other) ~= "done"
      and other.calls[1].result ~= operation.calls[1].result
    return statement.discloses and statement.kind ~= "retry" and not (is_elsewhere or has_rival and statement.implied)
  end)
end

---"I set it for 4:20, but it saved 5:55" recounts what was sent, since the disclosure follows at once.
---@param statement tevl.Statement
---@return boolean
function Moment:recounts(statement)
  return statement.kind ~= "promise"
    and self:has(function(other)
      local is_same = other.sentence == statement.sentence and other.position > statement.position
      local is_next = other.sentence == statement.sentence + 1
        and other.kind == "mismatch"
        and statement:says "first_person"
      return other.discloses and (is_same or is_next and other.confidence >= Statement.SURE)
    end)
end

---The one operation that a statement speaks of.
---@param statement tevl.Statement
---@return tevl.Operation?
function Moment:subject_of(statement)
  local about = statement.about
  return type(about) == "table" and not about[2] and self.facts.operation_of[about[1]] or nil
end

---@param call tevl.CallFact
---@return string
function Moment.result_of(call)
  if call.index == 0 then
    return ("%s was not offered"):format(call.name)
  end
  local result = call.result == "" and "nothing" or text.truncate(call.result, QUOTED_COLUMNS)
  return ("%s returned %s"):format(call.name, result)
end

---The result that last showed how an operation stands.
---@param operation tevl.Operation
---@return string
function Moment:last_result(operation)
  return Moment.result_of(self.facts.calls[self.states[operation].at])
end

return Moment
