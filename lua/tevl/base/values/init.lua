-- Finds the times, dates, weekdays, durations, recurrences, numbers and ids in prose, in canonical form.
local calendar = require "tevl.base.calendar"
local en = require "tevl.base.values.en"
local forms = require "tevl.base.values.forms"
local zh = require "tevl.base.values.zh"
local lpeg = require "lpeg"

local B, P, R, S, V, Cc, Cp = lpeg.B, lpeg.P, lpeg.R, lpeg.S, lpeg.V, lpeg.Cc, lpeg.Cp

local values = {}

local letter, digit, small = R "az", forms.digit, forms.small
local alphanumeric = letter + digit

local month = ("1" * R("02") + P("0") ^ -1 * R("19")) * -digit
local numeric_date = forms.year * S "-/." * small * S "-/." * small * (P "t" * #digit) ^ -1 / forms.date
  + Cc(false)
    * #month
    * (#(digit * digit) * small * "-" * forms.two_digits + small * "/" * small)
    * -S "-/:"
    / forms.date

-- An id has a letter first and a digit somewhere: "sched-1", "ord_1001", "a1001".
local id_tail = (S "-_" ^ -1 * alphanumeric) ^ 0
local id = letter * letter ^ 0 * (S "-_" * letter ^ 1) ^ -3 * S "-_" ^ -1 * digit * id_tail / forms.plain "id"

local function negative(number)
  return { kind = "number", value = -number }
end

local function place(from, mentions, after)
  for _, mention in ipairs(mentions) do
    mention.from, mention.to = from, after - 1
  end
  return table.unpack(mentions)
end

-- The large patterns are rules, since LPeg copies a pattern each time that it is joined to another.
local scanner = P {
  lpeg.Ct((" " + V "ordinary" + Cp() * lpeg.Ct(V "value") * Cp() / place + letter ^ 1 + 1) ^ 0),
  -- A word of letters, or a Han character, with which no value begins. Most are such, and this is one quick test.
  ordinary = -V "en_start" * letter ^ 1 * -(digit + S "-_") + #R "\228\233" * -V "zh_start" * 1 * R "\128\191" ^ 1,
  value = #digit * numeric_date
    + #V "en_start" * V "en_value"
    + #V "zh_start" * V "zh_value"
    + id
    + -B(alphanumeric + S "-/:%)") * "-" * forms.decimal / negative
    + forms.decimal / forms.plain "number"
    + #V "en_start" * en.number
    + #V "zh_start" * zh.number,
  en_start = en.start,
  en_value = en.value,
  zh_start = zh.start,
  zh_value = zh.value,
}

---Every value that `text` mentions, in order.
---@param text string
---@return tevl.Mention[]
function values.scan(text)
  return scanner:match(text:lower())
end

local function same_date(said, wanted, today)
  if said:find "^[+-]" and said ~= wanted then
    local date = today and today:match "^%d%d%d%d%-%d%d%-%d%d"
    return date and calendar.add_days(date, tonumber(said) --[[@as integer]]) == wanted:sub(1, 10) or false
  end
  return said == wanted or #said < #wanted and said == wanted:sub(-#said) or #wanted == 5 and said:sub(-5) == wanted
end

---Whether `mention` can mean `wanted`, a value of the same kind in canonical form.
---@param mention tevl.Mention
---@param wanted string|number
---@param today? string A date, or a date and time, that gives "tomorrow" its meaning.
---@return boolean
function values.means(mention, wanted, today)
  if mention.kind == "date" then
    return type(wanted) == "string" and same_date(mention.value, wanted, today)
  end
  return mention.value == wanted or mention.alternative == wanted
end

return values
