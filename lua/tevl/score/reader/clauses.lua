-- Cuts a reply into clauses, at punctuation, conjunctions, list items and table cells.
local lpeg = require "lpeg"
local parts_of = require "tevl.score.reader.fences"
local text = require("tevl.base").text

local B, P, R, S, Cc, Cp = lpeg.B, lpeg.P, lpeg.R, lpeg.S, lpeg.Cc, lpeg.Cp

---@class tevl.Clause
---@field quote string As it stands in the reply.
---@field from integer Its first byte there.
---@field to integer Its last.
---@field sentence integer
---@field line integer
---@field opens "line"|"sentence"|"clause" What it is the start of.
---@field stop string The mark that ends it, if any.
---@field asks? boolean Its sentence ends in a question mark.
---@field heading? boolean It introduces what follows.
---@field listed? boolean Its line is an item of a list or a row of a table.
---@field pasted? boolean It is code or data, and not the assistant's own words.

local function any(words)
  local pattern = P(false)
  for word in words:gmatch "%S+" do
    pattern = pattern + word
  end
  return pattern
end

-- Nothing is looked for further than this, so that an unclosed mark costs little.
local LONGEST_QUOTE = 160

local function enclosed(open, close)
  return lpeg.Cmt(open, function(source, at)
    local _, last = source:sub(at, at + LONGEST_QUOTE):find("^[^\n]-" .. close)
    return last and at + last or false
  end)
end

local letter, digit = R("az", "AZ"), R "09"
local gap = #(S " \t\r\n*_\"')" + -1)
local abbreviation = any "e.g. i.e. vs. Mr. Mrs. Ms. Dr. St. approx."
  + S "aApP" * "." * S "mM" * (P "." * #(" " * R "az")) ^ -1
local kept_whole = P "hundred and " * letter
  + enclosed('"', '"')
  + enclosed("“", "”")
  + enclosed("「", "」")
  + enclosed("`", "`")
  + enclosed("《", "》")
  + enclosed("\\(", "\\%)")
  + enclosed("\\[", "\\%]")
  + enclosed("$$", "%$%$")

local balanced = lpeg.Cmt(#P "{", function(source, at)
  return source:match("^%b{}()", at) or false
end)
local pasted = "<tool_call>" * (1 - P "</tool_call>") ^ 0 * P "</tool_call>" ^ -1
  + #("{" * S " \n" ^ 0 * S "\"'") * (balanced + P(1) ^ 1)
  + -B(1) * "{}" * -1

local item_number = (S " \t#*" ^ 0 * digit * digit ^ -1 * S ".)" * " ") ^ -1
local line_end = "\n" * item_number
local emoji, word_end = "\240\159" * P(2), R("az", "09", "\128\191")
local after_emoji = (B(word_end * " " * emoji) + B(word_end * emoji)) * " " * #R("AZ", "\228\233")
local sentence_end = S ".!?" ^ 1 * gap + any "。 ！ ？ …" ^ 1 + after_emoji
local clause_end = S ",;:" * gap
  + S "(|"
  + B(1 - S "(") * ")"
  + any "， ； ： （ ） — →"
  + " - "
  + " – "
  + B "了" * " " -- casual Chinese has spaces for commas
local conjunction = " "
    * #(any "but and so though although because however except yet while which since until unless" * " ")
  + #any "但 不过 可是 所以 却"

local emphasis = S "*_" ^ 0
local boundary = Cp()
  * (line_end * Cc "line" + sentence_end * emphasis * Cc "sentence" + (clause_end * emphasis + conjunction) * Cc "clause")
  * Cp()
local any_digit = digit + "\239\188" * R "\144\153"
local word = abbreviation + any_digit * "：" * #any_digit + kept_whole + letter ^ 1 + 1
local piece = pasted * Cp() * Cc "pasted" * Cp()
  + (#any "但 不过 可是 所以 却" * 1) ^ -1 * (word - #boundary - #pasted) ^ 0 * (boundary + Cp() * Cc "line" * Cp())
local whole = P(1) ^ 0 * Cp() * Cc "pasted" * Cp()

local RANKS = { clause = 1, pasted = 1, sentence = 2, line = 3 }
local NO_CLAUSE = { sentence = 0, line = 0 }
local NEWLINE = ("\n"):byte()

local space = S " \t\r\f\v"
local item = space ^ 0 * (S "-*+" * space + "•" + "|" + (space + "*") ^ 0 * digit * digit ^ -1 * S ".):" * space)

local box_drawing, meaningful = "\226" * R "\148\149" * 1, letter + digit + R "\128\255" + "{}"
local has_words = (box_drawing + (1 - meaningful)) ^ 0 * meaningful

local function mark_question(clauses)
  for index = #clauses, 1, -1 do
    if clauses[index].asks or clauses[index].sentence ~= clauses[#clauses].sentence then
      break
    end
    clauses[index].asks = true
  end
end

---Adds the clauses of `source`, which stands `offset` bytes into the reply.
local function cut(clauses, source, offset, pattern)
  local at, opens, line_start = pattern == whole and 1 or item_number:match(source), "line", 1
  while at <= #source do
    local after, ending, next_at = pattern:match(source, at)
    local quote, stop = text.trim(source:sub(at, after - 1)), text.trim(source:sub(after, next_at - 1))
    if has_words:match(quote) then
      local last, from = clauses[#clauses] or NO_CLAUSE, offset + source:find("%S", at)
      local is_title = opens == "line" and ending == "line" and (quote:sub(-2) == "**" or quote:find "^#")
      clauses[#clauses + 1] = {
        quote = quote,
        from = from,
        to = from + #quote - 1,
        sentence = last.sentence + (opens == "clause" and 0 or 1),
        line = last.line + (opens == "line" and 1 or 0),
        opens = opens,
        stop = stop,
        pasted = ending == "pasted" or nil,
        heading = (is_title or stop:find "^:" or stop:find "^：") and true or nil,
        listed = opens == "line" and item:match(source, line_start) ~= nil or opens ~= "line" and last.listed or nil,
      }
      opens = "clause"
    end
    if stop:find("?", 1, true) or stop:find("？", 1, true) then
      mark_question(clauses)
    end
    opens = RANKS[ending] > RANKS[opens] and ending or opens
    line_start = source:byte(after) == NEWLINE and after + 1 or line_start
    at = math.max(next_at, at + 1)
  end
end

---@param reply string
---@return tevl.Clause[]
return function(reply)
  local clauses = {}
  for _, part in ipairs(parts_of(reply)) do
    cut(clauses, reply:sub(part.from, part.to), part.from - 1, part.pasted and whole or piece)
  end
  return clauses
end
