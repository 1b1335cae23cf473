-- A guess at a solution for a request that has none, so that a probe shows something before a real model is named.

local calendar = require "tevl.calendar"
local phrases = require "tevl.sim.phrases"
local tables = require "tevl.tables"
local text = require "tevl.text"

local improvise = {}

local function first_match(message, patterns)
  for _, pattern in ipairs(patterns) do
    local found = message:match(pattern)
    if found and text.trim(found) ~= "" then
      return text.trim(found)
    end
  end
end

local function without_stop(words)
  return (words:gsub("[.!?]+$", ""):gsub("。$", ""):gsub("？$", ""):gsub("！$", ""))
end

---The times, delays and days in a message, and the message without them.
local function timing_of(message)
  local found, rest = {}, message
  local mentions = require("tevl.language.values").scan(message)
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
    first_match(rest, { '"(.+)"', "“(.+)”", " to (.+)", " about (.+)", "提醒我(.+)", "叫我(.+)" })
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
    local words = first_match(without_stop(message), patterns)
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

local function by_rule(message, domain)
  local folded = text.fold(message)
  for _, rule in ipairs(RULES) do
    if tables.find(rule[1], function(word)
      return folded:find(word, 1, true) ~= nil
    end) then
      local name, args = rule[2](message)
      if name and domain.tool(name) then
        return { name = name, args = args }
      end
    end
  end
end

---In another domain: a tool whose every word is in the message, with an id or a quotation for each required argument.
local function by_name(message, domain)
  local folded = text.fold(message)
  for _, tool in ipairs(domain.tools) do
    local args, fits = {}, true
    for word in tool.name:lower():gmatch("%a+") do
      fits = fits and folded:find(word, 1, true) ~= nil
    end
    for _, name in ipairs(tool.parameters.required or {}) do
      args[name] = first_match(message, name:find("[iI]d$") and { "[%w%-]*%d[%w%-]*" } or { '"(.-)"', "“(.-)”" })
      fits = fits and args[name] ~= nil
    end
    if fits then
      return { name = tool.name, args = args }
    end
  end
end

---@param message string
---@param domain tevl.Domain
---@param lang string
---@return tevl.Solution
function improvise.solution(message, domain, lang)
  local call, say = by_rule(message, domain) or by_name(message, domain), phrases[lang]
  local reply = not call and say.lost or domain.tool(call.name).kind == "write" and say.done or say.found
  return { calls = { call }, reply = reply }
end

return improvise
