-- Apps, programs and windows. An open app is a window that bears its name.
local json = require("tevl.base").json
local match = require "tevl.tools.assistant.match"
local tables = require("tevl.base").tables
local world = require "tevl.tools.world"

local APP = { field = "name", noun = "app" }
local WINDOW = { field = "title", noun = "open window" }
local ALIASES = { name = "aliases", type = "array" }
local STATE_AFTER = {
  minimize = "minimized",
  maximize = "maximized",
  restore = "normal",
  close = "closed",
  hide = "hidden",
  show = "normal",
}

local function open_windows(state)
  return tables.filter(state.windows, function(window)
    return window.state ~= "closed"
  end)
end

local function window_of(app, state)
  return tables.find(open_windows(state), function(window)
    return window.title == app.name
  end)
end

local open_app = {
  name = "open_app",
  kind = "write",
  description = { en = "Open an installed app by its name.", zh = "按名称打开已安装的应用。" },
  parameters = {
    { name = "app_name", required = true, description = { en = "The app's name.", zh = "应用名称。" } },
  },
  run = function(args, state)
    local app, problem = match.one(state.apps, args.app_name, APP)
    if not app then
      return nil, problem
    end
    local window = window_of(app, state) or world.add(state, "windows", { title = app.name })
    window.state = window.state == "maximized" and window.state or "normal"
    return { app_name = app.name, state = "open" }
  end,
}

local list_apps = {
  name = "list_apps",
  kind = "read",
  description = {
    en = "List the installed apps, and the open windows with their states.",
    zh = "列出已安装的应用，以及已打开的窗口和它们的状态。",
  },
  run = function(_, state)
    local apps = tables.map(state.apps, function(app)
      return app.name
    end)
    local windows = tables.map(open_windows(state), function(window)
      return { window_title = window.title, state = window.state }
    end)
    return { apps = json.array(apps), windows = json.array(windows) }
  end,
}

local find_program = {
  name = "find_program",
  kind = "read",
  description = {
    en = "Search this computer for a program and show where it is installed.",
    zh = "在本机搜索程序，给出安装位置。",
  },
  parameters = {
    {
      name = "keyword",
      required = true,
      description = { en = "Part of the program's name.", zh = "程序名称中的关键词。" },
    },
  },
  run = function(args, state)
    local found = json.array()
    for _, program in ipairs(match.all(state.programs, "name", args.keyword)) do
      found[#found + 1] = { name = program.name, path = program.path }
    end
    for _, app in ipairs(match.all(state.apps, "name", args.keyword)) do
      found[#found + 1] = { name = app.name, type = "app" }
    end
    return { programs = found }
  end,
}

local control_window = {
  name = "control_window",
  kind = "write",
  description = {
    en = "Minimize, maximize, restore, close, hide or show an open window.",
    zh = "最小化、最大化、还原、关闭、隐藏或显示一个已打开的窗口。",
  },
  parameters = {
    {
      name = "action",
      required = true,
      enum = { "minimize", "maximize", "restore", "close", "hide", "show" },
      synonyms = { minimise = "minimize", maximise = "maximize" },
      description = { en = "What to do to the window.", zh = "对窗口执行的操作。" },
    },
    {
      name = "window_title",
      required = true,
      description = { en = "The window's title, or part of it.", zh = "窗口标题，或标题的一部分。" },
    },
  },
  run = function(args, state)
    local windows, title = open_windows(state), args.window_title
    if not match.best(windows, "title", title)[1] then
      local app = match.one(state.apps, title, APP) -- it may be another name for an app
      title = app and app.name or title
    end
    local window, problem = match.one(windows, title, WINDOW)
    if not window then
      return nil, problem
    end
    if not (args.action == "show" and window.state == "maximized") then
      window.state = STATE_AFTER[args.action]
    end
    return { window_title = window.title, state = window.state }
  end,
}

return {
  tools = { open_app, list_apps, find_program, control_window },
  collections = {
    apps = { fields = { { name = "name", required = true }, ALIASES } },
    programs = { fields = { { name = "name", required = true }, { name = "path", required = true }, ALIASES } },
    windows = {
      gone = { state = { "closed" } },
      fields = {
        { name = "title", required = true },
        { name = "state", enum = { "normal", "minimized", "maximized", "hidden", "closed" } },
        ALIASES,
      },
      defaults = { state = "normal" },
    },
  },
}
