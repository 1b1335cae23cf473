-- Runs a user's Lua file: a script, a suite, a fault, a domain or a judge.
local errors = require "tevl.base.errors"
local fs = require "tevl.base.fs"

local script = {}

---Lets `require` find the modules in a folder.
---@param folder string
function script.search_beside(folder)
  local patterns = (";%s/?.lua;%s/?/init.lua"):format(folder, folder)
  if not package.path:find(patterns, 1, true) then
    package.path = package.path .. patterns
  end
end

---Where tevl's own script of this name would be. `positive` and `suites/positive.lua` name the same one.
---@param name string
---@return string path
function script.built_in(name)
  return fs.home("suites/" .. name:gsub("^%./", ""):gsub("^suites/", ""):gsub("%.lua$", "") .. ".lua")
end

---@return string[] names of the built-in suites
function script.built_in_names()
  local names = {}
  for _, file in ipairs((fs.list(fs.home "suites"))) do
    names[#names + 1] = file:match "^(.*)%.lua$"
  end
  return names
end

---A file that cannot be read or compiled is a usage error.
---@param path string
---@param ... any its arguments
---@return any ... what it returns
function script.run(path, ...)
  local source, problem = fs.read(path)
  local chunk
  if source then
    chunk, problem = load(source:gsub("^#[^\n]*", ""), "@" .. path, "t")
  end
  if not chunk then
    return errors.usage("%s", problem)
  end
  script.search_beside(fs.dirname(path))
  return chunk(...)
end

return script
