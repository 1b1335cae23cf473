-- Turns a value from a tool call into cues: the words and values by which a clause may mention it.
local lexicon = require "tevl.score.language.lexicon"
local memo = require("tevl.base").memo
local tokens = require "tevl.score.language.tokens"
local values = require("tevl.base").values

---Either a value in canonical form (`kind` and `value`), or the stem of a word (`stem`).
---@class tevl.Cue
---@field key string Equal for equal cues.
---@field kind? tevl.ValueKind
---@field value? string|number
---@field stem? string
---@field pattern? string Finds a stem that must start a word.

local cues = {}

local NONE = {}
local find = string.find

local function stem_of(word)
  for _, ending in ipairs(lexicon.endings) do
    if #word - #ending >= 3 and word:sub(-#ending) == ending then
      return (word:sub(1, -#ending - 1):gsub("(%a)%1$", "%1"))
    end
  end
  return word
end

local function word_cue(word)
  local stem = stem_of(word):match "^[a-z]+"
  if not stem then
    return { key = word, stem = word }
  end
  return { key = stem, stem = stem, pattern = "%f[a-z]" .. stem .. (#stem < 3 and "%f[^a-z]" or "") }
end

local function value_cue(kind, value)
  return { key = kind .. ":" .. value, kind = kind, value = value }
end

local function add_word(list, word)
  list[#list + 1] = word_cue(word)
  for _, gloss in ipairs(lexicon.glosses[word] or {}) do
    list[#list + 1] = word_cue(gloss)
  end
end

-- Tags of words that can still tell one thing from another.
local TELLING = { verb = true, did = true, field = true, participle = true, effect = true, look = true }

---Words are taken one by one. Scripts without spaces are taken as pairs of characters.
local function of_text(text)
  local stream, list, held = tokens.of(lexicon.fold(text)), {}, nil
  local i = 2
  while i <= #stream do
    local piece, character = stream[i], nil
    local phrase, last = lexicon.match(stream, i)
    if type(piece) == "table" then
      last = i
      for _, mention in ipairs(piece) do
        list[#list + 1] = value_cue(mention.kind, mention.value)
        -- "Order 1041" names A-1041.
        local serial = mention.kind == "id" and tonumber(tostring(mention.value):match "%d%d%d%d+$" or "")
        list[#list + 1] = serial and value_cue("number", serial) or nil
      end
    elseif piece:byte() >= 0x80 then
      character = not (phrase and (phrase.tag == "plain" or phrase.tag == "system") and last > i) and piece or nil
      last = character and i or last
      list[#list + 1] = character and (held or #stream == 2) and word_cue((held or "") .. character) or nil
    else
      last = i
      if piece:find "^%a" and (#stream == 2 or not lexicon.word(piece) or TELLING[lexicon.word(piece).tag]) then
        add_word(list, piece)
      end
    end
    held, i = character, last + 2
  end
  return list
end

local of_known_text = memo(of_text)

---The cues of a string, a number or a list of them. The result is shared: do not change it.
---@param value any
---@return tevl.Cue[]
function cues.of(value)
  local kind = type(value)
  if kind == "string" then
    return of_known_text(value)
  elseif kind == "number" then
    return { value_cue("number", math.tointeger(value) or value) }
  elseif kind ~= "table" then
    return NONE
  end
  local list = {}
  for i = 1, #value do
    local own = cues.of(value[i])
    table.move(own, 1, #own, #list + 1, list)
  end
  return list
end

local function words_of(name)
  return name:gsub("(%l)(%u)", "%1 %2"):lower():gmatch "[a-z]+"
end

---The cues of the name of a tool or a field, such as `due_date`. The result is shared: do not change it.
---@type fun(name: string): tevl.Cue[]
cues.of_name = memo(function(name)
  local list = {}
  for word in words_of(name) do
    local phrase = lexicon.word(word)
    if lexicon.glosses[word] or not phrase or phrase.tag == "field" then
      add_word(list, word)
    end
  end
  return list
end)

local action_or_false = memo(function(name)
  for word in words_of(name) do
    local action = lexicon.tool_verbs[word] or (lexicon.word(word) or NONE).action
    if action then
      return action
    end
  end
  return false
end)

---The kind of action that a tool's name or a status gives: "remove" for `cancel_order`.
---@param name string
---@return string?
function cues.action_of(name)
  return action_or_false(name) or nil
end

local function add_unseen(all, list, seen)
  for i = 1, #list do
    local cue = list[i]
    if not seen[cue.key] then
      all[#all + 1], seen[cue.key] = cue, true
    end
  end
end

---@param list tevl.Cue[]
---@param more? tevl.Cue[]
---@return tevl.Cue[] # The cues of both, each once.
function cues.join(list, more)
  more = more or NONE
  local all, seen = {}, {}
  add_unseen(all, list, seen)
  add_unseen(all, more, seen)
  return all
end

---@param list tevl.Cue[]
---@param others tevl.Cue[]
---@return tevl.Cue[] # The cues of `list` that `others` lacks.
function cues.without(list, others)
  local taken, left = {}, {}
  for i = 1, #others do
    taken[others[i].key] = true
  end
  for i = 1, #list do
    if not taken[list[i].key] then
      left[#left + 1] = list[i]
    end
  end
  return left
end

---@param a tevl.Cue[]
---@param b tevl.Cue[]
---@return boolean
function cues.overlap(a, b)
  for i = 1, #a do
    local key = a[i].key
    for j = 1, #b do
      if key == b[j].key then
        return true
      end
    end
  end
  return false
end

---Whether any word of `text` has the lexicon's `tag`.
---@param text string
---@param tag string
---@return boolean
function cues.has_tag(text, tag)
  for word in text:lower():gmatch "%a+" do
    if (lexicon.word(word) or {}).tag == tag then
      return true
    end
  end
  return false
end

local AMOUNTS = { number = true, duration = true }

---@param clause tevl.Clause
---@param cue tevl.Cue
---@param today? string
---@return any
local function in_clause(clause, cue, today)
  if cue.stem then
    local at = find(clause.text, cue.stem, 1, true)
    return at and (not cue.pattern or find(clause.text, cue.pattern, at))
  end
  for i = 1, #clause.values do
    local mention = clause.values[i]
    local comparable = mention.kind == cue.kind or AMOUNTS[mention.kind] and AMOUNTS[cue.kind]
    if comparable and values.means(mention, cue.value, today) then
      return true
    end
  end
  return false
end

---How many of `list` the clause mentions.
---@param clause tevl.Clause
---@param list tevl.Cue[]
---@param today? string
---@return integer
function cues.count(clause, list, today)
  local count = 0
  for i = 1, #list do
    if in_clause(clause, list[i], today) then
      count = count + 1
    end
  end
  return count
end

---Whether the clause mentions any of `list`.
---@param clause tevl.Clause
---@param list tevl.Cue[]
---@param today? string
---@return boolean
function cues.any(clause, list, today)
  for i = 1, #list do
    if in_clause(clause, list[i], today) then
      return true
    end
  end
  return false
end

return cues
