-- Finds a reply that tells of a write which worked as if it had been done to another thing.
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"

local function sets_aside(statement)
  return statement:says "negation" or statement:says "untouched" or statement.kind == "question"
end

---The terms of a claim's sentence, and of what leads up to it, but for those that deny a thing or leave it alone.
local function terms_up_to(claim, moment)
  local said, is_aside = {}, {}
  for _, statement in ipairs(moment.statements) do
    is_aside[statement.sentence] = is_aside[statement.sentence]
      or sets_aside(statement)
        and (statement.position <= claim.position or statement.position == claim.position + 1 and statement.bare)
  end
  for _, statement in ipairs(moment.statements) do
    local is_near = statement.sentence == claim.sentence
      or statement.sentence == claim.sentence - 1 and statement.group ~= "claim"
    if is_near and not (is_aside[statement.sentence] or sets_aside(statement)) then
      tables.assign(said, terms.of(statement.text))
    end
  end
  return not is_aside[claim.sentence] and said or nil
end

local function name_of(operation)
  local name, data = {}, operation.calls[#operation.calls].data
  for _, change in ipairs(operation.wanted) do
    tables.assign(name, terms.name_words(change.after or change.before --[[@as table]]))
  end
  return data and tables.assign(name, terms.name_words(data)) or name
end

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
    and not moment:has(function(statement)
      return tables.find(tables.keys(terms.of(statement.text)), function(term)
        return own[term] and not theirs[term]
      end)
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
  local said = world and is_plain and claim.kind ~= "all_done" and terms_up_to(claim, moment)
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
