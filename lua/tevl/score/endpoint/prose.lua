-- Measures of an answer's text. All of them count characters, not bytes.
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local prose = {}

-- Edit distance is quadratic, and two answers that agree this far have shown what they can.
local COMPARED_CHARACTERS = 2000
local QUOTED_COLUMNS = 120
-- An answer that restates its question first still has more than this share of its own.
local LEAST_NEW = 0.4

---@param answer string
---@return string
local function comparable(answer)
  local tidy = text.trim(text.valid(answer)):gsub("[ \t\r\n]+", " ")
  return tidy:sub(1, (utf8.offset(tidy, COMPARED_CHARACTERS + 1) or 0) - 1)
end

---@param a string
---@param b string
---@return number likeness from 0 to 1: the share of the longer text that needs no edit
function prose.likeness(a, b)
  a, b = comparable(a), comparable(b)
  return a == b and 1 or 1 - text.distance(a, b) / math.max(utf8.len(a) or 0, utf8.len(b) or 0)
end

---@param answer string
---@return string[] words case folded; French and English contractions come apart
function prose.words(answer)
  local words = {}
  for word in text.fold(answer):gsub("[\226\227]\128[\128-\191]", " "):gmatch "[%w\128-\255]+" do
    words[#words + 1] = word
  end
  return words
end

---@param answer string
---@return table<string, true> triples every run of three characters, with spaces and punctuation left out
local function triples_of(answer)
  local triples, first, second = {}, nil, nil
  for third in table.concat(prose.words(answer)):gmatch(utf8.charpattern) do
    if first then
      triples[first .. second .. third] = true
    end
    first, second = second, third
  end
  return triples
end

---@param answer string
---@param question string
---@return boolean is_echo whether it is little but the question, in whole or in part, once or many times
function prose.is_echo(answer, question)
  local asked, all = triples_of(question), tables.keys(triples_of(answer))
  local new = tables.filter(all, function(triple)
    return not asked[triple]
  end)
  return #new < #all * LEAST_NEW
end

---Terms are whole words or phrases in lower case; "smil*" stands for any ending.
---@param answer string
---@param terms string[]
---@return string? term the first of them that the answer holds
function prose.mention(answer, terms)
  local plain = " " .. text.fold(answer):gsub("[^%w]+", " ") .. " "
  return tables.find(terms, function(term)
    local stem = term:match "^(.*)%*$"
    return plain:find(" " .. (stem or term .. " "), 1, true) ~= nil
  end)
end

---@param answer? string
---@return boolean
function prose.is_blank(answer)
  return not answer or text.trim(answer) == ""
end

-- stylua: ignore
local TEMPLATE_TOKENS = {
  "<|[%w_]+|?>", "<[%w_]+|>", "<｜.-｜>", "<%a+_of_turn>", "</s>", "<[eb]os>", "<pad>", "%[/?INST%]", "%[e~%[",
}
local CALL_MARKUP = {
  "</?[%w:]*tool_calls?>",
  "</?tool_response>",
  "</?function[=>]",
  "</?parameter[= >]",
  "</?arg_%a+>",
  "%[TOOL_%u+%]",
}

---@param answer string
---@return string? token of a chat template, which a server should have taken out
function prose.template_token(answer)
  return text.first_capture(answer, TEMPLATE_TOKENS)
end

---@param answer string
---@return string? tag of those that models write around a call
function prose.call_markup(answer)
  return text.first_capture(answer, CALL_MARKUP)
end

---@param answer string
---@return string quotation its beginning, on one line
function prose.quote(answer)
  return '"' .. text.truncate(text.printable(comparable(answer)), QUOTED_COLUMNS) .. '"'
end

return prose
