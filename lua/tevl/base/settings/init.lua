-- The settings of a command: options beat variables, variables beat .env, and .env beats tevl.yaml.
local check = require "tevl.base.check"
local config = require "tevl.base.settings.files"
local errors = require "tevl.base.errors"
local json = require "tevl.base.json"
local options = require "tevl.base.settings.options"
local tables = require "tevl.base.tables"
local text = require "tevl.base.text"

local settings = {}

---Each option of options.lua under its key; one that takes several values is always a list.
---@class tevl.Settings
---@field config tevl.Config
---@field arguments string[] the script's own
---@field code string? given with -e
---@field may_send_logs boolean the judge model was named on the command line, and not only in a file
---@field [string] any

-- In tevl.yaml an option goes by any of its long flags, with underscores.
local BY_YAML_NAME = {}
for _, option in ipairs(options) do
  for flag in option.flags:gmatch "%-%-(%S+)" do
    BY_YAML_NAME[flag:gsub("%-", "_")] = option
  end
end

local function pieces_of(option, given)
  local pieces = {}
  for _, value in ipairs(type(given) == "table" and given or { given }) do
    local typed = type(value) == "string" and value or json.encode(value)
    for _, piece in ipairs(option.list == "commas" and text.split(typed:gsub("，", ","), ",") or { typed }) do
      pieces[#pieces + 1] = option.list == "commas" and text.trim(piece) or piece
    end
  end
  return pieces
end

local function convert(option, given, place)
  local values = {}
  for _, piece in ipairs(pieces_of(option, given)) do
    local value = check.option(piece, place):as(option.kind)
    if not tables.contains(values, value) then
      values[#values + 1] = value
    end
  end
  if not option.list and #values ~= 1 then
    errors.usage("%s takes one value", place)
  end
  return option.list and values or values[1]
end

local function read_defaults(loaded)
  local values = {}
  for _, name in ipairs(tables.keys(loaded.defaults)) do
    local option, line = BY_YAML_NAME[name], loaded.lines[name]
    if not option then
      errors.at(loaded.file, line, "unknown option '%s'%s", name, text.suggest(name, tables.keys(BY_YAML_NAME)))
    elseif loaded.defaults[name] ~= json.null then
      values[option.key] = convert(option, loaded.defaults[name], ("%s:%d: %s"):format(loaded.file, line, name))
    end
  end
  return values
end

local function is_given(value)
  return value ~= nil and not (type(value) == "table" and #value == 0)
end

local function choose(option, given, loaded, defaults)
  local variable = option.variable and loaded.env(option.variable)
  if is_given(given) then
    return convert(option, given, option.flags:match "%-%-%S+")
  elseif variable then
    return convert(option, variable, os.getenv(option.variable) and option.variable or ".env: " .. option.variable)
  elseif defaults[option.key] ~= nil then
    return defaults[option.key]
  end
  return option.default == nil and option.list and {} or option.default
end

-- These shape a model's requests, and an agent makes its own.
local NOT_FOR_AGENTS = text.word_set "models temperatures max_tokens stream"

local function fit_to_agent(result, args, defaults)
  for _, option in ipairs(options) do
    local key = option.key
    if NOT_FOR_AGENTS[key] and is_given(args[key]) then
      errors.usage("%s does not go with --agent, which talks to its own model", option.flags:match "%-%-%S+")
    elseif NOT_FOR_AGENTS[key] and key ~= "models" then
      result[key] = option.default
    elseif option.agent_default and args[key] == nil and defaults[key] == nil then
      result[key] = option.agent_default
    end
  end
end

---Raises a usage error that names the place of any wrong value.
---@param args table what the parser read, by key
---@return tevl.Settings
function settings.load(args)
  local loaded = config.load()
  local result, defaults = { config = loaded, arguments = args.arguments or {} }, read_defaults(loaded)
  if is_given(args.models) then
    defaults.agent = nil -- options beat tevl.yaml
  end
  for _, option in ipairs(options) do
    result[option.key] = choose(option, args[option.key], loaded, defaults)
  end
  result.may_send_logs = is_given(args.judge_model)
  if result.agent then
    fit_to_agent(result, args, defaults)
  end
  return result
end

return settings
