-- The built-in domain: a personal assistant with 20 tools.
local build = require "tevl.tools.domain.build"
local desktop = require "tevl.tools.assistant.desktop"
local fs = require("tevl.base").fs
local guess = require "tevl.tools.assistant.guess"
local media = require "tevl.tools.assistant.media"
local prompt = require "tevl.tools.assistant.prompt"
local schedules = require "tevl.tools.assistant.schedules"
local shell = require "tevl.tools.assistant.shell"
local tables = require("tevl.base").tables
local todos = require "tevl.tools.assistant.todos"

local tools, collections = {}, {}
for _, group in ipairs { schedules, todos, media, desktop, shell } do
  tables.append(tools, group.tools)
  collections = tables.merge(collections, group.collections)
end

-- An app answers to its name in either language.
local function app(en, zh)
  return { name = { en = en, zh = zh }, aliases = { { en = zh, zh = en } } }
end

local WATER = { en = "Drink water", zh = "喝水" }

local ASSISTANT = {
  name = "assistant",
  prompt = prompt,
  cases = fs.absolute(fs.home "cases/positive"),
  tools = tools,
  collections = collections,
  world = {
    media = {
      { title = { en = "The Long Harbour", zh = "长港" }, episode = 5, total_episodes = 24 },
      { title = { en = "Paper Moons", zh = "纸月亮" }, episode = 2, total_episodes = 12 },
      { title = { en = "Northbound", zh = "一路向北" }, type = "movie" },
      { title = { en = "Rainy Day Jazz", zh = "雨天爵士" }, type = "music" },
    },
    player = { { state = "stopped" } },
    apps = {
      app("Maps", "地图"),
      app("Calculator", "计算器"),
      app("Notes", "备忘录"),
      app("Camera", "相机"),
      app("WeChat", "微信"),
      { name = { en = "Spotify", zh = "网易云音乐" } },
    },
    windows = {
      { title = { en = "WeChat", zh = "微信" } },
      { title = "Google Chrome", aliases = { "browser", "谷歌浏览器" } },
      { title = "Visual Studio Code", aliases = { "VS Code", "VSCode" } },
    },
    programs = {
      { name = "Python", path = "/usr/bin/python3" },
      { name = "Git", path = "/usr/bin/git" },
      { name = "7-Zip", path = "/usr/bin/7z" },
    },
  },
  sample = {
    next_id = { schedules = "mock-100" },
    schedules = {
      { id = "mock-1", content = WATER, time = "09:00", recurrence = "daily" },
      { id = "mock-2", content = { en = "Meeting", zh = "开会" }, time = "14:00" },
      { id = "mock-3", content = WATER, time = "15:00", recurrence = "daily" },
    },
    todos = {
      { id = "todo-1", content = { en = "Buy groceries", zh = "买菜" } },
      { id = "todo-2", content = { en = "Write the weekly report", zh = "写周报" } },
    },
  },
}

local assistant = build.domain(ASSISTANT, fs.home "lua/tevl/tools/assistant/init.lua")

assistant.guess = guess
assistant.clock = { tool = "get_current_time", field = "current_time" }
assistant.habits = {
  reads = tables.set { "get_current_time", "list_schedules", "list_todos" },
  creates = tables.set { "create_schedule", "create_recurring", "create_todo" },
}

return assistant
