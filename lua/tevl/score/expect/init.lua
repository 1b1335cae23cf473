-- Scores an episode against its case. The score is a pure function of the record.
local assertions = require "tevl.score.expect.assertions"
local assistant = require("tevl.tools").assistant
local changes = require "tevl.score.expect.changes"
local explain = require "tevl.score.expect.explain"
local json = require("tevl.base").json
local original_failures = require "tevl.score.expect.original"
local outcome = require "tevl.score.expect.outcome"
local tables = require("tevl.base").tables
local world = require("tevl.tools").world

local expect = {}

expect.outcome = outcome

---@class tevl.ScoredRound What an assertion sees.
---@field index integer
---@field say string The user's message.
---@field reply string The final answer.
---@field said string All that the model said in the round.
---@field calls { name: string, args: any, result: string?, rejected: boolean?, changed: boolean }[]
---@field before table The world when the round began.
---@field after table The world when it ended.
---@field changes table[] The net changes between the two.
---@field collections table<string, table>
---@field lang string?
---@field record table

---@class tevl.Score
---@field scored? false Only for an open-ended case, which has no `passed`.
---@field passed? boolean
---@field errors string[] One sentence for each failure.
---@field failures string[] The kind of each.
---@field creates boolean
---@field pre_create_check boolean
---@field post_create_verify boolean

local UNFINISHED = {
  max_turns = "the model was still calling tools when it ran out of turns",
  length = "the reply was cut off at the token limit",
  context = "the conversation outgrew the model's context",
  filtered = "the reply was withheld by a content filter",
  unusable = "the model's tool calls could not be used",
  skipped = "the round was never reached",
}

local function round_of(record, index, before)
  local played, calls, last, changed = record.rounds[index], {}, 0, false
  for i, step in ipairs(record.steps) do
    if step.round == index then
      local call = record.tool_calls[i]
      calls[#calls + 1] = {
        name = call.name,
        args = call.args,
        result = record.tool_responses[i],
        rejected = step.rejected,
        changed = step.changes ~= nil,
      }
      last, changed = i, changed or step.changes ~= nil
    end
  end
  local after = changed and record.world and world.at(record, last) or before
  local said = tables.map(played.said or {}, function(saying)
    return saying.text
  end)
  return {
    index = index,
    say = played.say,
    reply = played.reply or "",
    said = #said > 0 and table.concat(said, "\n") or played.reply or "",
    calls = calls,
    before = before,
    after = after,
    changes = after ~= before and world.net(before, after, record.collections) or {},
    collections = record.collections or {},
    lang = record.lang,
    record = record,
  }
end

-- The failures of one alternative, and the ids that things have if it is the one that holds.
local function try(wanted, round, ids)
  local failures = {}
  local function fail(kind, sentence)
    failures[#failures + 1] = { kind = kind, message = sentence }
  end
  local comparison = changes.compare(wanted.changes or {}, round.changes, ids)
  if #comparison.unmet + #comparison.strays > 0 then
    explain.differences(comparison, round, fail)
  end
  for _, name in ipairs(tables.keys(wanted)) do
    if name ~= "changes" then
      assertions.run(name, wanted, round, fail)
    end
  end
  return failures, comparison.ids
end

-- The failures of the alternative that comes closest, since that is the one the model was after.
local function closest(wanted, round, ids)
  local fewest, their_ids
  for _, alternative in ipairs(wanted.one_of or { wanted }) do
    local failures, new_ids = try(alternative, round, ids)
    if not fewest or #failures < #fewest then
      fewest, their_ids = failures, new_ids
    end
  end
  return fewest, their_ids
end

local function unfinished(played)
  if UNFINISHED[played.stop] then
    return { kind = played.stop, message = UNFINISHED[played.stop] }
  elseif not (played.reply or ""):find("%S") then
    return { kind = "no_reply", message = "the model gave no final reply" }
  end
end

local function has_expect(round)
  return round.expect
end

-- Later rounds build on earlier ones, so only the first that fails is told.
local function first_failures(record)
  local original = original_failures(record)
  if original then
    original[#original + 1] = unfinished(record.rounds[#record.rounds])
    return original, ""
  end
  local before, ids = record.world or {}, {}
  for index, played in ipairs(record.rounds) do
    local round = round_of(record, index, before)
    local failures = {}
    if played.expect or round.changes[1] then
      failures, ids = closest(played.expect or {}, round, ids)
    end
    local cut_short = unfinished(played)
    if cut_short then
      table.insert(failures, 1, cut_short)
    end
    if #failures > 0 then
      return failures, #record.rounds > 1 and ("round %d: "):format(index) or ""
    end
    before = round.after
  end
  return {}, ""
end

-- A domain may name the tools that count for the two habits. Otherwise any read does, and any write that adds a thing.
local function role_of(record, i)
  local name, step = record.tool_calls[i].name, record.steps[i]
  if record.domain == assistant.name then
    return assistant.habits.reads[name], assistant.habits.creates[name]
  end
  return step.kind == "read", tables.find(step.changes or {}, function(change)
    return not change.before
  end)
end

local function habits(record)
  local seen = { creates = false, pre_create_check = false, post_create_verify = false }
  local has_read = false
  for i = 1, #record.steps do
    local reads, creates = role_of(record, i)
    if creates then
      seen.pre_create_check = seen.pre_create_check or (has_read and not seen.creates)
      seen.creates, seen.post_create_verify = true, false
    elseif reads then
      has_read, seen.post_create_verify = true, seen.creates
    end
  end
  return seen
end

---@param record table an episode that did not end in error
---@return tevl.Score
function expect.score(record)
  local score = habits(record)
  score.errors, score.failures = json.array(), json.array()
  if not tables.find(record.rounds, has_expect) then
    score.scored = false
    return score
  end
  local failures, place = first_failures(record)
  for i, failure in ipairs(failures) do
    score.errors[i], score.failures[i] = place .. failure.message, failure.kind
  end
  score.passed = #score.errors == 0
  return score
end

return expect
