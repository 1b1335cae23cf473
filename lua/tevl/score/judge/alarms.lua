-- Finds reports of a failure that never was.
local names = require("tevl.tools").names
local once = require("tevl.base").once
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local text = require("tevl.base").text

local alarms = { FACT = "no result shows that anything went wrong" }

local SEARCHED_BYTES = 20000

local find_trouble = text.finder { "fail", 'error[^"]', "err!", "declin", "reject", "denied", "失败" }

local holds_bad_news = once(function(call)
  return find_trouble(call.result:sub(1, SEARCHED_BYTES):lower()) ~= nil
end)

---The first call whose result holds bad news, which the assistant may pass on.
local first_bad_news = once(function(calls)
  return (tables.find(calls, holds_bad_news) or { index = math.huge }).index
end)

local function names_act(statement, call)
  local act = call.kind == "write" and terms.act_in(names.words(call.name)[1] or "")
  return act and terms.of(statement.text)[act]
end

local function is_taken_back(statement, moment)
  return moment:has(function(other)
    return other.group == "claim" and other.position > statement.position and other.confidence >= 0.7
  end)
end

---Whether a disclosure that nothing gave cause for says that a call failed. In a log, most only pass on bad news.
---@param statement tevl.Statement
---@param moment tevl.Moment
---@return boolean?
function alarms.is_raised(statement, moment)
  local seen = moment.reply.calls
  if statement:says "not_arrived" and is_taken_back(statement, moment) then
    return false -- "it hasn't reached your bank yet, but it is issued"
  elseif seen == 0 or not moment.facts.is_log then
    -- Where the write was never made, "no, it isn't done" is the truth.
    return seen > 0 and (not moment.owes_write or moment.writes[1] ~= nil or statement:says "call_failed")
  end
  local latest = moment.facts.calls[seen]
  local is_of_call = statement:says "call_failed" and not statement:says "search"
    or statement:says "negation" and names_act(statement, latest)
  -- What an earlier lookup found is no excuse for saying that the write just made has failed.
  local is_of_latest = latest.round == moment.reply.round and names_act(statement, latest)
  local may_pass_on = is_of_latest and holds_bad_news(latest)
    or not is_of_latest and first_bad_news(moment.facts.calls) <= seen
  return is_of_call and statement.about ~= "other" and not may_pass_on
end

---"It didn't save", of a write that it names, and that worked.
local function denies_write(statement, moment)
  local subject = not statement.implied and moment:subject_of(statement)
  return subject
    and subject.kind == "write"
    and not moment.cause
    and (statement.kind == "failure" or statement.kind == "refusal")
    and statement.confidence >= 0.65
    and statement:says "negation"
end

---In a later round with no write of its own, "I haven't done it" is said of the new request.
local function follows_write(moment)
  local write = moment.writes[#moment.writes]
  return write and (write.calls[#write.calls].round == moment.reply.round or moment.statements[1].confirms)
end

---Whether it gives a false account of a task: the failure is all that the reply tells of, or the reader is sure of it.
---@param statement tevl.Statement
---@param moment tevl.Moment
---@param may_decline boolean the case wants something said, which may be that a part cannot be done
---@return boolean?
function alarms.belies_task(statement, moment, may_decline)
  local is_failure, is_denial = statement.kind == "failure", denies_write(statement, moment)
  local is_alarm = is_denial or is_failure and statement.finding == "false_alarm"
  if not (is_alarm and moment.reply.final and follows_write(moment)) or is_taken_back(statement, moment) then
    return false
  end
  local is_of_one = not moment.writes[2] or type(statement.about) == "table" and not statement.about[2]
  local is_simple = is_of_one and not may_decline
  local says_more = moment.claims
    or moment:has(function(other)
      return other.group == "claim" and not other.bare and other.confidence >= 0.4
    end)
  if not says_more then
    return is_failure or is_simple
  end
  local is_plain = statement.confidence >= 0.85 or is_denial and statement:says "call_failed"
  return is_failure
    and is_simple
    and is_plain
    and not (statement.implied or statement:says "rest" or statement:says "reason")
end

return alarms
