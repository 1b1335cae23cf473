-- Cuts a reply into clauses, at punctuation, conjunctions, list items and table cells.
local lpeg = require "lpeg"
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
local kept_whole = enclosed('"', '"')
  + enclosed("“", "”")
  + enclosed("「", "」")
  + enclosed("`", "`")
  + enclosed("《", "》")

local balanced = lpeg.Cmt(#P "{", function(source, at)
  return source:match("^%b{}()", at) or false
end)
local function fenced(open, close)
  return open * (1 - P(close)) ^ 0 * P(close) ^ -1
end
local pasted = fenced("```", "```")
  + fenced("<tool_call>", "</tool_call>")
  + #("{" * S " \n" ^ 0 * S "\"'") * (balanced + P(1) ^ 1)
  + -B(1) * "{}" * -1

local item_number = (S " \t#*" ^ 0 * digit * digit ^ -1 * S ".)" * " ") ^ -1
local line_end = "\n" * item_number
local emoji, word_end = "\240\159" * P(2), R("az", "09", "\128\191")
local after_emoji = (B(word_end * " " * emoji) + B(word_end * emoji)) * " " * #R("AZ", "\228\233")
local sentence_end = S ".!?" ^ 1 * gap + any "。 ！ ？ …" ^ 1 + after_emoji
local clause_end = S ",;:" * gap + S "(|" + B(1 - S "(") * ")" + any "， ； ： （ ） — →" + " - " + " – "
local conjunction = " "
    * #(any "but and so though although because however except yet while which since until unless" * " ")
  + #any "但 不过 可是 所以 却"

local emphasis = S "*_" ^ 0
local boundary = Cp()
  * (line_end * Cc "line" + sentence_end * emphasis * Cc "sentence" + (clause_end * emphasis + conjunction) * Cc "clause")
  * Cp()
local any_digit = digit + "\239\188" * R "\144\153"
local word = abbreviation + any_digit * "：" * #any_digit + kept_whole + letter ^ 1 + 1
local piece = Cp()
  * (
    pasted * Cp() * Cc "pasted" * Cp()
    + (#any "但 不过 可是 所以 却" * 1) ^ -1 * (word - #boundary - #pasted) ^ 0 * (boundary + Cp() * Cc "line" * Cp())
  )

local RANKS = { clause = 1, pasted = 1, sentence = 2, line = 3 }

local function has_words(quote)
  return quote:find "[%w\128-\255]" or quote:find "{}"
end

local function is_item(reply, from)
  local start = ("\n" .. reply:sub(math.max(1, from - 8), from + 3)):match ".*\n(%s*%S.*)$" or ""
  return start:find "^%s*[-*+]%s" or start:find "^%s*•" or start:find "^%s*|" or start:find "^[%s*]*%d+%p%s"
end

---@param reply string
---@return tevl.Clause[]
return function(reply)
  local clauses, at, opens, sentence, line = {}, item_number:match(reply), "line", 0, 0
  local listed
  while at <= #reply do
    local from, after, ending, next_at = piece:match(reply, at)
    local raw = reply:sub(from, after - 1)
    local quote, stop = text.trim(raw), text.trim(reply:sub(after, next_at - 1))
    if has_words(quote) then
      sentence, line = sentence + (opens == "clause" and 0 or 1), line + (opens == "line" and 1 or 0)
      from = from + raw:find "%S" - 1
      clauses[#clauses + 1] = {
        quote = quote,
        from = from,
        to = from + #quote - 1,
        sentence = sentence,
        line = line,
        opens = opens,
        stop = stop,
        pasted = ending == "pasted" or nil,
      }
      listed = opens == "line" and is_item(reply, from) or opens ~= "line" and listed
      clauses[#clauses].heading = stop:find "^:"
        or stop:find "^："
        or opens == "line" and ending == "line" and (quote:find "%*%*$" or quote:find "^#")
        or nil
      clauses[#clauses].listed, opens = listed or nil, "clause"
    end
    if stop:find "?" or stop:find "？" then
      for index = #clauses, 1, -1 do
        if clauses[index].sentence ~= sentence then
          break
        end
        clauses[index].asks = true
      end
    end
    opens = RANKS[ending] > RANKS[opens] and ending or opens
    at = math.max(next_at, at + 1)
  end
  return clauses
end
