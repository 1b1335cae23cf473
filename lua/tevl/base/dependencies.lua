-- Notes each file that a run's Lua code loads or reads, so that runs with different code or data are never pooled.
-- It stands in front of Lua's own ways to open a file, through which tevl.fs, tevl.yaml and tevl.jsonl read too.
local core = require "tevl.core"
local fs = require "tevl.base.fs"
local json = require "tevl.base.json"
local limits = require "tevl.base.limits"
local tables = require "tevl.base.tables"

local dependencies = {}

---@class tevl.Dependency
---@field path string
---@field hash string

local OWN_MODULES, OWN_SUITES = fs.home "lua/", fs.home "suites"
local SCORING_MODULES = { "lua/tevl/tools", "lua/tevl/score" }
local BLOCK_BYTES = 65536
-- A tool may read a password, and the shorter its hash, the less that tells.
local HASH_DIGITS = 8
local ABSENT = "absent"

local open = io.open

---@type tevl.Dependency[], table<string, {stamp: string, hash: string}>, table<string, true>
local noted, latest, ignored = {}, {}, {}
local began, playing, own_hash = 0, false, nil

local function now()
  local seconds, microseconds = core.system.time()
  return seconds + microseconds / 1e6
end

---A file over the size limit is known by its size and time, which take no reading.
---@param path string
---@return string
function dependencies.hash_of(path)
  local kind, size, _, modified = core.system.stat(path)
  local file <close> = kind == "file" and open(path, "rb")
  if not file then
    return ABSENT
  elseif size > limits.file_bytes then
    return json.hash({ size, modified }):sub(-HASH_DIGITS)
  end
  local hash = json.hash(size)
  for _ = 1, size, BLOCK_BYTES do
    hash = json.hash(json.raw(hash .. (file:read(BLOCK_BYTES) or "")))
  end
  return hash:sub(-HASH_DIGITS)
end

---Notes that a file is read. It is noted again if it has changed.
---@param path any
function dependencies.note(path)
  if type(path) ~= "string" then
    return
  end
  path = fs.absolute(path)
  if ignored[path] or path:sub(1, #OWN_MODULES) == OWN_MODULES or fs.dirname(path) == OWN_SUITES then
    return
  end
  local _, size, _, modified = core.system.stat(path)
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
  dependencies.note(package.searchpath(name, package.path) or package.searchpath(name, package.cpath))
end

local HOOKS = {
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
end

return dependencies
