-- Reads a model's address, key and headers from the environment, and has every credential among them masked.

local errors = require("tevl.base").errors
local secrets = require("tevl.base").secrets
local tables = require("tevl.base").tables
local url = require("tevl.base").url

local access = {}

---@class tevl.Access
---@field url tevl.Url
---@field key string?
---@field key_variable string? where the key came from, or would
---@field headers table<string, string>?

---@param loaded tevl.Config
---@param variables (string|string[])?
---@return string? value of the first that is set
---@return string? variable its name, or else the first name
function access.first_set(loaded, variables)
  local names = (type(variables) == "table" and variables or { variables }) --[[@as string[] ]]
  local variable = tables.find(names, loaded.env)
  return variable and loaded.env(variable), variable or names[1]
end

local function expand(loaded, template, label)
  return (
    template:gsub("%${([%a_][%w_]*)}", function(variable)
      return loaded.env(variable) or errors.usage("%s needs %s: set it in the environment or in .env", label, variable)
    end)
  )
end

local function check_header(value, source)
  if value:find("[^\32-\126]") then
    errors.usage("%s has a line break or a character outside ASCII in it; copy it again", source)
  end
end

local function read_key(loaded, entry, label)
  local key, variable = access.first_set(loaded, entry.api_key_env)
  if key then
    check_header(key, variable)
    key = key:gsub("^[Bb]earer +", "")
    secrets.add(key)
  elseif variable and not entry.key_optional then
    errors.usage("%s needs a key: set %s in the environment or in .env", label, variable)
  end
  return key, variable
end

local function read_headers(loaded, entry, label)
  local headers = {}
  for _, name in ipairs(tables.keys(entry.headers or {})) do
    local value, lower = expand(loaded, entry.headers[name], label), name:lower()
    check_header(value, "the header " .. name)
    if lower:find("auth") or lower:find("key") or lower:find("token") or lower:find("secret") or lower == "cookie" then
      secrets.add(value:match("%S*$"))
    end
    for variable in entry.headers[name]:gmatch("%${([%a_][%w_]*)}") do
      secrets.add(loaded.env(variable))
    end
    headers[lower] = value
  end
  return headers
end

local function read_url(loaded, entry, label)
  local override, variable = access.first_set(loaded, entry.base_url_env)
  local parsed, problem = url.parse(override or expand(loaded, entry.base_url, label))
  if not parsed then
    errors.usage("%s %s", override and variable or "the base URL", problem)
  end
  ---@cast parsed tevl.Url
  for _, credential in ipairs(parsed.credentials) do
    secrets.add(credential)
  end
  return parsed
end

---Raises a usage error for a missing key or a bad address.
---@param loaded tevl.Config
---@param entry tevl.ModelEntry
---@param label string
---@return tevl.Access
function access.read(loaded, entry, label)
  local found = { url = read_url(loaded, entry, label), headers = read_headers(loaded, entry, label) }
  found.key, found.key_variable = read_key(loaded, entry, label)
  return found
end

return access
