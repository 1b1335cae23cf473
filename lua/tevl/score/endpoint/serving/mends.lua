-- The likely cause of each kind of failure, and what usually mends it.

---@alias tevl.Mend {cause: "server"|"model", advice: string}

---@param advice string
---@return tevl.Mend
local function server(advice)
  return { cause = "server", advice = advice }
end

---@param advice string
---@return tevl.Mend
local function model(advice)
  return { cause = "model", advice = advice }
end

local TEMPLATE = "vLLM: --chat-template; llama.cpp: --jinja, --chat-template-file; Ollama: TEMPLATE in the Modelfile"
local PARSER = "vLLM: --tool-call-parser; llama.cpp: --jinja; Ollama: PARSER or TEMPLATE in the Modelfile"
local GRAMMAR = "vLLM: --structured-outputs-config.backend; llama.cpp: --jinja; LiteLLM: drop_params off"

return {
  tools_off = server(
    "Turn tool calling on (vLLM: --enable-auto-tool-choice with --tool-call-parser; llama.cpp: --jinja; "
      .. "Ollama: a TEMPLATE that uses .Tools)."
  ),
  template = server(("Use the model's own chat template for tools (%s)."):format(TEMPLATE)),
  schemas = server(
    ("Use a template that writes whole schemas (%s). "):format(TEMPLATE)
      .. "If the server drops these keywords itself, upgrade it, or flatten your schemas."
  ),
  parser = server(("Use the tool parser that is made for this model, in its newest version (%s)."):format(PARSER)),
  types = server(
    ("Use a tool parser that takes types from the schema and keeps long integers (%s). "):format(PARSER)
      .. "A very small model may also write such a value itself."
  ),
  stream = server(("Upgrade the tool parser, or choose another (%s). Until then, do not stream."):format(PARSER)),
  protocol = server(("Upgrade the server or the gateway, or try another tool parser (%s)."):format(PARSER)),
  no_tools = server(
    "Keep the tools out of such a prompt (vLLM: --exclude-tools-when-tool-choice-none; LiteLLM: drop_params off), "
      .. "or send none with the request."
  ),
  ignored = server(
    ("It must enforce the setting or refuse it (%s). "):format(GRAMMAR)
      .. "If no flag does so, upgrade it, or check replies yourself."
  ),
  reasoning = server(
    "Use the reasoning parser that is made for this model (vLLM: --reasoning-parser; "
      .. "llama.cpp: --reasoning-format deepseek; Ollama: PARSER in the Modelfile)."
  ),
  reasoning_back = server(
    "It must take back the field that it sent: upgrade it, or the gateway before it. "
      .. "No flag mends this; until then, clients must leave the reasoning out."
  ),
  stop_tokens = server(
    "Use the model's own template and stop tokens (vLLM: --chat-template, and skip_special_tokens on; "
      .. "llama.cpp: --jinja, and no --special; Ollama: PARAMETER stop in the Modelfile)."
  ),
  context = server(
    "Raise the context, or have long prompts refused (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: --ctx-size, "
      .. "--no-context-shift; vLLM: --max-model-len, and no truncate_prompt_tokens)."
  ),
  status = server "No flag mends this: upgrade the server, or check that a gateway passes its 4xx on.",
  skill = model(
    "Try a larger model or a milder quantization. If this one does better on another server, "
      .. ("compare their chat templates (%s)."):format(TEMPLATE)
  ),
  misfit = model(
    "If S1 fails, mend that first. Else have the server hold calls to their schema (strict: true on the tool; "
      .. "llama.cpp: --jinja), or try a larger model."
  ),
  recall = model(
    "If it does better on another server, check the RoPE scaling and the cache's precision "
      .. "(llama.cpp: --rope-scaling, --cache-type-k; vLLM: --kv-cache-dtype; Ollama: OLLAMA_KV_CACHE_TYPE)."
  ),
}
