-- Finds faults: the built-in ones by name, and anyone's by file.

local define = require "tevl.tools.injection.define"
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local script = require("tevl.base").script
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local library = {}

local FOLDER = "lua/tevl/tools/faults"

---@type table<string, {fault: tevl.Fault, code: string}>
local loaded = {}

---@return string[] names The built-in faults, sorted.
function library.names()
  return script.names_in(FOLDER)
end

local function load_file(path)
  local code, problem = fs.read(path)
  if not code then
    errors.usage("cannot read the fault: %s", problem)
  end
  local ok, fault = pcall(script.run, path)
  if not ok then
    local message = errors.message(fault)
    -- Lua cuts long paths down in its own messages, so look for the file's name alone.
    errors.usage("%s%s", message:find(fs.basename(path), 1, true) and "" or path .. ": ", message)
  elseif not define.is_fault(fault) then
    errors.usage("%s: a fault's file must end with `return tevl.fault { ... }`", path)
  end
  return { fault = fault, code = code }
end

local function path_of(name)
  if name:find("%.lua$") or name:find("/", 1, true) then
    return name
  end
  local names = library.names()
  if not tables.contains(names, name) then
    local hint = fs.kind(name .. ".lua") and (" (did you mean '%s.lua'?)"):format(name) or text.suggest(name, names)
    errors.usage("unknown fault '%s'%s; `tevl list faults` shows them all", name, hint)
  end
  return fs.home(fs.join(FOLDER, name .. ".lua"))
end

---@param name string A built-in fault's name, or the path of a Lua file.
---@return tevl.Fault
---@return string code The text of its file.
function library.find(name)
  loaded[name] = loaded[name] or load_file(path_of(name))
  return loaded[name].fault, loaded[name].code
end

---@return tevl.Fault[] faults The built-in faults, in order of name.
function library.builtin()
  return tables.map(library.names(), function(name)
    return (library.find(name))
  end)
end

---@param fault tevl.Fault
---@return boolean
function library.is_builtin(fault)
  return fs.dirname(fault.file) == fs.home(FOLDER)
end

return library
