-- Joins the words of every language into one tree of phrases, so that a reply may mix languages.
--
-- A language lists phrases under tags, separated by commas. `(a|b) c` stands for "a c" and "b c", and an empty choice
-- makes a part optional. The longest phrase wins; of two that are the same, the first tag in the alphabet does.
-- tevl.language.mood gives meaning to the tags that join clauses and set their mood, stance and signs to the rest.
local en = require "tevl.score.language.en"
local is_ascii = require("tevl.base").text.is_ascii
local tables = require("tevl.base").tables
local tokens = require "tevl.score.language.tokens"
local zh = require "tevl.score.language.zh"

local LANGUAGES = { en, zh }

local WIDE = "[\228-\233][\128-\191][\128-\191]"

---@class tevl.Phrase
---@field tag string
---@field also? string A second tag, which sets it apart from others with the first.
---@field action? string For the tags `verb` (a plain form) and `did` (a form that says it was done).

local lexicon = {
  ---Maps a token to the next node. Tokens are in lower case, which leaves two keys free: `PHRASE` for the phrase that
  ---ends at a node, and `NUMBERS` for the next nodes by number.
  tree = {},
  ---@type table<string, string[]>
  glosses = {},
  ---@type table<string, string>
  tool_verbs = {},
  ---@type string[]
  endings = {},
  ---@type table<string, boolean>
  participles = {},
}

local tree, variants = lexicon.tree, {}

local function expand(notation, into)
  local before, group, after = notation:match "^(.-)(%b())(.*)$"
  if not before then
    into[#into + 1] = notation
    return into
  end
  local depth, from = 0, 2
  for at, mark in group:gmatch "()([(|)])" do
    depth = depth + (mark == "(" and 1 or mark == ")" and -1 or 0)
    if depth == 0 or depth == 1 and mark == "|" then
      expand(before .. group:sub(from, at - 1) .. after, into)
      from = at + 1
    end
  end
  return into
end

local function spellings(list)
  local all = {}
  for notation in list:gmatch "[^,%s][^,]*" do
    expand(notation, all)
  end
  return all
end

local function node_of(spelling)
  local node, stream = lexicon.tree, tokens.of(spelling)
  for i = 2, #stream, 2 do
    local key = stream[i]
    if type(key) == "table" then
      key = assert(tokens.number(key), spelling) -- a phrase can hold no time or id
      node.NUMBERS = node.NUMBERS or {}
      node = node.NUMBERS
    end
    node[key] = node[key] or {}
    node = node[key]
  end
  return node
end

local function add(list, phrase)
  for _, spelling in ipairs(spellings(list or "")) do
    local node = node_of(spelling)
    node.PHRASE = node.PHRASE or phrase
  end
end

local function add_second_tag(list, tag)
  for _, spelling in ipairs(spellings(list)) do
    local node = node_of(spelling)
    node.PHRASE = tables.merge(node.PHRASE or { tag = "plain" }, { also = tag })
  end
end

for _, language in ipairs(LANGUAGES) do
  for _, tag in ipairs(tables.keys(language.tags)) do
    add(language.tags[tag], { tag = tag })
  end
  for _, action in ipairs(tables.keys(language.actions)) do
    add(language.actions[action][1], { tag = "verb", action = action })
    add(language.actions[action][2], { tag = "did", action = action })
  end
  for _, tag in ipairs(tables.keys(language.second_tags)) do
    add_second_tag(language.second_tags[tag], tag)
  end
  for word, list in pairs(language.glosses) do
    lexicon.glosses[word] = lexicon.glosses[word] or {}
    table.move(spellings(list), 1, #spellings(list), #lexicon.glosses[word] + 1, lexicon.glosses[word])
  end
  lexicon.tool_verbs = tables.merge(lexicon.tool_verbs, language.tool_verbs or {})
  table.move(language.endings or {}, 1, #(language.endings or {}), #lexicon.endings + 1, lexicon.endings)
  for variant, usual in (language.variants or ""):gmatch("(" .. WIDE .. ")(" .. WIDE .. ")") do
    variants[variant] = usual
  end
  lexicon.participles[language.participle or ""] = true
end

---Text as the lexicon spells it, with every byte in its place.
---@param text string
---@return string
function lexicon.fold(text)
  local lower = text:lower()
  return is_ascii(lower) and lower or (lower:gsub(WIDE, variants))
end

---The longest phrase that starts at the token `stream[at]`, and the index of its last token.
---@param stream table As tevl.language.tokens gives it.
---@param at integer
---@return tevl.Phrase?
---@return integer
function lexicon.match(stream, at)
  local node, phrase, last = tree, nil, at
  while node do
    local piece = stream[at]
    node = node[piece] or node.NUMBERS and node.NUMBERS[tokens.number(piece)]
    if node and node.PHRASE then
      phrase, last = node.PHRASE, at
    end
    at = at + 2
  end
  return phrase, last
end

---@param word string
---@return tevl.Phrase?
function lexicon.word(word)
  local node = lexicon.tree[word]
  return node and node.PHRASE
end

return lexicon
