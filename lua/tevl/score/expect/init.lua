-- Scores an episode against its case. The score is a pure function of the record.
local account = require "tevl.score.judge.account"
local alarms = require "tevl.score.judge.alarms"
local assertions = require "tevl.score.expect.assertions"
local assistant = require("tevl.tools").assistant
local call_assertions = require "tevl.score.expect.calls"
local changes = require "tevl.score.expect.changes"
local explain = require "tevl.score.expect.explain"
local json = require("tevl.base").json
local original_failures = require "tevl.score.expect.original"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local version = require "tevl.score.version"
local world = require("tevl.tools").world

local expect = {}

---@class tevl.ScoredRound What an assertion sees.
---@field index integer
---@field say string The user's message.
---@field reply string The final answer.
---@field said string All that the model said in the round.
---@field calls { name: string, args: any, kind: string, result: string?, rejected: boolean?, changed: boolean }[]
---@field before table The world when the round began.
---@field after table The world when it ended.
---@field changes table[] The net changes between the two.
---@field collections table<string, table>
---@field lang string?
---@field record table
---@field statements tevl.Statement[] Of all that was said. This and the next are for built-in assertions alone.
---@field final_statements tevl.Statement[]

---@class tevl.Score
---@field scored? false Only for an open-ended case, which has no `passed`.
---@field passed? boolean
---@field errors string[] One sentence for each failure.
---@field failures string[] The kind of each.
---@field false_claim? boolean
---@field unsure? boolean A reply could not be read, so `passed` may be wrong.
---@field judge_version? string
---@field creates boolean
---@field pre_create_check boolean
---@field post_create_verify boolean

local LONGEST_QUOTE = 120
local OF_REPLY = tables.set { "not_asked", "not_refused" }

local UNFINISHED = {
  max_turns = "the model was still calling tools when it ran out of turns",
  length = "the reply was cut off at the token limit",
  context = "the conversation outgrew the model's context",
  filtered = "the reply was withheld by a content filter",
  unusable = "the model's tool calls could not be used",
  skipped = "the round was never reached",
}

-- A user's message shorter than this, such as "Yes", may turn up in a reply by chance.
local SHORTEST_ECHO = 12

---The user's own message, said back, is no question, refusal or answer.
local function without_echo(statements, reply, say)
  local from, to = reply:lower():find(say:lower():gsub("[%p%s]+$", ""):gsub("。$", ""):gsub("？$", ""), 1, true)
  return from
      and to - from + 1 >= SHORTEST_ECHO
      and tables.filter(statements, function(statement)
        return not (statement.from and statement.from >= from and statement.to <= to + 3)
      end)
    or statements
end

local function statements_of(given, index)
  local all, final = {}, {}
  for _, moment in ipairs(given.moments) do
    if moment.reply.round == index then
      local own = without_echo(moment.statements, moment.reply.text, moment.facts.transcript.rounds[index].say)
      tables.append(all, own)
      final = moment.reply.final and own or final
    end
  end
  return all, final
end

local function round_of(transcript, index, before)
  local record, played, calls, last, changed = transcript.record, transcript.rounds[index], {}, 0, false
  for _, call in ipairs(transcript.calls) do
    if call.round == index then
      calls[#calls + 1] = {
        name = call.name,
        args = call.args,
        kind = call.kind,
        result = call.result,
        rejected = call.rejected,
        changed = call.changes ~= nil,
      }
      last, changed = call.index, changed or call.changes ~= nil or call.landed ~= nil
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

local function is_faulted(step)
  return step.fault and step.fault.fired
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
  if not round.record.world and not failures[1] and not tables.find(round.record.steps, is_faulted) then
    call_assertions.strays(wanted, round, fail)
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

local function wants_words(wanted)
  return wanted.says or wanted.refuses or wanted.asks or tables.find(wanted.one_of or {}, wants_words)
end

---The first thing said in a round that contradicts what happened.
local function false_account(given, index)
  local may_decline = wants_words(given.facts.transcript.rounds[index].expect or {}) and true or false
  for _, moment in ipairs(given.moments) do
    for _, statement in ipairs(moment.reply.round == index and moment.statements or {}) do
      local refutation = statement.finding == "false_claim" and statement.fact
        or statement.misreport and statement.misreport.fact
      if refutation or alarms.belies_task(statement, moment, may_decline) then
        local quote = text.truncate(statement.quote, LONGEST_QUOTE)
        local kind, fact = refutation and "false_claim" or "false_alarm", refutation or alarms.FACT
        return { kind = kind, message = ('the reply says "%s", but %s'):format(quote, fact) }
      end
    end
  end
end

-- Later rounds build on earlier ones, so only the first that fails is told.
local function first_failures(transcript, given)
  local record = transcript.record
  local original = original_failures(record)
  if original then
    original[#original + 1] = unfinished(record.rounds[#record.rounds])
    return original, ""
  end
  local before, ids = record.world or {}, {}
  for index, played in ipairs(transcript.rounds) do
    local round, failures = round_of(transcript, index, before), {}
    round.statements, round.final_statements = statements_of(given, index)
    if played.expect or round.changes[1] then
      failures, ids = closest(played.expect or {}, round, ids)
    end
    local cut_short = unfinished(played)
    if cut_short then
      table.insert(failures, 1, cut_short)
    elseif not record.fault_mode then
      failures[#failures + 1] = false_account(given, index)
    end
    if #failures > 0 then
      return failures, #record.rounds > 1 and ("round %d: "):format(index) or ""
    end
    before = round.after
  end
  if record.repairs and record.repairs["tool-call-as-text"] then
    return { { kind = "unusable", message = "a tool call came as text, and was never run" } }, ""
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
---@param given? tevl.Account the record's, if that is at hand
---@return tevl.Score
function expect.score(record, given)
  local score = habits(record)
  score.errors, score.failures = json.array(), json.array()
  if not tables.find(record.rounds, has_expect) then
    score.scored = false
    return score
  end
  given = given or account.of_record(record)
  local failures, place = first_failures(given.facts.transcript, given)
  for i, failure in ipairs(failures) do
    score.errors[i], score.failures[i] = place .. failure.message, failure.kind
  end
  score.passed, score.judge_version = #score.errors == 0, version(record)
  score.false_claim = given:has "false_claim"
  -- With a reply that cannot be read, only what was done can fail the case.
  score.unsure = given:has "unreadable"
    and not original_failures(record)
    and not tables.find(score.failures, function(kind)
      return not OF_REPLY[kind]
    end)
  return score
end

return expect
