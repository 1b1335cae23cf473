-- Tells which of Chinese, English, Japanese, Korean and French a text is written in.

local prose = require "tevl.score.endpoint.prose"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local language = {}

local SCRIPTS = {
  { name = "kana", first = 0x3041, last = 0x30FA },
  { name = "han", first = 0x3400, last = 0x9FFF },
  { name = "hangul", first = 0xAC00, last = 0xD7A3 },
}

-- Japanese prose is about half kana, so a tenth tells it from Chinese that quotes a Japanese word.
local LEAST_KANA = 0.1
-- A word in Latin letters says about as much as two characters of the other scripts.
local CHARACTERS_PER_WORD = 2

---@param words string
---@return table<string, true>
local function set_of(words)
  return tables.set(prose.words(words))
end

-- Only words that the other language lacks: not "a", "on", "but" or "as".
local ENGLISH = set_of [[the is are and of to it its that this because with for from by in which when we you they can be
  has have not was will their our your into then than through until once while after too enough them these those or at]]
local FRENCH = set_of [[le la les l un une des du de d est sont et en que qui qu dans avec au aux il elle ils nous vous
  ce cette se sa ses parce sur ne pas à très je leur]]
-- Spanish and Italian share "la", "de" and "un" with French, but not these.
local ONLY_FRENCH = prose.words "est et les des du sont une dans parce quand lorsque eau pluie pleut"

---@param answer string
---@return table<string, integer> counts characters by script, and Latin words
local function count(answer)
  local counts = { kana = 0, han = 0, hangul = 0, latin = 0, english = 0, french = 0 }
  for _, code in utf8.codes(text.valid(answer)) do
    for _, script in ipairs(SCRIPTS) do
      if code >= script.first and code <= script.last then
        counts[script.name] = counts[script.name] + 1
      end
    end
  end
  for _, word in ipairs(prose.words(answer)) do
    counts.latin = counts.latin + (word:find "%a" and 1 or 0)
    counts.english = counts.english + (ENGLISH[word] and 1 or 0)
    counts.french = counts.french + (FRENCH[word] and 1 or 0)
  end
  return counts
end

---@param answer string
---@return string? name nil when it is none of the five
function language.of(answer)
  local counts = count(answer)
  local east_asian = counts.kana + counts.han + counts.hangul
  if east_asian > counts.latin * CHARACTERS_PER_WORD then
    if counts.hangul > counts.kana + counts.han then
      return "Korean"
    end
    return counts.kana >= east_asian * LEAST_KANA and "Japanese" or "Chinese"
  elseif counts.english > counts.french then
    return "English"
  end
  local french = counts.french > counts.english and prose.mention(answer, ONLY_FRENCH)
  return french and "French" or nil
end

return language
