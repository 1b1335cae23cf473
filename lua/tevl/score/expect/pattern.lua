-- Patterns for the fields of things and the arguments of calls: what they match, and how they read.
local calendar = require("tevl.base").calendar
local json = require("tevl.base").json
local memo = require("tevl.base").memo
local pairing = require "tevl.score.expect.pairing"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local words = require "tevl.score.reader.words"

local pattern = {}

pattern.ANY = "any"

local function is_absent(value)
  return value == nil or value == json.null or value == "" or (type(value) == "table" and next(value) == nil)
end

local canonical_text = memo(function(value)
  local folded = text.trim(text.fold(value))
  if folded:find("^%-?[1-9]%d*%.?%d*$") or folded:find("^%-?0%.%d+$") or folded == "0" then
    return tonumber(folded)
  end
  return folded:find(":", 1, true) and calendar.time(folded) or calendar.date(folded) or folded
end)

-- The form in which equal values are identical, so that "9:00" is "09:00", "Mon" is "monday" and "3" is 3.
local function canonical(value)
  if type(value) == "string" then
    return canonical_text(value)
  end
  return value
end

-- A time or a weekday in stored form, on either side, says how to read the other: "4pm" is "16:00", and 1 is "monday".
local function spells(stored, other)
  if type(stored) ~= "string" or type(other) == "table" then
    return false
  end
  return stored:find("^%d%d:%d%d$") and stored == calendar.time(other)
    or stored:find("day$") and stored == calendar.weekday(other)
    or false
end

-- Too many digits for an integer, as in a tracking number. A float would drop the last of them.
local function is_long_code(value)
  return type(value) == "string" and value:find "^%d+$" and not math.tointeger(tonumber(value))
end

local function same(wanted, value)
  if wanted == value then
    return true
  elseif is_long_code(wanted) and type(value) == "string" then
    return wanted == text.trim(text.fold(value))
  end
  wanted, value = canonical(wanted), canonical(value)
  return wanted == value or spells(wanted, value) or spells(value, wanted)
end

local function is_between(range, value)
  ---@type any, any
  local low, high = canonical(range[1]), canonical(range[2])
  if type(low) == "string" and calendar.time(low) and calendar.time(high) then
    low, high, value = calendar.time(low), calendar.time(high), calendar.time(value)
  else
    value = canonical(value)
  end
  return type(value) == type(low) and low <= value and value <= high
end

local function is_about(wanted, value)
  if type(value) ~= "string" then
    return false
  end
  local tokens = words.of_value(value)
  return words.found(tokens, wanted.about) and not (wanted.without and words.found(tokens, wanted.without))
end

local function same_members(wanted, list)
  if not json.is_array(list) or #list ~= #wanted then
    return false
  end
  local owners = pairing.pair(wanted, list, pattern.matches)
  return #tables.keys(owners) == #wanted
end

---@param wanted any a pattern
---@param value any
---@return boolean
function pattern.matches(wanted, value)
  if wanted == pattern.ANY then
    return true
  elseif wanted == json.null or (type(wanted) == "table" and next(wanted) == nil) then
    return is_absent(value)
  elseif type(wanted) ~= "table" then
    return not is_absent(value) and same(wanted, value)
  elseif wanted[1] ~= nil then
    return same_members(wanted, value)
  elseif wanted.one_of then
    for _, choice in ipairs(wanted.one_of) do
      if pattern.matches(choice, value) then
        return true
      end
    end
    return false
  elseif wanted.between then
    return is_between(wanted.between, value)
  elseif wanted.about then
    return is_about(wanted, value)
  end
  return json.is_object(value) and pattern.fits(wanted, value)
end

---Does each field of `thing` that has a pattern match it?
---@param fields table<string, any>
---@param thing table
---@return boolean
function pattern.fits(fields, thing)
  for name, wanted in pairs(fields) do
    if not pattern.matches(wanted, thing[name]) then
      return false
    end
  end
  return true
end

local LONGEST_SHOWN = 80

---A value for a failure sentence. Dates, times and numbers stand bare.
---@param value any
---@return string
function pattern.show(value)
  if is_absent(value) then
    return "none"
  elseif type(value) == "string" and value:find("^%d[%d:. -]*$") then
    return value
  end
  return text.truncate(json.encode(value), LONGEST_SHOWN)
end

---@param wanted any a pattern
---@param lang string?
---@return string
function pattern.describe(wanted, lang)
  if not json.is_object(wanted) then
    return pattern.show(wanted)
  elseif wanted.one_of then
    local choices = {}
    for i, choice in ipairs(wanted.one_of) do
      choices[i] = pattern.describe(choice, lang)
    end
    return table.concat(choices, " or ")
  elseif wanted.between then
    return ("from %s to %s"):format(wanted.between[1], wanted.between[2])
  elseif wanted.about then
    local without = wanted.without and " and not " .. words.describe(wanted.without, lang) or ""
    return "about " .. words.describe(wanted.about, lang) .. without
  end
  return "{" .. pattern.describe_fields(wanted, lang) .. "}"
end

---Such as `content about "tea", time 16:00`. Fields that may be anything, or must be absent, go unsaid.
---@param fields table<string, any>
---@param lang string?
---@return string
function pattern.describe_fields(fields, lang)
  local parts = {}
  for _, name in ipairs(tables.keys(fields)) do
    if fields[name] ~= pattern.ANY and fields[name] ~= json.null then
      parts[#parts + 1] = name .. " " .. pattern.describe(fields[name], lang)
    end
  end
  return table.concat(parts, ", ")
end

return pattern
