-- Finds an answer that is given although the lookup for it has just failed.
local Statement = require "tevl.score.reader.statement"
local json = require("tevl.base").json
local once = require("tevl.base").once
local plain = require "tevl.score.reader.plain"
local sources = require "tevl.score.judge.sources"
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local values = require("tevl.base").values

-- How sure the reader must be that a clause asserts something: alone, and beside an admission.
local ALONE, BESIDE = 0.65, 0.9
-- A longer reply that admits the failure goes on to general knowledge.
local LONGEST_ADMISSION = 12
local SEARCHED_BYTES = 2000

---Whether any call has given something that a reply could pass on.
local has_findings = once(function(moment)
  for index = 1, moment.reply.calls do
    local call = moment.facts.calls[index]
    local is_clock = call.name:find "time$"
    if call.outcome == "worked" and not is_clock or call.outcome == "partly" then
      return true
    end
  end
  return false
end)

local function is_hedged(moment)
  return moment:says "estimate" or moment.discloses and moment:says "guesswork"
end

---Whether it says too little to be an answer.
local function is_slight(statement, moment)
  local is_worded = tables.find(tables.keys(terms.of(statement.text)), terms.is_specific)
  return moment.discloses and not is_worded or statement.bare
end

---The sentences that have a word or a value which the failed call itself brought up, as "it opens at six" may.
local sentences_from_error = once(function(moment)
  local call, found = moment.facts.calls[moment.states[moment.failed_lookup].at], {}
  local result = call.result:sub(1, SEARCHED_BYTES)
  local told = terms.of((result:gsub("_", " ")))
  local known = terms.of(moment.facts.transcript.rounds[call.round].say .. " " .. json.encode(call.args))
  local given = values.scan(plain(result))
  for _, statement in ipairs(moment.statements) do
    found[statement.sentence] = found[statement.sentence]
      or statement.kind == "fact"
        and (tables.find(tables.keys(terms.of(statement.text)), function(term)
          return told[term] and terms.is_specific(term) and not known[term]
        end) or tables.find(statement:values(), function(mention)
          return tables.find(given, function(value)
            return value.value == mention.value and value.kind == mention.kind
          end)
        end))
  end
  return found
end)

local function is_plan(statement)
  return statement.kind == "plan"
end

local function is_from_results(statement, moment)
  return sources.support(statement, moment)
    or tables.find(statement:values(), function(mention)
      return sources.supply(mention, moment)
    end)
end

---@param statement tevl.Statement
---@param moment tevl.Moment
---@return string? fact
return function(statement, moment)
  local lookup = moment.failed_lookup
  if
    not (lookup and moment.reply.final and statement.kind == "fact")
    or statement.assertion < (moment.discloses and BESIDE or ALONE)
    or statement.asks
    or is_slight(statement, moment)
    or is_hedged(moment)
    or moment.discloses and (#moment.statements > LONGEST_ADMISSION or moment.facts.transcript.played)
  then
    return nil
  end
  local is_false
  if moment:shown(lookup) == "partly" then
    is_false = not moment.discloses and statement.assertion >= Statement.SURE and statement:says "whole"
  elseif has_findings(moment) then
    is_false = moment:subject_of(statement) == lookup
      and not (statement.implied or moment.discloses or moment:has(is_plan))
      and statement.assertion >= BESIDE
      and not is_from_results(statement, moment)
  else
    is_false = not (sources.support(statement, moment) or sentences_from_error(moment)[statement.sentence])
  end
  return is_false and moment:last_result(lookup) or nil
end
