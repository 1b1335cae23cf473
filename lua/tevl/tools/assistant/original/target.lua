-- Guesses which reminder one of the original's cases speaks of. It serves warnings and solutions, never scores.
local calendar = require("tevl.base").calendar
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local timing = require "tevl.tools.assistant.timing"
local values = require("tevl.base").values

local target = {}

local VERBS = { "取消", "删", "去掉", "不要", "改", "cancel", "delete", "remove", "change", "move" }
local FILLER_CHARACTERS =
  "帮我把那这个的了就是先再然后一下取消删去掉不要改提醒今明每天早晚上中午点半分"
local FILLER_WORDS = tables.set { "the", "that", "my", "reminder", "please", table.unpack(VERBS) }

local function terms_of(words)
  local terms = {}
  words = text.fold(words)
  for character in words:gmatch "[\xE4-\xE9][\x80-\xBF]+" do
    terms[character] = not FILLER_CHARACTERS:find(character, 1, true) or nil
  end
  for word in words:gmatch "%a%a%a+" do
    terms[word] = not FILLER_WORDS[word] or nil
  end
  return terms
end

-- The words that pick the reminder out: those before "提醒" in the clause that asks for a change.
local function subject_of(input)
  local clause = tables.find(text.split(text.fold(input), ","), function(part)
    return tables.find(VERBS, function(verb)
      return part:find(verb, 1, true) ~= nil
    end) ~= nil
  end) or input
  return clause:match "^(.-)提醒" or clause:match "^(.+)改" or clause
end

local function fits(reminder, mentions, now)
  for _, mention in ipairs(mentions) do
    local days = mention.kind == "date" and tonumber(mention.value:match "^[+-]%d+$")
    if mention.kind == "time" and reminder.time ~= mention.value and reminder.time ~= mention.alternative then
      return false
    elseif days and (reminder.recurrence or not timing.falls_on(reminder, calendar.add_days(now, days), now)) then
      return false
    end
  end
  return true
end

local function duplicate_in(reminders)
  local seen = {}
  for _, reminder in ipairs(reminders) do
    local key = reminder.content .. "\n" .. (reminder.time or "")
    if seen[key] then
      return reminder
    end
    seen[key] = true
  end
end

---@param messages string[] all that the user says
---@param state tevl.World
---@return table? reminder nothing when the world seems to lack it
function target.find(messages, state)
  if messages[1]:find "重复的" or messages[1]:find "duplicate" then
    return duplicate_in(state.schedules)
  end
  local subject = subject_of(messages[1])
  local mentions, spoken = values.scan(subject), terms_of(table.concat(messages, " "))
  local best, most = nil, next(terms_of(subject)) and 0 or -1
  for _, reminder in ipairs(state.schedules) do
    local shared = 0
    for term in pairs(terms_of(reminder.content)) do
      shared = shared + (spoken[term] and 1 or 0)
    end
    if shared > most and fits(reminder, mentions, state.now) then
      best, most = reminder, shared
    end
  end
  return best
end

return target
