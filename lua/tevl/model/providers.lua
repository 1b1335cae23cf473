-- The providers and preset models that tevl knows, in the shape that tevl.yaml uses to extend them.

local COMPLETION_TOKENS = { max_tokens_field = "max_completion_tokens" }

-- DeepSeek thinks unless it is told not to, and then takes a temperature without using it.
local function is_thinking(body)
  local disabled = type(body.thinking) == "table" and body.thinking.type == "disabled"
  return not disabled and not (type(body.reasoning) == "table" and body.reasoning.effort == "none")
end

return {
  providers = {
    anthropic = {
      base_url = "https://api.anthropic.com/v1",
      base_url_env = "ANTHROPIC_BASE_URL",
      api_key_env = "ANTHROPIC_API_KEY",
      api = "anthropic",
    },
    ark = {
      base_url = "https://ark.cn-beijing.volces.com/api/v3",
      base_url_env = { "Doubao_BASE_URL", "ARK_BASE_URL" },
      api_key_env = { "Doubao_API_KEY", "ARK_API_KEY" },
    },
    dashscope = {
      base_url = "https://dashscope.aliyuncs.com/compatible-mode/v1",
      base_url_env = "DASHSCOPE_BASE_URL",
      api_key_env = "DASHSCOPE_API_KEY",
    },
    deepseek = {
      base_url = "https://api.deepseek.com/v1",
      base_url_env = "DEEPSEEK_BASE_URL",
      api_key_env = "DEEPSEEK_API_KEY",
      ignores_temperature = is_thinking,
    },
    gemini = {
      base_url = "https://generativelanguage.googleapis.com/v1beta/openai",
      base_url_env = "GEMINI_BASE_URL",
      api_key_env = "GEMINI_API_KEY",
    },
    llamacpp = {
      base_url = "http://127.0.0.1:8080/v1",
      base_url_env = "LLAMACPP_BASE_URL",
      api_key_env = "LLAMACPP_API_KEY",
      key_optional = true,
    },
    mimo = {
      base_url = "https://api.xiaomimimo.com/v1",
      base_url_env = "MiMo_BASE_URL",
      api_key_env = "MiMo_API_KEY",
      wire = COMPLETION_TOKENS,
    },
    moonshot = {
      base_url = "https://api.moonshot.ai/v1",
      base_url_env = "MOONSHOT_BASE_URL",
      api_key_env = "MOONSHOT_API_KEY",
    },
    ollama = {
      base_url = "http://127.0.0.1:11434/v1",
      base_url_env = "OLLAMA_BASE_URL",
      api_key_env = "OLLAMA_API_KEY",
      key_optional = true,
    },
    openai = {
      base_url = "https://api.openai.com/v1",
      base_url_env = "OPENAI_BASE_URL",
      api_key_env = "OPENAI_API_KEY",
      api = "responses",
      wire = COMPLETION_TOKENS,
    },
    openrouter = {
      base_url = "https://openrouter.ai/api/v1",
      base_url_env = "OPENROUTER_BASE_URL",
      api_key_env = "OPENROUTER_API_KEY",
    },
    vllm = {
      base_url = "http://127.0.0.1:8000/v1",
      base_url_env = "VLLM_BASE_URL",
      api_key_env = "VLLM_API_KEY",
      key_optional = true,
    },
  },
  aliases = { doubao = "ark", google = "gemini", ["llama.cpp"] = "llamacpp", ["llama-cpp"] = "llamacpp" },
  presets = {
    ["deepseek-flash"] = { provider = "deepseek" },
    ["deepseek-v4-pro"] = { provider = "deepseek" },
    ["doubao-seed-2-0-pro-260215"] = { provider = "ark" },
    ["mimo-v2.6-flash"] = { provider = "mimo" },
    ["mimo-v2.6-pro"] = { provider = "mimo" },
  },
  -- The original's names. Their providers have dropped them, but a gateway may still serve them.
  retired = {
    ["deepseek-chat"] = { provider = "deepseek" },
    ["deepseek-reasoner"] = { provider = "deepseek" },
    ["mimo-v2-pro"] = { provider = "mimo" },
  },
}
