-- Cuts lower-case text into words, values, punctuation and the marks of Markdown's layout, in one pass.
local lpeg = require "lpeg"
local values = require("tevl.base").values

local P, R, S, C, Cc, Cp = lpeg.P, lpeg.R, lpeg.S, lpeg.C, lpeg.Cc, lpeg.Cp

local tokens = {}

local letter, digit, blank = R "az", R "09", S " \t\r"
local trail = R "\128\191"
local rest_of_line = (1 - P "\n") ^ 0

local word = C(letter ^ 1 * ("'" * letter ^ 1) ^ -1 * -P "’")
  + lpeg.Cs(letter ^ 1 * (P "’" / "'" * letter ^ 1) ^ -1)

-- An object that is cut off runs to the end of its line.
local flat_object = "{" * ((1 - S "{}") + "{" * (1 - S "{}") ^ 0 * "}") ^ 0 * "}"
local json = #("{" * S " \t\r\n" ^ 0 * S "\"'") * (flat_object + "{" * rest_of_line)
local fenced = "```" * (1 - P "```") ^ 0 * P "```" ^ -1
local html = (P "<html" + "<!doctype") * (1 - P "</html>") ^ 0 * P "</html>" ^ -1
local pasted = (json + fenced + html) * Cc "<pasted>"

local keycap = digit * P "\u{FE0F}" ^ -1 * "\u{20E3}"
local bullet = (S "-*+" + "•" + (digit * digit ^ -1 + letter) * S ".)") * blank + digit * P "、" + "•" + keycap
local line_start = "\n"
  * P "> " ^ -1
  * (
    blank ^ 0 * #P "\n" * Cc "<blank>"
    + blank ^ 0 * S "|:-" * S "|:- " ^ 4 * #(blank ^ 0 * (P "\n" + -1)) * Cc "<rule>"
    + blank ^ 0 * "|" * Cc "<row>"
    + blank ^ 0 * bullet * Cc "<item>"
    + blank ^ 0 * (P "#" ^ 1 * blank * bullet ^ -1 + "**" * bullet + #P "**") * Cc "<heading>"
    + Cc "<line>"
  )

local punctuation = (P "." * -(letter + digit) + "!" * -P "=" + "。" + "！" + "～" + "~" * -(blank ^ 0 * digit))
    * Cc "<stop>"
  + (P "?" + "？") * Cc "<query>"
  + (P "," + "，" + "…") * Cc "<comma>"
  + (P ":" + "：") * Cc "<colon>"
  + (P ";" + "；" + "—" + "–" + lpeg.B " " * P "-" ^ 1 * " ") * Cc "<dash>"
  + (P "(" + "（") * Cc "<open>"
  + (P ")" + "）") * Cc "<close>"
  + P "|" * Cc "<cell>"
  + C(P "{}" + "[]" + "&" + "!=")
  + (P "->" + "=>") * Cc "→"

local ignored = S " *_`\"'" + "“" + "”" + "‘" + "’" + "「" + "」" + "《" + "》" + "、" + "\u{FE0F}"
local character = C(R "\194\244" * trail ^ 1)
local token = lpeg.Ct(values.pattern) + word + line_start + punctuation + character

-- The first two choices are a short cut for the commonest cases of the later ones.
local ordinary = C(values.ordinary) * -(P "'" + "’")
local stream = lpeg.Ct((" " + Cp() * ordinary + Cp() * pasted + ignored + Cp() * token + 1) ^ 0)

---The tokens of `text`, as a flat list in which each follows its position. A value is a list of its mentions; every
---other token is a string, and marks have names in angle brackets.
---@param text string In lower case.
---@return any[]
function tokens.of(text)
  return stream:match(text)
end

---The number that a token gives, if it is one.
---@param piece string|tevl.Mention[]|nil
---@return number?
function tokens.number(piece)
  return type(piece) == "table" and piece[1].kind == "number" and piece[1].value --[[@as number]] or nil
end

return tokens
