-- Finds the files that another program's behaviour likely rests on, going by its command and by their names.
local fs = require "tevl.base.fs"
local tables = require "tevl.base.tables"
local text = require "tevl.base.text"

local sources = {}

local CODE = text.word_set [[
  py js mjs cjs jsx ts mts tsx lua rb go rs java kt cs php pl swift ex exs c cpp sh bash jar
  yaml yml toml ini prompt jinja jinja2 j2]]

-- A program may as well write these, so they count only under a telling name.
local DATA = text.word_set "md txt json xml lock"
local TELLING =
  text.split("prompt instruction system policy skill config setting requirements package uv%. poetry yarn", " ")

local SKIPPED = text.word_set "node_modules __pycache__ site-packages venv tevl.yaml tevl.yml"

-- For each folder that is searched, nearest first.
local MOST_ENTRIES = 2000

-- As it is before dependencies.lua stands in front of it.
local open = io.open

local function is_source(path)
  local extension = path:lower():match "%.(%w+)$"
  return CODE[extension] or DATA[extension] and text.first_capture(path:lower(), TELLING)
end

local function has_shebang(path)
  local file <close> = open(path, "rb")
  return file and file:read(2) == "#!"
end

---The source files that a command names.
---@param command string for the shell
---@param folder string in which it runs
---@return string[]
function sources.named(command, folder)
  local found = {}
  for _, pattern in ipairs { "[^%s'\"=;&|<>()]+", "'([^']+)'", '"([^"]+)"' } do
    for word in command:gmatch(pattern) do
      local path = fs.join(folder, word)
      if fs.kind(path) == "file" and (is_source(fs.basename(path)) or has_shebang(path)) then
        found[fs.absolute(path)] = true
      end
    end
  end
  return tables.keys(found)
end

local function search(root, found, skipped)
  local queue, seen = { "." }, 0
  for _, relative in ipairs(queue) do
    for _, name in ipairs((fs.list(fs.join(root, relative)))) do
      local below = fs.join(relative, name)
      local path = fs.join(root, below)
      local kind = not (name:find "^%." or SKIPPED[name] or path == skipped) and fs.kind(path)
      seen = seen + 1
      if seen > MOST_ENTRIES then
        return
      elseif kind == "directory" then
        queue[#queue + 1] = below
      elseif kind == "file" and is_source(below) then
        found[path] = true
      end
    end
  end
end

---Those, and the source files in and below their folders and its own.
---@param command string
---@param folder string
---@param results string? a folder to leave out
---@return string[]
function sources.around(command, folder, results)
  local named = sources.named(command, folder)
  local found, roots = tables.set(named), tables.set(tables.map(named, fs.dirname))
  roots[fs.absolute(folder)] = true
  for root in pairs(roots) do
    search(root, found, results and fs.absolute(results))
  end
  return tables.keys(found)
end

return sources
