-- Finds words in free text: whole, in any inflection, and not negated.
local tables = require "tevl.tables"
local text = require "tevl.text"

local words = {}

---@alias tevl.Words string|number|(string|number)[] `a|b` is either; a list wants one from each entry

-- Typographic dashes and quotes (U+2000 to U+207F), and CJK punctuation (U+3000 to U+303F).
local TYPOGRAPHY, CJK_PUNCTUATION = "\xE2[\x80\x81][\x80-\xBF]", "\xE3\x80[\x80-\xBF]"
-- From U+2000 up, scripts put no spaces between words, so each character is a token.
local UNSPACED = "[\xE2-\xF4][\x80-\xBF]+"

local function stem(word)
  if #word <= 3 then
    return word
  end
  word = word:gsub("(..)ie[sd]$", "%1y"):gsub("([^s])s$", "%1")
  local bare = word:match("^(.*[aeiouy].*)ing$") or word:match("^(.*[aeiouy].*)ed$")
  if bare and #bare >= 3 then
    word = bare
  end
  return (word:gsub("(...)e$", "%1"):gsub("(..)(%a)%2$", "%1%2"))
end

---Text as stems between single spaces, with "," for the end of a clause, so that a plain search finds whole words.
---@param prose string
---@return string
function words.tokens(prose)
  local spaced = text
    .fold(prose)
    :gsub("’", "'")
    :gsub("n't", " not")
    :gsub("'s%f[%A]", "")
    :gsub("。", ",")
    :gsub("[.!?;|\n]", ",")
    :gsub("[^%w,\128-\255]", " ")
    :gsub(",", " , ")
    :gsub("%d+", " %0 ")
    :gsub(TYPOGRAPHY, " ")
    :gsub(CJK_PUNCTUATION, " ")
    :gsub(UNSPACED, " %0 ")
    :gsub("%a+", stem)
  return ((" " .. spaced .. " "):gsub("  +", " "))
end

local alternatives_of = setmetatable({}, {
  __index = function(cache, entry)
    cache[entry] = tables.map(text.split(tostring(entry), "|"), words.tokens)
    return cache[entry]
  end,
})

local NEGATIONS = tables.set { "not", "no", "never", "不", "没", "未", "勿" }
-- What may stand between a negation and its word, as in "not yet been sent" and "还没有完成".
local FILLERS = tables.set(
  text.split("yet been be to the a quit fully at in on set for reach episod 有 要 用 能 是 在 到 第", " ")
)
-- These make a negation into a suggestion: "why not", "是不是", "要不".
local SUGGESTING = tables.set { "why not", "是 不", "要 不" }

local function is_negated(tokens, at)
  local before = {}
  for token in tokens:sub(math.max(1, at - 40), at):gmatch("[^ ]+") do
    before[#before + 1] = token
  end
  local last = #before
  while FILLERS[before[last]] do
    last = last - 1
  end
  -- 别 negates only at the start of a clause: elsewhere it is the tail of a word such as 特别.
  if before[last] == "别" then
    return last == 1 or before[last - 1] == ","
  end
  return NEGATIONS[before[last]] and not SUGGESTING[(before[last - 1] or "") .. " " .. before[last]] or false
end

---Does this text negate whatever follows it, as "it is not at" does?
---@param lead string
---@return boolean
function words.negates(lead)
  local tokens = words.tokens(lead)
  return is_negated(tokens, #tokens)
end

local function has_phrase(tokens, phrase)
  local at = tokens:find(phrase, 1, true)
  while at and is_negated(tokens, at) do
    at = tokens:find(phrase, at + 1, true)
  end
  return at ~= nil
end

---@param prose string
---@param patterns string[] Lua patterns
---@return boolean
function words.match_any(prose, patterns)
  return tables.find(patterns, function(phrase)
    return prose:find(phrase)
  end) ~= nil
end

local function entries(wanted)
  return type(wanted) == "table" and wanted or { wanted }
end

---@param tokens string from `words.tokens`
---@param wanted tevl.Words
---@return boolean
function words.found(tokens, wanted)
  for _, entry in ipairs(entries(wanted)) do
    local hit = tables.find(alternatives_of[entry], function(phrase)
      return has_phrase(tokens, phrase)
    end)
    if not hit then
      return false
    end
  end
  return true
end

local function covers(tokens, others)
  local any = false
  for token in others:gmatch("[^ ,]+") do
    if not tokens:find(" " .. token .. " ", 1, true) then
      return false
    end
    any = true
  end
  return any
end

---Is one text the other with some words added, as "Dentist" and "Dentist appointment"?
---@param a string
---@param b string
---@return boolean
function words.alike(a, b)
  a, b = words.tokens(a), words.tokens(b)
  return covers(a, b) or covers(b, a)
end

---Words for a failure sentence: the first of each entry's alternatives that is in the reader's script.
---@param wanted tevl.Words
---@param lang string?
---@return string
function words.describe(wanted, lang)
  local shown = tables.map(entries(wanted), function(entry)
    local choices = text.split(tostring(entry), "|")
    local native = tables.find(choices, function(choice)
      return (choice:find("[\228-\233]") ~= nil) == (lang == "zh")
    end)
    return '"' .. text.trim(native or choices[1]) .. '"'
  end)
  return table.concat(shown, " and ")
end

return words
