-- Defines a user's domain, and loads the one that a run names.

local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local later = require("tevl.base").later
local script = require("tevl.base").script
local seal = require("tevl.base").seal

local assistant = later "tevl.tools.assistant"
local build = later "tevl.tools.domain.build"
local canned = later "tevl.tools.canned"

local domain = {}

-- The file being loaded, and the command's settings. `return tevl.domain {...}` is a tail call, which leaves no trace of
-- the file on the stack.
local loading = {}

local function calling_file()
  local level = 3
  while (debug.getinfo(level, "S") or {}).what == "C" do
    level = level + 1
  end
  local caller = debug.getinfo(level, "S")
  return loading.path or caller and caller.source:match "^@(.*)" or "domain"
end

local SEALED = "is held back in the write '%s', which plans, proofs and faults also run: "
  .. "give the domain `real = true` if it has real effects, or `real = false` if it has none"

local function seal_write(tool)
  local run, words = tool.run, SEALED:format(tool.name)
  function tool.run(...)
    local _ <close> = seal.enter(words)
    return run(...)
  end
end

---@param declared table see docs/domains.md
---@return tevl.Domain
function domain.define(declared)
  local file = calling_file()
  local built = build.domain(declared, file, loading.settings)
  for _, tool in ipairs(built.stateless == nil and built.tools or {}) do
    if tool.kind == "write" then
      seal_write(tool)
    end
  end
  return built
end

local function load_lua(path, settings)
  loading = { path = path, settings = settings }
  local ok, result = pcall(script.run, path)
  loading = {}
  if not ok then
    errors.usage("%s", errors.message(result))
  elseif not build.is_domain(result) then
    errors.usage("%s: a domain file must end with `return tevl.domain { ... }`", path)
  end
  return result
end

local function file_in(folder)
  return fs.named(folder, { "domain.lua", "domain.yaml", "domain.yml" })[1]
    or errors.usage("%s holds no domain.lua or domain.yaml", folder)
end

local function load_file(path, settings)
  path = fs.kind(path) == "directory" and file_in(path) or path
  if not fs.kind(path) then
    errors.usage("%s: no such domain file (`tevl new domain NAME` starts one)", path)
  elseif path:lower():find "%.ya?ml$" then
    return build.domain(canned.read(path), path, settings)
  elseif not path:lower():find "%.lua$" then
    errors.usage(
      "%s: a domain is a .lua or .yaml file (`tevl new domain NAME --tools FILE` makes one from schemas)",
      path
    )
  end
  return load_lua(path, settings)
end

-- Each is loaded once, so that its schemas are encoded once and a server is started once.
local loaded = {}

---The domain that --domain or --mcp names, else the assistant.
---@param settings tevl.Settings?
---@return tevl.Domain
function domain.load(settings)
  local path, command = settings and settings.domain, settings and settings.mcp
  if path and command then
    errors.usage "give --domain or --mcp, not both (a domain file can name a server under `mcp`)"
  elseif command then
    local key = "mcp " .. command
    loaded[key] = loaded[key] or build.domain({ name = "mcp", mcp = command }, "--mcp", settings)
    return loaded[key]
  elseif path then
    loaded[path] = loaded[path] or load_file(path, settings)
    return loaded[path]
  end
  return later.loaded(assistant)
end

return domain
