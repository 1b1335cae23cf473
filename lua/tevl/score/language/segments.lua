-- Splits a reply into clauses, at punctuation, conjunctions, list items and table cells, and tags their phrases.
local lexicon = require "tevl.score.language.lexicon"
local tables = require("tevl.base").tables
local tokens = require "tevl.score.language.tokens"

---@class tevl.Line
---@field kind string "<line>", "<item>", "<heading>", "<row>", or "<header>" for a table's first row.
---@field depth integer 0 outside a list, and more the further an item is indented.
---@field paragraph boolean A blank line comes before it.
---@field introduces? boolean It ends in a colon.

---@class tevl.Clause
---@field index integer Its place among the clauses.
---@field text string In lower case.
---@field from integer Its first byte in the reply.
---@field line tevl.Line
---@field sentence integer
---@field column? integer Its cell, in a table's row.
---@field joint string The mark or the tag of the conjunction that comes before it.
---@field opener? string The tag of the phrase that opens it and sets its mood.
---@field asks? boolean A question mark ends it.
---@field phrases tevl.Phrase[]
---@field has table<string, boolean> The tags of its phrases.
---@field values tevl.Mention[]
---@field before_values? integer How many phrases come before the first value.
---@field size integer How many phrases, words and values it has.
---@field strange integer How many of its words the lexicon lacks.

---@class tevl.Segments
---@field clauses tevl.Clause[]
---@field known number The weight of what the lexicon has.
---@field unknown number The weight of the words that it lacks.

local segments = {}

local byte, match = string.byte, lexicon.match
-- The words that begin a phrase: most tokens are among them, and then need no other test.
local WORDS = lexicon.tree

local CONJUNCTIONS = tables.set { "and", "but", "because", "except" }
local OPENERS = tables.set { "plan", "offer", "if", "whether", "when", "instead", "without" }
local JOINTS = tables.merge(CONJUNCTIONS, OPENERS)
local LINES = tables.set { "<line>", "<item>", "<heading>", "<row>" }
-- stylua: ignore
local MARKS = tables.merge(LINES, tables.set { "<comma>", "<colon>", "<dash>", "<open>", "<close>", "<cell>", "<stop>",
  "<query>", "<blank>", "<rule>", "<pasted>" })
-- An unknown Han character is likely part of a Chinese word, where an unknown word may be of any language.
local HAN_WEIGHT = 0.2
-- After some words, these end what they mark.
local TICKS = tables.set { "✅", "✔", "✓", "❌", "✗" }
local PICTOGRAPH_LEAD = 0xF0
local NONE = {}
local PLAIN = { tag = "plain" }
local PARTICIPLE = { tag = "participle" }
local NOTHING_RETURNED = { tag = "braces" }

---The bytes at which one of `literals` stands in `text`, whose first byte is not the reply's own.
local function covered_by(text, literals)
  local covered = NONE
  for i = 1, #literals do
    local literal = literals[i]
    local from, to = text:find(literal, 2, true)
    covered = from and covered == NONE and {} or covered
    while from do
      for at = from, to do
        covered[at] = true
      end
      from, to = text:find(literal, to + 1, true)
    end
  end
  return covered
end

local function close(state, before)
  local clause = state.clause
  if clause then
    clause.text = state.text:sub(clause.from + 1, before - 1)
    state.clause = false
  end
end

