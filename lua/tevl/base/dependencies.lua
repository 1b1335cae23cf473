-- Notes each file and variable that a run's Lua code reads, so that runs with different code or data are never pooled.
-- It stands in front of Lua's own ways to open a file, through which tevl.fs, tevl.yaml and tevl.jsonl read too.
local core = require "tevl.core"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local limits = require "tevl.base.limits"
local secrets = require "tevl.base.secrets"
local sources = require "tevl.base.sources"
local tables = require "tevl.base.tables"
local text = require "tevl.base.text"

-- Loaded before the watch begins, so that it does not pass for a user's file when the reader first needs it.
require "lpeg"

local dependencies = {}

---@class tevl.Dependency
---@field path string of a file; or "$NAME", for a variable
---@field hash string

local OWN_MODULES, OWN_SUITES = fs.home "lua/", fs.home "suites"
local SCORING_MODULES = { "lua/tevl/tools", "lua/tevl/score" }
-- A tool may read a password, and the shorter its hash, the less that tells.
local HASH_DIGITS = 8
local ABSENT = "absent"

-- These say where a command runs, and the files that they lead to are noted.
local PLACES = text.word_set "HOME PWD PATH TMPDIR USER"

local getenv = os.getenv

---@type tevl.Dependency[], table<string, {stamp: string, hash: string}>, table<string, true>
local noted, latest, ignored = {}, {}, {}
local began, playing, own_hash = 0, false, nil
local of_programs, reached_out = {}, false

local function now()
  local seconds, microseconds = core.system.time()
  return seconds + microseconds / 1e6
end

local function is_own_module(path)
  return path:sub(1, #OWN_MODULES) == OWN_MODULES
end

---A file over the size limit is known by its size and time, which take no reading.
---@param path string
---@return string
function dependencies.hash_of(path)
  if path:find "^%$" then
    local value = getenv(path:sub(2))
    return value and json.hash(json.raw(value)):sub(-HASH_DIGITS) or ABSENT
  end
  local kind, size, modified = core.system.stat(path)
  if kind == "file" and size > limits.file_bytes then
    return json.hash({ size, modified }):sub(-HASH_DIGITS)
  end
  return kind == "file" and core.system.checksum(path) or ABSENT
end

---Notes that a file is read. It is noted again if it has changed.
---@param path any
function dependencies.note(path)
  if type(path) ~= "string" then
    return
  end
  path = fs.absolute(path)
  if ignored[path] or is_own_module(path) or fs.dirname(path) == OWN_SUITES then
    return
  end
  local _, size, modified = core.system.stat(path)
  local stamp, known = ("%s %s"):format(size, modified), latest[path]
  if known and known.stamp == stamp then
    return
  elseif playing and modified and modified > began and modified <= now() and (not known or known.hash == ABSENT) then
    ignored[path] = true -- the output of a program that an episode ran
    return
  end
  latest[path] = { stamp = stamp, hash = dependencies.hash_of(path) }
  if not known or known.hash ~= latest[path].hash then
    noted[#noted + 1] = { path = path, hash = latest[path].hash }
  end
end

---Notes that a variable is read. A key may be replaced without changing any score.
---@param name any
function dependencies.note_variable(name)
  if type(name) == "string" and not (latest["$" .. name] or PLACES[name] or secrets.is_key_name(name)) then
    local path = "$" .. name
    latest[path] = { stamp = "", hash = dependencies.hash_of(path) }
    noted[#noted + 1] = { path = path, hash = latest[path].hash }
  end
end

---Has a server's files noted when the episodes start.
---@param paths string[]
function dependencies.add_program(paths)
  tables.append(of_programs, paths)
end

---Notes that users' code runs a program or calls a service, whose own code tevl cannot see.
---@param command any
function dependencies.reach_out(command)
  reached_out = true
  tables.map(type(command) == "string" and sources.named(command, ".") or {}, dependencies.note)
end

---@return true?
function dependencies.has_reached_out()
  return reached_out or nil
end

---Leaves out a file that the run writes, or that has a hash of its own.
---@param path any
function dependencies.ignore(path)
  if type(path) == "string" then
    ignored[fs.absolute(path)] = true
  end
end

local function on_open(path, mode)
  if type(mode) == "string" and mode:find "[wa+]" then
    dependencies.ignore(path)
  else
    dependencies.note(path)
  end
end

local function on_rename(_, target)
  dependencies.ignore(target)
end

local function on_require(name)
  local path = package.searchpath(name, package.path) or package.searchpath(name, package.cpath)
  if path and not is_own_module(path) then
    dependencies.note(path)
  end
end

-- Level 2 is the hook, and a tail call leaves no trace of who called it.
-- What tevl reads for itself is on record as settings.
local function on_getenv(name)
  local caller = debug.getinfo(3, "S")
  if not caller or debug.getinfo(2, "t").istailcall or not is_own_module(caller.source:sub(2)) then
    dependencies.note_variable(name)
  end
end

local HOOKS = {
  { os, "getenv", on_getenv },
  { os, "execute", dependencies.reach_out },
  { io, "popen", dependencies.reach_out },
  { io, "open", on_open },
  { io, "lines", dependencies.note },
  { io, "input", dependencies.note },
  { io, "output", dependencies.ignore },
  { os, "rename", on_rename },
  { _G, "dofile", dependencies.note },
  { _G, "loadfile", dependencies.note },
  { package.searchers, 2, on_require },
}

---Starts to note what is read.
function dependencies.watch()
  began = now()
  for _, hook in ipairs(HOOKS) do
    local holder, key, before = hook[1], hook[2], hook[3]
    hook.original = holder[key]
    holder[key] = function(...)
      before(...)
      return hook.original(...)
    end
  end
end

---Stops, before tevl reads results.
function dependencies.stop()
  for _, hook in ipairs(HOOKS) do
    hook[1][hook[2]] = hook.original or hook[1][hook[2]]
  end
end

---What has been noted, with paths from the working folder where they are below it.
---@param skipped integer how many to pass over
---@return tevl.Dependency[]
---@return integer count to pass over next time
function dependencies.since(skipped)
  local list = {}
  for index = skipped + 1, #noted do
    local path, here = noted[index].path, fs.absolute "." .. "/"
    if not ignored[path] then
      list[#list + 1] = { path = path:sub(1, #here) == here and path:sub(#here + 1) or path, hash = noted[index].hash }
    end
  end
  return list, #noted
end

local function hash_own_modules()
  local hashes = {}
  for index, folder in ipairs(SCORING_MODULES) do
    hashes[index] = tables.map(fs.walk(fs.home(folder)), dependencies.hash_of)
  end
  return json.hash(hashes)
end

---One hash of tevl's own tools and scoring, and of every file noted so far, wherever it is kept.
---@return string
function dependencies.hash()
  local files = tables.map(dependencies.since(0), function(file)
    return fs.basename(file.path) .. " " .. file.hash
  end)
  table.sort(files)
  own_hash = own_hash or hash_own_modules()
  return json.hash { own_hash, files }
end

---Starts a new list, for what episodes read. That differs from run to run, so it cannot be one hash.
function dependencies.start_episodes()
  noted, latest, playing = {}, {}, true
  tables.map(of_programs, dependencies.note)
end

return dependencies
