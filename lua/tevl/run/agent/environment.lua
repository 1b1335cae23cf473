-- The agent's environment, and the keys in it and in its command, which must not reach the results.
local core = require "tevl.core"
local secrets = require("tevl.base").secrets
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local environment = {}

local URL_PASSWORD = "://[^%s/:@]*:([^%s/@]+)@"
local TELLING = { "MODEL", "TEMPERATURE", "SYSTEM_PROMPT" }
local SECRET_ENDINGS = { "key", "token", "secret", "password", "passwd", "credentials" }

local function names_a_secret(name)
  return tables.find(SECRET_ENDINGS, function(ending)
    return name:lower():find(ending .. "[_%d]*$")
  end)
end

---A value such as the "orders" of PARTITION_KEY is left in answers and calls, where hiding it would change the score.
local function register(value)
  if #value >= 20 or (#value >= 8 and value:find "%a" and value:find "%d") then
    secrets.add(value)
  elseif #value >= 4 then
    secrets.add_word(value)
  end
end

local function word_at(command, at)
  return command:match("^'([^']*)", at) or command:match('^"([^"]*)', at) or command:match("^[^%s;&'\"]*", at)
end

local function register_in(command)
  for name, at in command:gmatch "([%w_-]+)()" do
    -- NAME=value, a header's "Name: value", or --name value.
    local start = command:match("^=()", at) or command:match("^: *()", at)
    start = start or name:find "^%-" and command:match("^%s+()[^-]", at)
    if start and names_a_secret(name) and command:sub(start, start) ~= "$" then
      register(word_at(command, start))
    end
  end
  for _, pattern in ipairs { URL_PASSWORD, "[Bb]earer +([%w._~+/=-]+)", "%f[%w_/-]sk%-[%w_-]+" } do
    for value in command:gmatch(pattern) do
      register(value)
    end
  end
end

---Has every key that the agent may know masked from now on.
---@param command string
---@param config tevl.Config the agent may read .env by itself
function environment.register_secrets(command, config)
  for _, names in ipairs { tables.keys(core.system.environment()), config.saved_names } do
    for _, name in ipairs(names) do
      local value = config.env(name) or ""
      register(names_a_secret(name) and value or value:match(URL_PASSWORD) or "")
    end
  end
  register_in(command)
end

---The variables whose names say that they choose the agent's model or prompt.
---@return string[]
function environment.telling_names()
  return tables.filter(tables.keys(core.system.environment()), function(name)
    return text.first_capture(name:upper(), TELLING)
  end)
end

---The user's environment, with these variables.
---@param own table<string, string>
---@return table<string, string>
function environment.with(own)
  local variables = tables.assign(core.system.environment(), own)
  -- Python holds back what it prints to a pipe, and an answer that is held back never comes.
  variables.PYTHONUNBUFFERED = variables.PYTHONUNBUFFERED or "1"
  -- A proxy cannot reach the tools, and must not see their address.
  local direct = variables.no_proxy or variables.NO_PROXY or ""
  if direct ~= "*" then
    direct = direct == "" and "127.0.0.1" or direct .. ",127.0.0.1"
  end
  variables.no_proxy, variables.NO_PROXY = direct, direct
  return variables
end

return environment
