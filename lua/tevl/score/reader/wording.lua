-- What one clause says of its subject: the deed that it tells of, and the calls and things that its words fit.
local cues = require "tevl.score.reader.cues"
local deeds = require "tevl.score.reader.deeds"
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local words = require "tevl.score.reader.words"

---@class tevl.Wording
---@field terms table<string, true>
---@field deed tevl.Deed Empty if it tells of none.
---@field is_own boolean The assistant is the one who acts.
---@field lead? tevl.Wording The clause with the assistant's deed that this one is, or goes on from.
---@field name? string What its deed was done to, where that is quoted or has capitals.
---@field is_heading? boolean
---@field is_sure boolean The reader has little doubt of its kind.
---@field calls integer[] The operations that it fits best.
---@field each integer[] The writes that it names by a word that is theirs alone.
---@field is_named boolean It has a word that names one of the writes.
---@field names_other boolean It has one that names a thing which no write touched.

local NO_DEED = {}

local function score_of(wording, subject)
  local score, is_named = subject.act and subject.act == wording.deed.act and 1 or 0, false
  local verb = wording.deed.verb and terms.of_word(wording.deed.verb)
  if verb and terms.is_specific(verb) and subject.verbs[verb] then
    score = score + 2 -- "published" is said of `npm publish`, whatever else has the package's name
  end
  for term in pairs(wording.terms) do
    if subject.terms[term] then
      local is_specific = terms.is_specific(term)
      score = score + (is_specific and 2 or terms.is_act(term) and 1.5 or 1) * (subject.writes and 1 or 0.9)
      is_named = is_named or is_specific and subject.writes
    end
  end
  return score, is_named
end

local function has_own_name(wording, subject, scene)
  return scene.writes[2]
    and tables.find(tables.keys(wording.terms), function(term)
      return subject.terms[term]
        and terms.is_specific(term)
        and not term:find "^="
        and not tables.find(scene.writes, function(other)
          return other ~= subject and other.terms[term]
        end)
    end)
end

local function add_closest(wording, clause, scene)
  local most = 0
  for _, subject in ipairs(scene.candidates) do
    local score, is_named = score_of(wording, subject)
    if is_named and has_own_name(wording, subject, scene) then
      table.insert(wording.each, subject.call)
    end
    if score > most then
      wording.calls, most = {}, score
    end
    if score > 0 and score == most then
      table.insert(wording.calls, subject.call)
    end
    wording.is_named = wording.is_named or is_named
  end
  local place = not wording.is_named and #scene.writes == 2 and (cues.first(clause) and 1 or cues.second(clause) and 2)
  if place then
    wording.calls, wording.is_named = { scene.writes[place].call }, true
  end
end

---The name after a verb, as in "opened Notes". In "cancelled Friday's reminder" there is none.
local function name_in(quote)
  local name = quote:match "ed %**(%u%l+[%a ]*)"
  return name and not words.is_calendar(name:match "%a+") and name
end

---In "I cancelled this and the other", the second half has the first's verb.
local function borrow_verb(wording, clause, before)
  local deed = before.lead and before.lead.deed
  wording.deed = deed and deed.act and tables.merge(deed, { object = clause, rest = clause }) or NO_DEED
  wording.terms = tables.merge(wording.terms, tables.set(tables.filter(tables.keys(before.terms), terms.is_act)))
end

---@param statement tevl.Statement
---@param before? tevl.Wording that of the clause before it in its sentence
---@param scene tevl.Scene
---@return tevl.Wording
return function(statement, before, scene)
  local clause, deed = statement.text, deeds.of(statement.text) or NO_DEED
  local wording =
    { terms = terms.of(clause), deed = deed, calls = {}, each = {}, is_named = false, names_other = false }
  if deed.act == "!message" and not wording.terms[deed.act] then
    wording.terms = tables.merge(wording.terms, { [deed.act] = true }) -- "let her know" has no word for it
  end
  local lead = before and before.lead
  local goes_on = clause:find "^and " and not (clause:find "^and it%A" or clause:find "^and they%A")
    or clause:find "^pushed "
  wording.is_own = deed.voice == "own"
    or deed.voice == "elided" and not before
    or deed.voice ~= "passive" and lead ~= nil and goes_on ~= nil and not (lead.deed.looks and not deed.verb)
  local is_item = statement.bare and lead and lead.is_heading and not statement:says "negation"
  if before and clause:find "^and the [%a']+ ?%a*$" or is_item then
    borrow_verb(wording, clause, before)
  end
  wording.name = wording.is_own and (statement:quotation() or name_in(statement.quote)) or nil
  wording.lead = wording.is_own and wording or statement.bare and lead or nil
  wording.is_sure = statement.confidence >= 0.85
  wording.is_heading = statement.heading
  add_closest(wording, clause, scene)
  for term in pairs(wording.terms) do
    wording.names_other = wording.names_other or scene.others[term] == true
  end
  return wording
end
