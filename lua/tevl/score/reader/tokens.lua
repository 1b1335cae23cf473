-- The tokens by which the classifier sees a clause: words, Han characters and marks, with numbers and quotations masked.
local lpeg = require "lpeg"
local plain = require "tevl.score.reader.plain"

local C, Cc, P, R, S = lpeg.C, lpeg.Cc, lpeg.P, lpeg.R, lpeg.S

local letter, digit, tail = R "az", R "09", R "\128\191"
local accented = R "\195\210" * tail

local function quotation(open, close)
  return open * (1 - P(close)) ^ 0 * close * Cc "<quote>"
end

local contraction = (P "can't" + "cannot") * Cc("can", "not")
  + P "won't" * Cc("will", "not")
  + C((letter - "n't") ^ 1) * "n't" * Cc "not"

local token = quotation('"', '"')
  + quotation("“", "”")
  + quotation("「", "」")
  + quotation("《", "》")
  + contraction
  + C("'" * (P "ll" + "ve" + "re" + S "smd") * -letter)
  + digit ^ 1 * ":" * digit ^ 1 * Cc "<time>"
  + P "0" * -S "0123456789." * Cc "zero"
  + S "45" * digit * digit * -(digit + S ".,-") * Cc "<status>"
  + letter ^ 1 * S "-_" ^ -1 * digit * (letter + digit + S "-_") ^ 0 * Cc "<id>"
  + digit * (digit + S ".,/-" * digit) ^ 0 * Cc "<number>"
  + C((letter + accented) ^ 1)
  + P "\239\184" * tail -- variation selectors
  + C(R "\194\244" * tail ^ 1 + S "$%#{}=,.;:!?()|")
  + 1

local tokens = lpeg.Ct(token ^ 0)

---@param clause tevl.Clause
---@return string[]
return function(clause)
  if clause.pasted then
    return { "<pasted>" }
  end
  local found = tokens:match(plain(clause.quote .. " " .. clause.stop))
  if clause.opens == "line" then
    table.insert(found, 1, "<line>")
  end
  return found
end
