-- Holds the shape that docs/architecture.md draws.
local fs = require "tevl.base.fs"
local tables = require "tevl.base.tables"

local ROOT = fs.home "lua/tevl"
local BOTTOM_UP =
  { "core", "base", "record", "model", "tools", "cases", "score", "run", "report", "api", "init", "cli" }
-- These are written as a user's files are, and are run as scripts.
local SCRIPTS = { "tools/faults/", "tools/scaffold/starter/", "cli/templates/" }

local RANK = {}
for rank, folder in ipairs(BOTTOM_UP) do
  RANK[folder] = rank
end

local function folder_of(module)
  return module:match "^tevl%.([%w_]+)" or "init"
end

local function read_module(path)
  local relative = path:sub(#ROOT + 2)
  local module = { path = relative, requires = {}, hidden = {} }
  module.name = ("tevl/" .. relative):gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  module.is_script = tables.find(SCRIPTS, function(folder)
    return relative:sub(1, #folder) == folder
  end)
  local in_function = false
  for line in fs.read(path):gmatch "[^\n]+" do
    in_function = line:find "^%S.*function" or line:find "^function" or in_function and line:find "^%s"
    for rest in line:gsub("%-%-.*", ""):gsub('later "', 'require "'):gmatch "[ (]require%f[ (](.*)" do
      local name = rest:match '^[ (]"([%w_.]+)"%)?[^ ]*,?[ }]*,?$'
      if in_function or not name then
        table.insert(module.hidden, line)
      elseif name:find "^tevl" then
        table.insert(module.requires, name)
      end
    end
  end
  return module
end

local modules = {}
for _, path in ipairs(fs.walk(ROOT)) do
  if path:find "%.lua$" then
    local module = read_module(path)
    modules[module.name] = module
  end
end

describe("the layout", function()
  it("has the folders that the manual lists, each with a front door that says what it is for", function()
    local page = fs.read(fs.home "docs/architecture.md")
    for _, name in ipairs(fs.list(ROOT)) do
      assert(RANK[name:gsub("%.lua$", "")], name)
      assert.matches("\n  " .. name, page, 1, true)
      assert.matches("^%-%- %u", fs.read(fs.join(ROOT, name:find "%.lua$" and name or name .. "/init.lua")))
    end
  end)

  it("requires only lower folders, and only through their front doors", function()
    local crossings = 0
    for name, module in pairs(modules) do
      for _, required in ipairs(module.requires) do
        local edge, from, to = module.path .. " requires " .. required, folder_of(name), folder_of(required)
        if module.is_script then
          assert(required == "tevl", edge)
        elseif from ~= to then
          crossings = crossings + 1
          assert(RANK[to] < RANK[from] and (required == "tevl" or required == "tevl." .. to), edge)
        end
      end
    end
    assert.is_true(crossings > 100)
  end)

  it("has every require at the top level of its file, by a literal name", function()
    for _, module in pairs(modules) do
      assert.same({}, module.name == "tevl.base.later" and {} or module.hidden, module.path)
    end
  end)

  it("has no cycle, and no module that nothing requires", function()
    local state = {}
    local function visit(name, trail)
      assert(state[name] ~= "open", trail)
      if modules[name] and not state[name] then
        state[name] = "open"
        for _, required in ipairs(modules[name].requires) do
          visit(required, trail .. " > " .. required)
        end
        state[name] = "done"
      end
    end
    visit("tevl.cli", "tevl.cli")
    for name, module in pairs(modules) do
      assert(state[name] or module.is_script, name)
    end
  end)

  it("names the assistant's tools only in its domain, and where the original's records are read", function()
    for _, module in pairs(modules) do
      if not (module.is_script or module.path:find "^tools/assistant/" or module.path:find "^record/importers/") then
        local code = fs.read(fs.join(ROOT, module.path)):gsub("%-%-[^\n]*", "")
        for _, tool in ipairs(require("tevl.tools").assistant.tool_names) do
          assert(not code:find('"' .. tool .. '"', 1, true), module.path .. " names " .. tool)
        end
      end
    end
  end)
end)
