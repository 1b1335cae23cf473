-- Which model an API call goes to: the one that it names, else the episode's or the command line's.

local check = require("tevl.base").check
local context = require("tevl.run").context
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local models = require("tevl.model").models
local sim = require("tevl.run").sim
local tables = require("tevl.base").tables

local target = {}

---@class tevl.Target
---@field model? string another model than the command line's, named as for --model
---@field base_url? string another endpoint; it gets no key but that of `api_key_env`
---@field api? "chat"|"anthropic"|"responses" the wire format
---@field api_key_env? string the variable that holds the key for `base_url`

target.FIELDS = {
  model = check.STRING,
  base_url = check.STRING,
  api_key_env = check.STRING,
  api = check.one_of { "chat", "anthropic", "responses" },
}

---Fields to send as they are.
target.BODY = check.kind("a table", function(value, input)
  return type(value) == "table" and input:as(check.JSON) or nil
end)

---@type table<string, tevl.Model>
local resolved = {}

---TARGET_API_KEY is the key of the command line's endpoint, so a script's own endpoint must not see it.
---@param config table
---@return table
local function without_target_key(config)
  return tables.merge(config, {
    env = function(name)
      return name ~= "TARGET_API_KEY" and config.env(name) or nil
    end,
  })
end

---@param settings table
---@param named tevl.Target
---@return table
local function overridden(settings, named)
  local own = tables.merge(settings, { api = named.api, api_key_env = named.api_key_env })
  own.label = nil
  if named.base_url and named.base_url ~= settings.base_url then
    own.base_url, own.api, own.api_key_env, own.models = named.base_url, named.api, named.api_key_env, {}
    own.config = named.api_key_env and settings.config or without_target_key(settings.config)
  end
  own.models = named.model and { named.model } or own.models
  return own
end

---@param caller string
---@param named tevl.Target
---@return tevl.Model
function target.model(caller, named)
  local current = context.current()
  if not (named.model or named.base_url or named.api or named.api_key_env) then
    return current.model
  end
  local settings = overridden(current.settings, named)
  local key = json.encode { settings.models, settings.base_url or "", settings.api or "", settings.api_key_env or "" }
  if not resolved[key] then
    local ok, result = pcall(models.resolve, settings, sim.names)
    if not ok then
      check.argument(caller):fail("%s", errors.message(result))
    end
    resolved[key] = result[1]
  end
  return resolved[key]
end

return target
