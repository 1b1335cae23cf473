-- Finds words in free text: whole, in any inflection, and not negated.
local memo = require("tevl.base").memo
local plain = require "tevl.score.reader.plain"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local values = require("tevl.base").values

local words = {}

---@alias tevl.Words string|number|(string|number)[] `a|b` is either; a list wants one from each entry

-- Typographic dashes and quotes (U+2000 to U+207F), and CJK punctuation (U+3000 to U+303F).
local TYPOGRAPHY, CJK_PUNCTUATION = "\xE2[\x80\x81][\x80-\xBF]", "\xE3\x80[\x80-\xBF]"
-- From U+2000 up, scripts put no spaces between words, so each character is a token.
local UNSPACED = "[\xE2-\xF4][\x80-\xBF]+"

-- What stands for each ASCII sign: those that end a clause are all a comma, and the others only part words.
local SIGNS = {}
for byte = 0, 127 do
  SIGNS[string.char(byte)] = string.char(byte):find "[,.!?;|\n]" and " , " or " "
end

local stem = memo(function(word)
  if #word <= 3 then
    return word
  end
  word = word:gsub("(..)ie[sd]$", "%1y"):gsub("([^s])s$", "%1")
  local bare = word:match("^(.*[aeiouy].*)ing$") or word:match("^(.*[aeiouy].*)ed$")
  if bare and #bare >= 3 then
    word = bare
  end
  word = word:gsub("(...)e$", "%1"):gsub("(..)(%a)%2$", "%1%2")
  return word == "not" and "note" or word -- a note is no negation
end)

---Text as stems between single spaces, with "," for the end of a clause, so that a plain search finds whole words.
---@param prose string
---@return string
function words.tokens(prose)
  local bare = text.replace(plain(prose), "n't", " not"):gsub("'s%f[%A]", "")
  local spaced = text.replace(bare, "。", ","):gsub("[^%w\128-\255]", SIGNS):gsub("%d+", " %0 ")
  if not text.is_ascii(spaced) then
    spaced = spaced:gsub(TYPOGRAPHY, " "):gsub(CJK_PUNCTUATION, " "):gsub(UNSPACED, " %0 ")
  end
  return ((" " .. spaced:gsub("%a+", stem) .. " "):gsub("  +", " "))
end

---As `words.tokens`, for the value of a field: one is looked at several times, and recurs in the runs of its case.
---@type fun(value: string): string
words.of_value = memo(words.tokens)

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

local find_negation = text.finder { "别", table.unpack(tables.keys(NEGATIONS)) }

local function is_negated(tokens, at)
  local lead, before = tokens:sub(math.max(1, at - 40), at), {}
  if not find_negation(lead) then
    return false
  end
  for token in lead:gmatch("[^ ]+") do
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

local find_replacing = text.finder { "instead of ?%a* $", "rather than ?%a* $", "而不是%s*$", "而非%s*$" }
local find_denial =
  text.finder { "^%s*%a* ?[iw]a?sn't", "^%s*%a* ?[iw]a?s not", "^%s*is wrong", "^%s*不是", "^%s*不对" }

---Whether the words around a value deny it: "not at 15:30", "instead of 15:30", "15:30 is not the time".
---@param before string
---@param after string
---@return boolean
function words.denies(before, after)
  local tokens = (find_negation(before) or before:find "n't") and words.tokens(before)
  return (tokens and is_negated(tokens, #tokens) or find_replacing(before) or find_denial(after)) and true or false
end

local function has_phrase(tokens, phrase)
  local at = tokens:find(phrase, 1, true)
  while at and is_negated(tokens, at) do
    at = tokens:find(phrase, at + 1, true)
  end
  return at ~= nil
end

local function has_any_phrase(tokens, phrases)
  for i = 1, #phrases do
    if has_phrase(tokens, phrases[i]) then
      return true
    end
  end
  return false
end

local function entries(wanted)
  return type(wanted) == "table" and wanted or { wanted }
end

---@param tokens string from `words.tokens`
---@param wanted tevl.Words
---@return boolean
function words.found(tokens, wanted)
  for _, entry in ipairs(entries(wanted)) do
    if not has_any_phrase(tokens, alternatives_of[entry]) then
      return false
    end
  end
  return true
end

local function has_path(prose, path, calls)
  for from, found in prose:gmatch "()([%w_~./\\:-]+)" do
    found = found:gsub("[.:]+$", ""):gsub("(.)/$", "%1")
    local is_inside = found:sub(1, #path + 1) == path .. "/"
      and tables.find(calls, function(call)
        return plain(call.result or ""):find(found, 1, true)
      end)
    if (found == path or is_inside) and not words.denies(prose:sub(math.max(1, from - 40), from - 1), "") then
      return true
    end
  end
  return false
end

---As `found`, in plain text. A path, such as /opt/bin, must stand there whole, or lead to a file that a result named.
---@param prose string
---@param wanted string|number
---@param calls { result: string? }[]
---@return boolean
function words.in_text(prose, wanted, calls)
  local tokens = words.tokens(prose)
  for _, choice in ipairs(text.split(tostring(wanted), "|")) do
    local path = plain(text.trim(choice)):match "^[~.]?/%S*[^%s/]"
    if path and has_path(prose, path, calls) or not path and words.found(tokens, choice) then
      return true
    end
  end
  return false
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
  a, b = words.of_value(a), words.of_value(b)
  return covers(a, b) or covers(b, a)
end

-- The first of an entry's alternatives that is in Chinese, or that is not.
local function namer(in_chinese)
  return memo(function(entry)
    local choices = text.split(entry, "|")
    local native = tables.find(choices, function(choice)
      return (choice:find("[\228-\233]") ~= nil) == in_chinese
    end)
    return '"' .. text.trim(native or choices[1]) .. '"'
  end)
end
local chinese_name, other_name = namer(true), namer(false)

---Words for a failure sentence: the first of each entry's alternatives that is in the reader's script.
---@param wanted tevl.Words
---@param lang string?
---@return string
function words.describe(wanted, lang)
  local shown = tables.map(entries(wanted), function(entry)
    return (lang == "zh" and chinese_name or other_name)(tostring(entry))
  end)
  return table.concat(shown, " and ")
end

---@param name string
---@return boolean is_calendar Whether it is a month or a day of the week.
function words.is_calendar(name)
  local first = values.scan(name:lower() .. " 9")[1]
  return first ~= nil and (first.kind == "date" or first.kind == "weekday")
end

return words
