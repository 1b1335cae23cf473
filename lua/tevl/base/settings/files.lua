-- Loads the settings that live in files: .env and tevl.yaml.

local as_written = require "tevl.base.as_written"
local dotenv = require "tevl.base.settings.dotenv"
local errors = require "tevl.base.errors"
local fs = require "tevl.base.fs"
local schema = require "tevl.base.settings.schema"
local tables = require "tevl.base.tables"

local config = {}

---@class tevl.Price US dollars per million tokens
---@field input number
---@field output number
---@field cached_input number?
---@field cache_write number?

---@class tevl.Config
---@field env fun(name: string): string? the environment, then .env; an empty value counts as unset
---@field saved_names string[] the variables that .env sets
---@field defaults table<string, any> option defaults, by name with underscores
---@field lines table<string, integer> the line of each default
---@field models table<string, table>
---@field providers table<string, table>
---@field prices table<string, tevl.Price>
---@field file string? tevl.yaml's path, if there is one

local function filled(value)
  return value and value:match("%S") and value:match("^%s*(.*%S)")
end

local function find(dir, ...)
  local paths = fs.named(dir or ".", { ... })
  if paths[2] then
    errors.usage("%s and %s are both here, and only one can be read: keep one", paths[1], paths[2])
  end
  return paths[1]
end

local function read_dotenv(path, getenv)
  local content, problem = fs.read(path)
  if not content then
    errors.usage("%s", problem)
  end
  return dotenv.parse(content --[[@as string]], path, getenv)
end

-- Two of the original's variables are in mixed case (MiMo_API_KEY), which people write in capitals as often as not.
local function environment(saved, getenv)
  local folded = {}
  for _, name in ipairs(tables.keys(saved)) do
    folded[name:upper()] = folded[name:upper()] or filled(saved[name])
  end
  return function(name)
    return filled(getenv(name)) or filled(getenv(name:upper())) or filled(saved[name]) or folded[name:upper()]
  end
end

---@param dir string? where the files are (the working directory)
---@param getenv (fun(name: string): string?)? the environment (the process's)
---@return tevl.Config
function config.load(dir, getenv)
  getenv = getenv or os.getenv
  local saved, file = find(dir, ".env"), find(dir, "tevl.yaml", "tevl.yml")
  local document = file and schema.check(as_written.load(file), file) or {}
  local defaults = document.defaults or { values = {}, lines = {} }
  local variables = saved and read_dotenv(saved, getenv) or {}
  return {
    env = environment(variables, getenv),
    saved_names = tables.keys(variables),
    defaults = defaults.values,
    lines = defaults.lines,
    models = document.models or {},
    providers = document.providers or {},
    prices = document.prices or {},
    file = file,
  }
end

---@param loaded tevl.Config
---@param name string a model's name, as typed or as sent
---@return tevl.Price?
function config.price(loaded, name)
  local entry = loaded.models[name]
  return entry and entry.price or loaded.prices[name]
end

return config
