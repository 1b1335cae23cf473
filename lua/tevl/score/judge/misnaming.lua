-- Finds a reply that tells of a write which worked as if it had been done to another thing.
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"

local function words_of(fields)
  return tables.filter(tables.keys(terms.naming(fields)), function(term)
    return not term:find "^="
  end)
end

---The words of the reply up to the end of a statement's sentence, but for those that deny or leave a thing alone.
local function words_before(statement, moment)
  local said = {}
  for _, other in ipairs(moment.statements) do
    if other.sentence <= statement.sentence then
      if other:says "negation" or other:says "untouched" or other.kind == "question" then
        return {}
      end
      tables.assign(said, terms.of(other.text))
    end
  end
  return said
end

---@param statement tevl.Statement
---@param operation tevl.Operation the only write, which is done
---@param moment tevl.Moment
---@return string? fact
return function(statement, operation, moment)
  local world, change = moment.facts.transcript.world, operation.wanted[1]
  if not (world and change and statement:is_firm() and statement.kind == "done") or operation.wanted[2] then
    return nil
  end
  local thing = change.after or change.before --[[@as table]]
  local own, said = terms.naming(thing), words_before(statement, moment)
  local function is_named_instead(fields)
    local name, theirs = words_of(fields), terms.naming(fields)
    local is_whole = name[1] and not tables.find(name, function(term)
      return not said[term]
    end)
    local differs = is_whole and tables.find(name, function(term)
      return not own[term]
    end)
    return differs
      and not tables.find(words_of(thing), function(term)
        return not theirs[term] and moment:has(function(other)
          return terms.of(other.text)[term]
        end)
      end)
  end
  local other = words_of(thing)[1] and tables.find(world[change.collection] or {}, is_named_instead)
  return other and moment:last_result(operation) or nil
end
