-- Names the variables from which any model, in this run or not, may take a credential.
local builtin = require "tevl.model.providers"
local json = require("tevl.base").json
local secrets = require("tevl.base").secrets

---@param settings { config: tevl.Config, api_key_env: string? }
---@return string[]
return function(settings)
  local names = { "TARGET_API_KEY", settings.api_key_env }
  local function add(variables)
    for _, name in ipairs(type(variables) == "table" and variables or { variables }) do
      names[#names + 1] = name
    end
  end
  for _, entries in ipairs { builtin.providers, settings.config.providers, settings.config.models } do
    for _, entry in pairs(entries) do
      add(entry.api_key_env)
      local templates = json.encode { entry.base_url or "", entry.headers or {}, entry.body or {} }
      for name in templates:gmatch(secrets.VARIABLE) do
        add(name)
      end
    end
  end
  return names
end
