-- The points on which servers want opposite things: each key of a model's `wire`, and its values, the default first.

return {
  empty_content = { "string", "omit" },
  encrypted_reasoning = { "ask", "omit" },
  max_tokens_field = { "max_tokens", "max_completion_tokens" },
  prompt_cache = { "auto", "cache_control", "breakpoint", "omit" },
  reasoning_echo = { "received", "always", "never" },
  roles = { "any", "alternate" },
  stream_usage = { "ask", "omit" },
  temperature = { "send", "omit" },
  think_tags = { "auto", "paired", "ignore" },
  thought_signature = { "received", "always" },
}