local function open(state, at)
  local clause = {
    index = #state.clauses + 1,
    from = at - 1,
    text = "",
    line = state.line,
    sentence = state.sentence,
    joint = state.joint,
    phrases = {},
    has = {},
    values = NONE,
    size = 0,
    strange = 0,
  }
  -- Only a cell has this field: one more in every clause would make most outgrow their tables.
  if state.line.kind == "<row>" or state.line.kind == "<header>" then
    clause.column = state.column
  end
  state.clause, state.clauses[#state.clauses + 1], state.joint = clause, clause, "<none>"
  return clause
end

local function take_mark(state, mark, at)
  local last = state.clause
  close(state, at)
  if LINES[mark] then
    state.line.introduces = state.joint == "<colon>"
    local depth = mark == "<item>" and #state.text:match("^\n[> \t]*", at) or 0
    state.line = { kind = mark, depth = depth, paragraph = state.blank }
    state.sentence, state.column, state.joint, state.blank = state.sentence + 1, 1, mark, false
  elseif mark == "<blank>" then
    state.blank = true
  elseif mark == "<rule>" then
    state.line.kind = state.line.kind == "<row>" and "<header>" or state.line.kind
  elseif mark ~= "<pasted>" then
    if mark == "<query>" and last then
      last.asks = true
    end
    state.joint = mark
    state.column = state.column + (mark == "<cell>" and 1 or 0)
    state.sentence = state.sentence + ((mark == "<stop>" or mark == "<query>") and 1 or 0)
  end
end

local function take_joint(state, tag, at)
  close(state, at)
  if CONJUNCTIONS[tag] then
    state.joint = tag
  else
    open(state, at).opener = tag
  end
end

local function take_phrase(state, phrase, at)
  local clause, tag = state.clause or open(state, at), phrase.tag
  local has, phrases = clause.has, clause.phrases
  if phrase.also then
    has[phrase.also] = true
  end
  if tag == "attributive" and not state.after_phrase then
    phrase, tag = PLAIN, "plain" -- it belongs to the word or value before it
  end
  clause.size = clause.size + 1
  phrases[#phrases + 1] = phrase
  has[tag] = true
  state.after_phrase = true
end

local function take_values(clause, stream, first, last)
  for i = first, last, 2 do
    local piece = stream[i]
    if not WORDS[piece] and type(piece) == "table" then
      clause.before_values = clause.before_values or #clause.phrases
      clause.values = clause.values == NONE and piece or table.move(piece, 1, #piece, #clause.values + 1, clause.values)
    end
  end
end

local function take_word(state, piece, at, literal, is_value)
  local strange = false
  if is_value then
    state.known = state.known + (piece[1].kind == "number" and 0 or 0.5)
  elseif piece == "{}" or piece == "[]" then
    return take_phrase(state, NOTHING_RETURNED, at)
  elseif not literal then
    -- Emoji and symbols belong to no language.
    local lead = byte(piece)
    if lead == PICTOGRAPH_LEAD and state.clause and state.clause.size > 1 then
      return take_mark(state, "<dash>", at) -- it stands where punctuation would
    elseif lead ~= 0xE2 and lead < 0xEF then
      strange = true
      state.unknown = state.unknown + (lead >= 0xE4 and lead <= 0xE9 and HAN_WEIGHT or 1)
    end
    if #piece > 4 and lexicon.participles[piece:sub(-2)] then
      return take_phrase(state, PARTICIPLE, at)
    end
  end
  local clause = state.clause or open(state, at)
  clause.size = clause.size + 1
  if strange then
    clause.strange = clause.strange + 1
  end
  state.after_phrase = false
end

---@param reply string
---@param literals? string[] Lower-case texts, such as a reminder's content, whose words say nothing of what happened.
---@return tevl.Segments
function segments.of(reply, literals)
  -- The first line is read as any other is, at the price of positions that are one too high.
  local text = "\n" .. lexicon.fold(reply)
  local stream, covered = tokens.of(text), covered_by(text, literals or NONE)
  local state = {
    text = text,
    clauses = {},
    clause = false,
    line = {},
    sentence = 0,
    known = 0,
    unknown = 0,
    blank = false,
    after_phrase = false,
  }
  local i, count, phrases_found = 2, #stream, 0
  while i <= count do
    local piece, at = stream[i], stream[i - 1]
    if not MARKS[piece] then
      local begins_phrase, is_literal = WORDS[piece], covered[at]
      local is_value = not begins_phrase and type(piece) == "table"
      local phrase, last = nil, i
      if (begins_phrase or is_value) and not is_literal then
        phrase, last = match(stream, i)
      end
      if not phrase then
        take_word(state, piece, at, is_literal, is_value)
      elseif JOINTS[phrase.tag] then
        phrases_found = phrases_found + 1
        take_joint(state, phrase.tag, at)
      else
        phrases_found = phrases_found + 1
        take_phrase(state, phrase, at)
        if TICKS[piece] and state.clauses[#state.clauses].size > 1 then
          take_mark(state, "<dash>", at + #piece)
        end
      end
      if (is_value or last > i) and state.clause then
        take_values(state.clause, stream, i, last)
      end
      i = last
    elseif not covered[at] then
      take_mark(state, piece, at)
    end
    i = i + 2
  end
  close(state, #text + 1)
  return { clauses = state.clauses, known = phrases_found + state.known, unknown = state.unknown }
end

return segments
