-- Runs a user's Lua file: a script, a suite, a fault, a domain or a judge.
local errors = require "tevl.base.errors"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"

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

---@param folder string in tevl's own tree
---@return string[] names of its Lua files, sorted
function script.names_in(folder)
  local names = {}
  for _, file in ipairs((fs.list(fs.home(folder)))) do
    names[#names + 1] = file:match "^(.*)%.lua$"
  end
  return names
end

---@return string[] names of the built-in suites
function script.built_in_names()
  return script.names_in "suites"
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

---@class tevl.UserFunction
---@field path string
---@field version string Names the file and its contents, so that reports keep two apart.
---@field read function

---Loads a file that must return a function.
---@param path string
---@param option string that named it
---@param signature string for the message
---@return tevl.UserFunction
function script.load_function(path, option, signature)
  local source, problem = fs.read(path)
  if not source then
    errors.usage("%s: %s", option, problem)
  end
  local ok, read = xpcall(script.run, errors.locate, path)
  if not ok then
    errors.usage("%s", errors.message(read))
  elseif type(read) ~= "function" then
    errors.at(path, nil, "a file for %s must return a %s, not %s", option, signature, type(read))
  end
  return { path = path, read = read, version = ("%s@%s"):format(fs.basename(path), json.hash(source):sub(1, 8)) }
end

return script
