-- The environment of a server that tevl starts: the user's, without the models' keys.
-- The rest is kept, since a server that lost a variable such as DRY_RUN could fall back on its live data.
local core = require "tevl.core"
local key_variables = require("tevl.model").key_variables
local secrets = require("tevl.base").secrets
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal
local text = require("tevl.base").text

local environment = {}

-- A shorter key is a local server's dummy, and may be part of any value.
local SHORTEST_KEY = 10

-- Beside a word such as TOKEN, these name a model's key.
local VENDORS = text.word_set [[
  openai anthropic claude bedrock gemini vertex deepseek dashscope moonshot openrouter ollama vllm litellm llm
  hf huggingface hugging mistral cohere groq together fireworks replicate xai]]

local function may_be_key(name, value)
  local words = text.split((name:lower():gsub("%A", " ")), " ")
  local of_vendor = tables.find(words, function(word)
    return VENDORS[word]
  end)
  return name:upper():find "API_?KEY" or value:find "^sk%-%S+$" or of_vendor and secrets.is_key_name(name)
end

---Gives a test of whether a variable is one that a model is known to take its key from, or holds such a key.
local function key_finder(settings)
  local names, keys = {}, {}
  for _, name in ipairs(key_variables(settings)) do
    local key = settings.config.env(name)
    names[name:upper()] = true
    if key and #key >= SHORTEST_KEY then
      keys[#keys + 1] = key
    end
  end
  return function(name, value)
    return names[name:upper()]
      or secrets.mask(value) ~= value
      or tables.find(keys, function(key)
        return value:find(key, 1, true)
      end)
  end
end

---@param settings { config: tevl.Config, api_key_env: string? }
---@param passed tevl.Input the names of the variables that the user passes on, from the environment or .env
---@param command string? a key that the user wrote into it is passed on too, and so is masked
---@return table<string, string>
function environment.of(settings, passed, command)
  local variables, is_key, unknown = core.system.environment(), key_finder(settings), {}
  local wanted = tables.set(passed.value or {})
  for name in pairs(wanted) do
    variables[name] = settings.config.env(name) or passed:fail("%s is not set, in the environment or in .env", name)
  end
  for _, name in ipairs(tables.keys(variables)) do
    local value = variables[name]
    local known = is_key(name, value)
    if known or may_be_key(name, value) then
      if wanted[name] or command and command:find(value, 1, true) then
        secrets.add(value)
      elseif not known then
        unknown[#unknown + 1] = name
      end
      if not wanted[name] then
        variables[name] = nil
      end
    end
  end
  if unknown[1] and command then
    local words = "The MCP server is not given what may be a model's key (%s); `env` under `mcp` passes one on."
    terminal.notice(words, table.concat(unknown, ", "))
  end
  return variables
end

return environment
