-- Says what a model's name stands for, from the presets, the providers and tevl.yaml. Reads no key.

local builtin = require "tevl.model.providers"
local errors = require("tevl.base").errors
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local catalog = {}

---@class tevl.ModelEntry
---@field model string the name to send
---@field provider string?
---@field base_url string?
---@field base_url_env (string|string[])? variables that override base_url
---@field api_key_env (string|string[])?
---@field key_optional boolean?
---@field api string?
---@field body table?
---@field headers table<string, string>?
---@field wire table<string, string>?
---@field ignores_temperature (fun(body: table): boolean)?

local function overlay(base, entry)
  local merged = tables.merge(base, entry)
  for _, field in ipairs { "body", "headers", "wire" } do
    merged[field] = base[field] and entry[field] and tables.merge(base[field], entry[field]) or merged[field]
  end
  if entry.api_key_env then
    merged.key_optional = entry.key_optional
  end
  return merged
end

local function same_name(map, name)
  return map[name] and name or tables.find(tables.keys(map), function(key)
    return key:lower() == name:lower()
  end)
end

local function provider_of(config, name)
  name = same_name(config.providers, name) or builtin.aliases[name:lower()] or name:lower()
  local known, own = builtin.providers[name:lower()], config.providers[name]
  if own and not (known or own.base_url) then
    errors.at(config.file, own.line, "the provider '%s' needs a base_url", name)
  end
  return (known or own) and tables.merge(overlay(known or {}, own or {}), { provider = name })
end

---@param config tevl.Config
---@return string[]
function catalog.providers(config)
  return tables.keys(tables.merge(builtin.providers, config.providers))
end

---The presets and the models of tevl.yaml.
---@param config tevl.Config
---@return string[]
function catalog.names(config)
  return tables.keys(tables.merge(builtin.presets, config.models))
end

-- The provider that a name implies, and the name that it knows the model by.
local function implied(config, name)
  local preset = builtin.presets[name:lower()] or builtin.retired[name:lower()]
  if preset then
    return provider_of(config, preset.provider), name:lower()
  end
  local prefix, model = name:match("^([^/]+)/(.+)$")
  local provider = prefix and provider_of(config, prefix)
  return provider, provider and model or name
end

local function named_provider(config, own)
  local provider = provider_of(config, own.provider)
  if not provider then
    local hint = text.suggest(own.provider, catalog.providers(config))
    errors.at(config.file, own.line, "unknown provider '%s'%s", own.provider, hint)
  end
  return provider
end

---@param config tevl.Config
---@param name string as typed
---@return tevl.ModelEntry entry with no base_url if nothing says where the model is
function catalog.entry(config, name)
  name = same_name(config.models, name) or name
  local own = config.models[name] or {}
  local provider, model = nil, own.model or name
  if own.provider then
    provider = named_provider(config, own)
  elseif not own.base_url then
    provider, model = implied(config, model)
  end
  if provider and own.base_url then
    -- The model is at another address, so it gets the provider's request format and none of its credentials.
    provider = { api = provider.api, body = provider.body, wire = provider.wire }
  end
  local entry = tables.merge(overlay(provider or {}, own), { model = model })
  if entry.ignores_temperature and not builtin.retired[model] and entry.ignores_temperature(entry.body or {}) then
    entry.wire = tables.merge({ temperature = "omit" }, entry.wire)
  end
  return entry
end

return catalog
