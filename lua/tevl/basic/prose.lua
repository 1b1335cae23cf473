-- Measures of an answer's text. All of them count characters, not bytes.

local tevl = require "tevl"

local prose = {}

-- Edit distance is quadratic, and two answers that agree this far have shown what they can.
local COMPARED_CHARACTERS = 2000
local QUOTED_COLUMNS = 120

---@param answer string
---@return string
local function comparable(answer)
  local tidy = tevl.text.trim(tevl.text.valid(answer)):gsub("[ \t\r\n]+", " ")
  return tidy:sub(1, (utf8.offset(tidy, COMPARED_CHARACTERS + 1) or 0) - 1)
end

---@param a string
---@param b string
---@return number likeness from 0 to 1: the share of the longer text that needs no edit
function prose.likeness(a, b)
  a, b = comparable(a), comparable(b)
  return a == b and 1 or 1 - tevl.text.distance(a, b) / math.max(utf8.len(a) or 0, utf8.len(b) or 0)
end

---@param answer string
---@return string[] words case folded; French and English contractions come apart
function prose.words(answer)
  local words = {}
  for word in tevl.text.fold(answer):gsub("\226\128[\128-\191]", " "):gmatch "[%w\128-\255]+" do
    words[#words + 1] = word
  end
  return words
end

---Terms are whole words or phrases in lower case; "smil*" stands for any ending.
---@param answer string
---@param terms string[]
---@return string? term the first of them that the answer holds
function prose.mention(answer, terms)
  local plain = " " .. tevl.text.fold(answer):gsub("[^%w]+", " ") .. " "
  return tevl.tables.find(terms, function(term)
    local stem = term:match "^(.*)%*$"
    return plain:find(" " .. (stem or term .. " "), 1, true) ~= nil
  end)
end

---@param answer? string
---@return boolean
function prose.is_blank(answer)
  return not answer or tevl.text.trim(answer) == ""
end

---@param answer string
---@return string quotation its beginning, on one line
function prose.quote(answer)
  return '"' .. tevl.text.truncate(tevl.text.printable(comparable(answer)), QUOTED_COLUMNS) .. '"'
end

return prose
