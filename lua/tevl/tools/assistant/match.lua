-- Finds entities by the words that a model uses for them.
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local match = {}

-- How well a query fits a name: it is the name, a phrase of it, bits of it, or more words than the name has.
local EXACT, PHRASE, BITS, MENTION = 4, 3, 2, 1
local FILLERS = tables.set { "a", "an", "the", "my", "to", "of", "for", "at", "with", "reminder", "todo", "的" }
local CJK_PUNCTUATION = "\xE3\x80[\x80-\xBF]"
local SHORTEST_PREFIX = 3

local function stem(word)
  return (word:gsub("(...)s$", "%1"):gsub("(...)ing$", "%1"):gsub("(...)ed?$", "%1"))
end

-- Words of ASCII, and single characters otherwise, since Chinese has no spaces.
local function words_of(folded)
  local words = {}
  folded = folded:gsub(CJK_PUNCTUATION, " "):gsub("提醒", " "):gsub("[\xC2-\xF4][\x80-\xBF]*", " %0 ")
  for word in folded:gmatch "[%w\128-\255][%w:\128-\255]*" do
    words[#words + 1] = not FILLERS[word] and stem(word:gsub(":$", "")) or nil
  end
  return words
end

local function covers(words, wanted, by_prefix)
  for _, part in ipairs(wanted) do
    local function begins_with_it(word)
      return word == part or by_prefix and #part >= SHORTEST_PREFIX and word:sub(1, #part) == part
    end
    if not tables.find(words, begins_with_it) then
      return false
    end
  end
  return wanted[1] ~= nil
end

local function strength(query, query_words, name, time)
  name = text.fold(name)
  local from, to = name:find(query, 1, true)
  if name == query then
    return EXACT
  elseif from then
    local neighbours = name:sub(from - 1, from - 1) .. name:sub(to + 1, to + 1)
    return neighbours:find "%w" and BITS or PHRASE
  end
  local words = words_of(name)
  if covers(time and { time, table.unpack(words) } or words, query_words, true) then
    return BITS
  end
  return covers(query_words, words) and MENTION or 0
end

local function rank(entities, field, query)
  query = text.trim(text.fold(query))
  local query_words, ranks, best = words_of(query), {}, 0
  for _, entity in ipairs(entities) do
    local found = strength(query, query_words, entity[field], entity.time)
    for _, alias in ipairs(entity.aliases or {}) do
      found = math.max(found, strength(query, query_words, alias))
    end
    ranks[entity], best = found, math.max(best, found)
  end
  return ranks, best
end

local function at_least(entities, ranks, least)
  return tables.filter(entities, function(entity)
    return ranks[entity] >= math.max(least, MENTION)
  end)
end

---Every entity that the keyword fits; all of them when there is no keyword.
---@param entities table[]
---@param field string the field that names an entity
---@param keyword string?
---@return table[]
function match.all(entities, field, keyword)
  return keyword and at_least(entities, (rank(entities, field, keyword)), MENTION) or entities
end

---The entities that the words fit best.
---@param entities table[]
---@param field string
---@param query string
---@return table[]
function match.best(entities, field, query)
  return at_least(entities, rank(entities, field, query))
end

---The one entity that the words fit best, or an error that lists the candidates.
---@param entities table[]
---@param query string
---@param kind { field: string, noun: string, label: (fun(entity: table): string)? }
---@return table? entity
---@return string? problem
function match.one(entities, query, kind)
  local found = match.best(entities, kind.field, query)
  if #found == 1 then
    return found[1]
  end
  local labels = tables.map(found[1] and found or entities, kind.label or function(entity)
    return entity[kind.field]
  end)
  if found[1] then
    return nil, ("'%s' matches more than one %s: %s"):format(query, kind.noun, table.concat(labels, "; "))
  end
  return nil,
    ("no %s matches '%s'; there are: %s"):format(kind.noun, query, labels[1] and table.concat(labels, "; ") or "none")
end

return match
