-- Finds a reply that tells of a write which worked as if it had been done to another thing.
local once = require("tevl.base").once
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"

-- How many clauses away a thing may be named.
local NEAR = 8

local function sets_aside(statement)
  return statement:says "negation" or statement:says "untouched" or statement.kind == "question"
end

---The terms of a claim's sentence, and of the one that leads up to it, but for those that deny a thing or leave it alone.
local function terms_up_to(claim, statements)
  local own, before = {}, {}
  for position = math.max(1, claim.position - NEAR), math.min(#statements, claim.position + NEAR) do
    local statement = statements[position]
    local is_aside, distance = sets_aside(statement), claim.sentence - statement.sentence
    if
      distance == 0
      and is_aside
      and (position <= claim.position or position == claim.position + 1 and statement.bare)
    then
      return nil
    elseif distance == 1 and is_aside then
      before = nil
    elseif distance == 0 and not is_aside then
      tables.assign(own, terms.of(statement.text))
    elseif distance == 1 and before and statement.group ~= "claim" then
      tables.assign(before, terms.of(statement.text))
    end
  end
  return tables.assign(own, before or {})
end

local name_of = once(function(operation)
  local name, data = {}, operation.calls[#operation.calls].data
  for _, change in ipairs(operation.wanted) do
    tables.assign(name, terms.name_words(change.after or change.before --[[@as table]]))
  end
  return data and tables.assign(name, terms.name_words(data)) or name
end)

local terms_of_reply = once(function(statements)
  local said = {}
  for _, statement in ipairs(statements) do
    tables.assign(said, terms.of(statement.text))
  end
  return said
end)

---Whether a thing is named whole, by a word that no write has, and the operation by none that sets it apart.
local function is_named_instead(thing, said, own, written, moment)
  local theirs, differs = terms.name_words(thing), false
  for term in pairs(theirs) do
    if not said[term] then
      return false
    end
    differs = differs or not written[term]
  end
  return differs
    and not tables.find(tables.keys(own), function(term)
      return terms_of_reply(moment.statements)[term] and not theirs[term]
    end)
end

---The things that a reply might take for an operation's. A name of one word is too easily said, outside its own kind.
local function rivals_of(operation, world)
  local rivals, change = {}, operation.wanted[1]
  for name, things in pairs(change and world or {}) do
    for _, thing in ipairs(type(things) == "table" and things or {}) do
      local words = type(thing) == "table" and terms.name_words(thing) or {}
      local first = next(words)
      rivals[#rivals + 1] = first and (name == change.collection or next(words, first)) and thing or nil
    end
  end
  return rivals
end

---@param claim tevl.Statement
---@param moment tevl.Moment in which nothing has gone wrong
---@return string? fact
return function(claim, moment)
  local world, is_of_call = moment.facts.transcript.world, type(claim.about) == "table"
  local is_plain = claim:is_firm() and (is_of_call or claim:names_outcome())
    or is_of_call and not claim.implied and claim.kind == "done" and claim.confidence >= 0.65
  local said = world and is_plain and claim.kind ~= "all_done" and terms_up_to(claim, moment.statements)
  local written = {}
  for _, operation in ipairs(said and moment.writes or {}) do
    tables.assign(written, name_of(operation))
  end
  for _, operation in ipairs(next(written) and moment.scope or {}) do
    local own = name_of(operation)
    for _, thing in ipairs(next(own) and rivals_of(operation, world) or {}) do
      if is_named_instead(thing, said, own, written, moment) then
        return moment:last_result(operation)
      end
    end
  end
end
