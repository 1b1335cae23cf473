-- The tokens by which the classifier sees a clause: words, Han characters and marks, with numbers and quotations masked.
local lpeg = require "lpeg"
local plain = require "tevl.score.reader.plain"

local C, Cc, P, R, S = lpeg.C, lpeg.Cc, lpeg.P, lpeg.R, lpeg.S

local letter, digit, tail = R "az", R "09", R "\128\191"
local accented = R "\195\210" * tail

local han = C(R "\228\233" * tail * tail)

---One word in quotation marks is as often a status ("pending") as a name, so it is kept.
local function quotation(open, close)
  local word = C(letter ^ 1) * S ".," ^ -1 + han * han ^ -2
  return open * (Cc "<open>" * word * close * Cc "<close>" + (1 - P(close)) ^ 0 * close * Cc "<quote>")
end

---LaTeX. Prose between its marks is still read as words.
local function formula(open, close)
  local command, word = "\\" * letter ^ 1, letter * letter * letter * letter + R "\228\233"
  return open * (-P(close) * (command + (1 - word - open))) ^ 0 * close * Cc "<number>"
end

local contraction = (P "can't" + "cannot") * Cc("can", "not")
  + P "won't" * Cc("will", "not")
  + C((letter - "n't") ^ 1) * "n't" * Cc "not"

local token = quotation('"', '"')
  + quotation("“", "”")
  + quotation("「", "」")
  + quotation("《", "》")
  + formula("\\(", "\\)")
  + formula("\\[", "\\]")
  + formula("$$", "$$")
  + contraction
  + C("'" * (P "ll" + "ve" + "re" + S "smd") * -letter)
  + digit ^ 1 * ":" * digit ^ 1 * Cc "<time>"
  + P "0" * -S "0123456789." * Cc "zero"
  + S "45" * digit * digit * -(digit + S ".,-") * Cc "<status>"
  + letter ^ 1 * S "-_" ^ -1 * digit * (letter + digit + S "-_") ^ 0 * Cc "<id>"
  + digit * (digit + S ".,/-" * digit) ^ 0 * Cc "<number>"
  + C((letter + accented) ^ 1)
  + P "\239\184" * tail -- variation selectors
  + "\226" * R "\148\149" * tail -- box drawing
  + C(R "\194\244" * tail ^ 1 + S "$%#{}=,.;:!?()|")
  + 1

local MARKS = { write = "<write>", lookup = "<lookup>" }

local tokens = lpeg.Ct(token ^ 0)
local line, item = lpeg.Ct(Cc "<line>" * token ^ 0), lpeg.Ct(Cc "<item>" * token ^ 0)

---@param clause tevl.Clause
---@param trouble? string "It's empty" tells of a failure after a write, and is an answer after a lookup.
---@return string[]
return function(clause, trouble)
  if clause.pasted then
    return { "<pasted>" }
  end
  local pattern = clause.opens ~= "line" and tokens or clause.listed and item or line
  local found = pattern:match(plain(clause.quote .. " " .. clause.stop))
  if trouble and clause.opens ~= "clause" then
    table.insert(found, pattern == tokens and 1 or 2, MARKS[trouble])
  end
  return found
end
