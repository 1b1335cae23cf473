-- Turns the settings into the models to run: each with its endpoint, and the one key that may go there.

local access = require "tevl.model.access"
local catalog = require "tevl.model.catalog"
local config = require("tevl.base").config
local errors = require("tevl.base").errors
local later = require("tevl.base").later
local secrets = require("tevl.base").secrets
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local url = require("tevl.base").url

local served = later "tevl.model.served"

local models = {}

---@class tevl.Model
---@field name string as sent
---@field label string as reported
---@field base_url string? with no credentials
---@field api string?
---@field simulated boolean?
---@field agent tevl.Agent? an outside agent plays its part
---@field default boolean? chosen because no model was named
---@field price tevl.Price?
---@field body table? extra fields of every request, with no credentials
---@field wire table<string, string>? switches; see client/switches.lua
---@field access (fun(): tevl.Access)? a function, so that printing or storing a model shows no key

local function hidden()
  return secrets.MASK
end

---@return tevl.Model
local function connect(settings, entry, label)
  local loaded = settings.config
  local found = access.read(loaded, entry, label)
  return {
    name = entry.model,
    label = label,
    base_url = found.url.base,
    api = settings.api or found.url.api or entry.api or "chat",
    price = entry.price or config.price(loaded, label) or config.price(loaded, entry.model),
    body = entry.body and secrets.replace_in(tables.copy(entry.body), hidden),
    wire = entry.wire,
    access = function()
      return found
    end,
  }
end

-- At a --base-url a name is only a name: whatever it means elsewhere, no provider's key or header comes with it.
local function direct_entry(settings, name)
  local own = settings.config.models[name] or {}
  local variable = settings.api_key_env
  if variable and not variable:find("^[%a_][%w_]*$") then
    errors.usage("--api-key-env takes the name of a variable, such as MY_API_KEY, and not the key itself")
  end
  return {
    model = name,
    base_url = settings.base_url,
    api_key_env = variable or "TARGET_API_KEY",
    key_optional = not variable,
    headers = own.headers and not catalog.entry(settings.config, name).base_url and own.headers or nil,
    body = own.body,
    wire = own.wire,
  }
end

local function refuse_unknown(loaded, name)
  local prefix = name:match("^([^/]+)/.")
  local hint = prefix and text.suggest(prefix, catalog.providers(loaded)) or text.suggest(name, catalog.names(loaded))
  errors.usage(
    "no endpoint is known for the model '%s'%s: add --base-url URL, name it as provider/model, "
      .. "or give it a base_url in tevl.yaml (see `tevl list models`)",
    name,
    loaded.models[name] and "" or hint
  )
end

---@return tevl.Model
local function simulated(name, names)
  if not tables.contains(names, name) then
    errors.usage("no scripted model is called '%s'; there are %s", name, table.concat(names, ", "))
  end
  return { name = name, label = name, simulated = true }
end

local function resolve_one(settings, name, scripted)
  if name:lower():find("^sim/") then
    return simulated(name:lower(), scripted)
  elseif settings.base_url then
    return connect(settings, direct_entry(settings, name), name)
  end
  local entry = catalog.entry(settings.config, name)
  if not entry.base_url then
    refuse_unknown(settings.config, name)
  elseif settings.api_key_env then
    errors.usage("--api-key-env names the key for --base-url, and there is no --base-url; %s has its own", name)
  end
  return connect(settings, entry, name)
end

local function ask_server(settings)
  if settings.dry_run then
    -- A dry run sends nothing, not even this question.
    return { "(the served model)" }
  end
  local endpoint = connect(settings, direct_entry(settings, ""), "--base-url")
  return served.names(endpoint), endpoint.base_url
end

local function only_served(settings)
  local names, base_url = ask_server(settings)
  if #names > 1 then
    errors.usage("%s serves %d models; choose with --model: %s", base_url, #names, served.listing(names))
  end
  return names
end

---@class tevl.KnownModel
---@field name string
---@field base_url string?
---@field api string
---@field key_variable string?
---@field ready boolean it has an endpoint, and its key if it needs one

---@return tevl.KnownModel
local function describe(loaded, name)
  local entry = catalog.entry(loaded, name)
  local key, variable = access.first_set(loaded, entry.api_key_env)
  local address = entry.base_url and (access.first_set(loaded, entry.base_url_env) or entry.base_url)
  local parsed = address and url.parse(address)
  return {
    name = name,
    base_url = parsed and parsed.base,
    api = entry.api or "chat",
    key_variable = variable,
    ready = entry.base_url ~= nil and (key ~= nil or not variable or entry.key_optional == true),
  }
end

local function every_model(settings)
  local loaded = settings.config
  if settings.base_url then
    return (ask_server(settings))
  end
  local names = tables.filter(catalog.names(loaded), function(name)
    return describe(loaded, name).ready
  end)
  if #names == 0 then
    errors.usage("--model all found no model whose key is set; `tevl list models` shows the variables")
  end
  return names
end

local function chosen_names(settings)
  local names = {}
  for _, typed in ipairs(settings.models or {}) do
    for _, name in ipairs(typed:lower() == "all" and every_model(settings) or { typed }) do
      names[#names + 1] = not tables.contains(names, name) and name or nil
    end
  end
  return #names == 0 and settings.base_url and only_served(settings) or names
end

---Raises a usage error for a model that is unknown or lacks its key.
---@param settings table as `settings.load` gives them
---@param scripted string[] the names of the scripted models; the first two stand in when no model is named
---@return tevl.Model[]
function models.resolve(settings, scripted)
  local names = chosen_names(settings)
  local default = #names == 0 or nil
  local resolved = tables.map(default and { scripted[1], scripted[2] } or names, function(name)
    return tables.merge(resolve_one(settings, name, scripted), { default = default })
  end)
  if settings.label then
    if #resolved > 1 then
      errors.usage("--label names one model, and this run has %d; choose one with --model", #resolved)
    end
    resolved[1].label = settings.label
    resolved[1].price = config.price(settings.config, settings.label) or resolved[1].price
  end
  return resolved
end

---The model of --judge-model. Beside a model under test, --base-url is that model's, and serves the judge only if its
---name has no endpoint of its own.
---@param settings table
---@param beside_model boolean
---@return tevl.Model
function models.judge(settings, beside_model)
  local own, name = tables.merge(settings), settings.judge_model
  if name:lower():find "^sim/" or name:lower() == "all" then
    errors.usage("--judge-model needs one real model, not '%s'", name)
  elseif beside_model and catalog.entry(settings.config, name).base_url then
    own.base_url, own.api_key_env, own.api = nil, nil, nil
  end
  return resolve_one(own, name, {})
end

---The presets and the models of tevl.yaml, then each provider as `provider/MODEL`.
---@param settings table
---@return tevl.KnownModel[]
function models.known(settings)
  local names = catalog.names(settings.config)
  for _, provider in ipairs(catalog.providers(settings.config)) do
    names[#names + 1] = provider .. "/MODEL"
  end
  return tables.map(names, function(name)
    return describe(settings.config, name)
  end)
end

return models
