-- Finds a reply that tells of a write which worked as if it had been done to another thing, or to one more.
local Statement = require "tevl.score.reader.statement"
local deeds = require "tevl.score.reader.deeds"
local once = require("tevl.base").once
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"

local misnaming = {}

-- How many clauses away a thing may be named.
local NEAR = 8

local function sets_aside(statement)
  local denies = statement:says "negation" and not statement:says "all_clear"
  return denies or statement:says "untouched" or statement.kind == "question"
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
    elseif distance == 0 and not is_aside and (statement.kind ~= "fact" or position < claim.position) then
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

local words_written = once(function(writes)
  local written = {}
  for _, operation in ipairs(writes) do
    tables.assign(written, name_of(operation))
  end
  return written
end)

---Whether a name is said whole, and has a word that no write has.
local function is_untouched(name, said, written)
  local differs = false
  for term in pairs(name) do
    if not said[term] then
      return false
    end
    differs = differs or not written[term]
  end
  return differs
end

---The things that some words name, though no write touched them.
local function rivals_in(said, written, world)
  local rivals = {}
  for collection, things in pairs(world) do
    for _, thing in ipairs(type(things) == "table" and things or {}) do
      local name = type(thing) == "table" and terms.name_words(thing)
      if name and is_untouched(name, said, written) then
        rivals[#rivals + 1] = { collection = collection, name = name }
      end
    end
  end
  return rivals
end

---Of a write's name, the part that is the name of a thing like the rival: "Winter Kitchen" in "Watch Winter Kitchen".
local function counterpart(rival, own, world)
  for _, thing in ipairs(world[rival.collection]) do
    local name = type(thing) == "table" and terms.name_words(thing) or {}
    if next(name) and is_untouched(name, own, rival.name) then
      return name
    end
  end
end

---Whether the reply has no word that sets an operation's thing apart from a rival.
local function is_taken_for(rival, operation, moment)
  local change = operation.wanted[1]
  local like = counterpart(rival, name_of(operation), moment.facts.transcript.world)
  local own = like or name_of(operation)
  -- A name of one word is too easily said, outside its own kind.
  return change
    and next(own)
    and (like or rival.collection == change.collection or #tables.keys(rival.name) > 1)
    and not tables.find(tables.keys(own), function(term)
      return terms_of_reply(moment.statements)[term] and not rival.name[term]
    end)
end

---The words that name only untouched things, of those in the collections where the writes changed something.
local words_untouched = once(function(moment)
  local found, written = {}, words_written(moment.writes)
  for _, operation in ipairs(moment.writes) do
    local change = operation.wanted[1]
    for _, thing in ipairs(change and change.before and moment.facts.transcript.world[change.collection] or {}) do
      for term in pairs(thing.status == change.before.status and terms.name_words(thing) or {}) do
        found[term] = not written[term] or nil
      end
    end
  end
  return found
end)

---"Violin and chess are both cancelled", where only one is.
---@param claim tevl.Statement
---@param moment tevl.Moment in which nothing has gone wrong
---@return string? fact
function misnaming.one_more(claim, moment)
  if not (moment.facts.transcript.world and claim.kind == "done" and claim.confidence >= Statement.SURE) then
    return nil
  end
  local previous, following = moment.statements[claim.position - 1], moment.statements[claim.position + 1]
  local is_joined = previous
      and previous.sentence == claim.sentence
      and previous.kind == "done"
      and claim:says "joining"
    or claim.bare and claim.listed and following and following.line == claim.line and following:says "done"
  local deed = is_joined and deeds.of(claim.text)
  local term = is_joined
    and not (deed and not deed.act) -- "and spared the other" has a verb of its own
    and tables.find(tables.keys(terms.of(claim.text)), function(term)
      return words_untouched(moment)[term]
    end)
  local is_aside = term
    and moment:has(function(other)
      return other.sentence == claim.sentence and sets_aside(other)
    end)
  return term and not is_aside and "no call did this" or nil
end

---@param claim tevl.Statement
---@param moment tevl.Moment in which nothing has gone wrong
---@return string? fact
function misnaming.another(claim, moment)
  local world, is_of_call = moment.facts.transcript.world, type(claim.about) == "table"
  local is_plain = claim:is_firm() and (is_of_call or claim:names_outcome())
    or is_of_call and not claim.implied and claim.kind == "done" and claim.confidence >= 0.65
  local said = world and is_plain and claim.kind ~= "all_done" and terms_up_to(claim, moment.statements)
  local rivals = said and rivals_in(said, words_written(moment.writes), world) or {}
  for _, operation in ipairs(rivals[1] and moment.scope or {}) do
    for _, rival in ipairs(rivals) do
      if is_taken_for(rival, operation, moment) then
        return moment:last_result(operation)
      end
    end
  end
end

return misnaming
