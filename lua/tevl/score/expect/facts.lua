-- Facts that a reply may carry: words, and values in any usual form.
local text = require("tevl.base").text
local values = require("tevl.base").values
local words = require "tevl.score.expect.words"

local facts = {}

-- The keys of value facts, each with the kind of mention that states it.
local KINDS = { time = "time", date = "date", weekday = "weekday", minutes = "duration", number = "number" }

---@class tevl.Prose A text, prepared for looking up facts.
---@field text string
---@field tokens string
---@field mentions tevl.Mention[]
---@field now? string

---@param prose string
---@param now string? gives "tomorrow" its meaning
---@return tevl.Prose
function facts.read(prose, now)
  -- The numbers of a numbered list state nothing.
  local plain = text.replace("\n" .. text.normalize(prose), "*", "", "`", ""):gsub("\n%s*%d%d?[.)]%s", "\n")
  local mentions = values.scan(plain)
  return { text = plain, tokens = words.tokens(plain), mentions = mentions, now = now }
end

local function states(prose, kind, value)
  for _, mention in ipairs(prose.mentions) do
    local fits = mention.kind == kind and values.means(mention, value, prose.now)
    if fits and not words.negates(prose.text:sub(1, mention.from - 1)) then
      return true
    end
  end
  return false
end

---@param prose tevl.Prose
---@param fact any
---@return boolean
function facts.carried(prose, fact)
  if type(fact) ~= "table" then
    return words.found(prose.tokens, fact)
  end
  local key, value = next(fact)
  if KINDS[key] then
    return states(prose, KINDS[key], value)
  end
  local count = 0
  for _, part in ipairs(fact[key]) do
    count = count + (facts.carried(prose, part) and 1 or 0)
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
