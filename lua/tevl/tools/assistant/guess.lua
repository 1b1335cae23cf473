-- Guesses the call that a request wants from a few phrasings, so that the scripted models can answer a probe.
local calendar = require("tevl.base").calendar
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local values = require("tevl.base").values

local function without_stop(words)
  return (words:gsub("[.!?]+$", ""):gsub("。$", ""):gsub("？$", ""):gsub("！$", ""))
end

---The times, delays and days in a message, and the message without them.
local function timing_of(message)
  local found, rest = {}, message
  local mentions = values.scan(message)
  for index = #mentions, 1, -1 do
    local mention = mentions[index]
    if mention.kind == "weekday" then
      found.days = { mention.value, table.unpack(found.days or {}) }
    end
    if mention.kind ~= "number" and mention.kind ~= "id" then
      found[mention.kind] = mention.value
      rest = rest:sub(1, mention.from - 1) .. rest:sub(mention.to + 1)
    end
  end
  return found, rest
end

local function reminder(message)
  local when, rest = timing_of(message)
  local content =
    text.first_capture(rest, { '"(.+)"', "“(.+)”", " to (.+)", " about (.+)", "提醒我(.+)", "叫我(.+)" })
  content = without_stop(content or rest):gsub("%s+", " "):gsub(" [aio][tn]%s*$", "")
  content = text.trim(content)
  if when.time and when.recurrence and (when.days or when.recurrence == "daily") then
    local recurrence = when.days and "weekly" or "daily"
    return "create_recurring", { content = content, recurrence = recurrence, time = when.time, days = when.days }
  elseif when.time then
    local date = when.date == "+1" and "tomorrow" or when.date and calendar.date(when.date)
    return "create_schedule", { content = content, time = when.time, date = date }
  elseif when.duration then
    return "create_schedule", { content = content, delay_minutes = when.duration }
  end
end

local function taking(tool, parameter, patterns)
  return function(message)
    local words = text.first_capture(without_stop(message), patterns)
    return words and tool, { [parameter] = words }
  end
end

local function reading(tool)
  return function()
    return tool, {}
  end
end

-- The first rule whose words are in the message, and which can fill its arguments in, wins.
-- stylua: ignore
local RULES = {
  { { "cancel", "取消" }, taking("cancel_schedule", "description", { "[Cc]ancel (.+)", "取消(.+)", "把(.+)取消" }) },
  { { "remind", "alarm", "wake", "提醒", "闹钟", "叫我" }, reminder },
  { { "todo", "to-do", "待办" }, taking("create_todo", "content", { '"(.+)"', "[Aa]dd (.+) to my", ": (.+)", "把(.+)加", "：(.+)" }) },
  { { "todo", "to-do", "待办" }, reading "list_todos" },
  { { "reminders", "哪些提醒", "什么提醒" }, reading "list_schedules" },
  { { "pause", "暂停" }, reading "pause_media" },
  { { "play", "播放" }, taking("play_media", "title", { "[Pp]lay (.+)", "播放(.+)" }) },
  { { "open", "打开" }, taking("open_app", "app_name", { "[Oo]pen (.+)", "打开(.+)" }) },
  { { "what time is it", "现在几点" }, reading "get_current_time" },
}

---@param message string
---@return { name: string, args: table }?
return function(message)
  local folded = text.fold(message)
  for _, rule in ipairs(RULES) do
    if tables.find(rule[1], function(word)
      return folded:find(word, 1, true) ~= nil
    end) then
      local name, args = rule[2](message)
      if name then
        return { name = name, args = args }
      end
    end
  end
end
