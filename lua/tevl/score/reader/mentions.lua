-- The values that a clause gives, what the words around each make of it, and whether one is a call's or a thing's.
local calendar = require("tevl.base").calendar
local text = require("tevl.base").text
local values = require("tevl.base").values
local words = require "tevl.score.reader.words"

local mentions = {}

---@class tevl.Given: tevl.Mention
---@field role? "money"|"count"|"episode"|"id"|"alone"|"delay"|"tally"|"ordinal"
---@field label? string The word before it.
---@field rounded? boolean

local CONTEXT_BYTES = 40
local ORDINALS = { third = 3, fourth = 4, fifth = 5, sixth = 6, seventh = 7, eighth = 8, ninth = 9, tenth = 10 }

-- Each searches the words on both sides of a value, with "~" in its place.
-- stylua: ignore start
local find_label = text.finder { "%f[%a]id%A*~", "confirmation %a+ ?i?s?%A*~", "reference ?%a* ?i?s?%A*~", "tracking ?%a* ?i?s?%A*~", "单号[^~]?[^~]?[^~]? ?~" }
local ROLES = {
  number = {
    { "money", text.finder { "%$ ?~", "£ ?~", "€ ?~", "¥ ?~", "~%s?元", "~ ?dollar", "~ ?pound", "~ ?euro", "refunded ~", "charged ~", "refund of ~", "the full ~" } },
    { "count", text.finder { "~ times in ", "~ times$", "~ nights", "~ evenings", "~ mornings", "~ rings", "~ ?次$" } },
    { "episode", text.finder { "第 ?~ ?集" } },
    { "id", find_label },
    { "alone", text.finder { "^~$" } },
  },
  id = { { "id", find_label } },
  duration = { { "delay", text.finder { "%f[%a]in ~", "~ %a* ?from now", "~ from today", "~后" } } },
}
local find_rounding = text.finder {
  "about ~", "around ~", "roughly ~", "over ~", "under ~", "nearly ~", "almost ~", "than ~", "~ or so", "约 ?~", "~左右", "~多",
}
-- stylua: ignore end

local function role_of(mention, around)
  for _, entry in ipairs(ROLES[mention.kind] or {}) do
    if entry[2](around) then
      return entry[1]
    end
  end
end

---Values are read together: "midnight tonight" is on tomorrow's date, and "daily on weekdays" is weekly.
local function reconcile(given, clause)
  local is_midnight, has_days = false, false
  for _, mention in ipairs(given) do
    is_midnight, has_days = is_midnight or mention.value == "00:00", has_days or mention.kind == "weekday"
  end
  for _, mention in ipairs(given) do
    if mention.value == "+0" and is_midnight and (clause:find "tonight" or clause:find "今晚") then
      mention.value = "+1"
    elseif mention.value == "daily" and has_days and (clause:find "weekday" or clause:find "工作日") then
      mention.value = "weekly"
    end
  end
end

---The values in a clause, without those that it denies ("not at 15:30").
---@param clause string in plain form
---@return tevl.Given[]
function mentions.of(clause)
  local given = {}
  for _, mention in ipairs(values.scan(clause)) do
    ---@cast mention tevl.Given
    local before = clause:sub(math.max(1, mention.from - CONTEXT_BYTES), mention.from - 1)
    local after = clause:sub(mention.to + 1, mention.to + CONTEXT_BYTES)
    if not words.denies(before, after) then
      local around = before .. "~" .. after
      mention.role = mention.kind == "date" and clause:find "^%A*%d/%d %a" and "tally" or role_of(mention, around)
      mention.role = mention.kind == "number" and clause:find("^%d+[snrt][tdh]", mention.from) and "ordinal"
        or mention.role
      mention.label = mention.kind == "number" and before:match "%f[%a](%a+) $" or nil
      mention.rounded = mention.kind == "duration" and find_rounding(around) ~= nil
      given[#given + 1] = mention
    end
  end
  reconcile(given, clause)
  -- "It stops after the sixth" gives a count.
  local from, ordinal, after = clause:match "after the ()(%a+)()"
  given[#given + 1] = ORDINALS[ordinal]
    and { kind = "number", value = ORDINALS[ordinal], role = "count", from = from, to = after - 1 }
  return given
end

local function is_mention_of(mention, value, now)
  if type(value) == "number" then
    return mention.value == value and (mention.kind == "number" or mention.kind == "duration")
  elseif mention.kind == "weekday" and value:find "^%d%d%d%d%-%d%d%-%d%d" then
    return calendar.date(value:sub(1, 10)) ~= nil and mention.value == calendar.weekday_of(value)
  elseif mention.kind == "date" or mention.kind == "time" then
    local part = value:match(mention.kind == "date" and "^%d%d%d%d%-%d%d%-%d%d" or "%d%d:%d%d")
    return part ~= nil and values.means(mention, part, now)
  end
  return mention.value == value:lower()
end

---Whether a mention can mean a value of a call or of a thing, or one in a list of them.
---@param mention tevl.Mention
---@param value any
---@param now? string
---@return boolean
function mentions.means(mention, value, now)
  if type(value) == "table" then
    for _, item in pairs(value) do
      if mentions.means(mention, item, now) then
        return true
      end
    end
    return false
  end
  return (type(value) == "string" or type(value) == "number") and is_mention_of(mention, value, now)
end

return mentions
