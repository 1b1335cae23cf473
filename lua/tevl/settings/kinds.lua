-- The kinds of value that a setting takes. Each reads text, and gives the value or nil and what it expected.
local fs = require "tevl.fs"
local text = require "tevl.text"

local kinds = {}

---@alias tevl.SettingKind fun(typed: string): any, string?

local FLAGS = { ["true"] = true, yes = true, on = true, ["1"] = true }
local NOT_FLAGS = { ["false"] = true, no = true, off = true, ["0"] = true }

local function number_in(typed)
  local plain = text.normalize(typed)
  local number = not plain:find "[xX]" and tonumber(plain)
  return number and math.abs(number) < math.huge and number or nil
end

---@type tevl.SettingKind
function kinds.text(typed)
  return typed:find "%S" and typed or nil, "some text"
end

---@type tevl.SettingKind
function kinds.flag(typed)
  local word = text.fold(typed)
  if FLAGS[word] or NOT_FLAGS[word] then
    return FLAGS[word] == true
  end
  return nil, "true or false"
end

---@type tevl.SettingKind
function kinds.path(typed)
  return fs.kind(typed) and typed or nil, "a file that exists"
end

---@param least integer
---@return tevl.SettingKind
function kinds.whole(least)
  return function(typed)
    local number = math.tointeger(number_in(typed))
    local fits = number and number >= least and number <= 0x7FFFFFFF
    return fits and number or nil, ("a whole number, %d or more"):format(least)
  end
end

---@type tevl.SettingKind
function kinds.amount(typed)
  local number = number_in(typed)
  return number and number > 0 and number or nil, "a number above 0"
end

---@type tevl.SettingKind
function kinds.temperature(typed)
  local number = number_in(typed)
  return number and number >= 0 and number <= 2 and math.abs(number + 0.0) or nil, "a number from 0 to 2"
end

---@param ... string
---@return tevl.SettingKind
function kinds.one_of(...)
  local words = { ... }
  return function(typed)
    for _, word in ipairs(words) do
      if word == text.fold(typed) then
        return word
      end
    end
    return nil, table.concat(words, ", ", 1, #words - 1) .. " or " .. words[#words]
  end
end

---@type tevl.SettingKind
function kinds.shard(typed)
  local index, count = text.normalize(typed):match "^(%d%d?%d?%d?%d?)/(%d%d?%d?%d?%d?)$"
  index, count = tonumber(index), tonumber(count)
  local fits = index and index >= 1 and index <= count
  return fits and { index = index, count = count } or nil, "I/N with I from 1 to N, such as 2/4"
end

return kinds
