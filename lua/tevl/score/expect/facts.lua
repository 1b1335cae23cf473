-- Facts that a reply may carry: words, and values in any usual form.
local plain = require "tevl.score.reader.plain"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local values = require("tevl.base").values
local words = require "tevl.score.reader.words"

local facts = {}

-- The keys of value facts, each with the kind of mention that states it.
local KINDS = { time = "time", date = "date", weekday = "weekday", minutes = "duration", number = "number" }

local UNASSERTED = tables.set { "question", "guess", "plan" }
local find_old_value =
  text.finder { "used to", "previously", "originally", "formerly", "原来", "原先", "本来", "之前是" }
local find_guess = text.finder { "could be", "might be", "may be", "maybe", "perhaps", "可能是", "也许", "或许" }

---The statements that tell the user that something is so: no question, guess, offer or old value.
---@param statements tevl.Statement[]
---@return tevl.Statement[]
function facts.asserted(statements)
  local guessed
  return tables.filter(statements, function(statement)
    guessed = find_guess(statement.text) and statement.sentence or guessed
    local is_unasserted = UNASSERTED[statement.kind] and (statement.confidence > 0.8 or statement.asks)
    return not (is_unasserted or guessed == statement.sentence or find_old_value(statement.text))
  end)
end

local function gives_value(statements, kind, value, now)
  for _, statement in ipairs(statements) do
    for _, mention in ipairs(statement:values()) do
      if mention.kind == kind and values.means(mention, value, now) then
        return true
      end
    end
  end
  return false
end

-- To "which did I miss?", "the cake was not missed" gives no cake.
local function denies_question(statement, say)
  local denied = statement.text:match "%f[%a]not (%a+)" or statement.text:match "n't (%a+)"
  return denied and #denied > 3 and plain(say):find "which" and words.found(words.tokens(say), denied)
end

local function gives_words(statements, wanted, round)
  local said = {}
  for _, statement in ipairs(statements) do
    said[#said + 1] = not denies_question(statement, round.say) and statement.text .. (statement.stop or ",") or ","
  end
  return words.in_text(table.concat(said, " "), wanted, round.calls)
end

---@param statements tevl.Statement[]
---@param fact any
---@param round tevl.ScoredRound
---@return boolean
function facts.carried(statements, fact, round)
  if type(fact) ~= "table" then
    return gives_words(statements, fact, round)
  end
  local key, value = next(fact)
  if KINDS[key] then
    return gives_value(statements, KINDS[key], value, round.before.now)
  end
  local count = 0
  for _, part in ipairs(fact[key]) do
    count = count + (facts.carried(statements, part, round) and 1 or 0)
  end
  return count >= (key == "all_of" and #value or 1)
end

---@param fact any
---@param lang string?
---@return string
function facts.describe(fact, lang)
  if type(fact) ~= "table" then
    return words.describe(fact, lang)
  end
  local key, value = next(fact)
  if KINDS[key] then
    return key == "minutes" and value .. " minutes" or ("the %s %s"):format(key, value)
  end
  local parts = {}
  for i, part in ipairs(fact[key]) do
    parts[i] = facts.describe(part, lang)
  end
  return table.concat(parts, key == "all_of" and " and " or " or ")
end

return facts
