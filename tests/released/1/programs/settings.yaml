defaults:                 # any option, without its dashes
  runs: 3
  workers: 16

providers:                # a new one, or changes to a built-in one
  lab:
    base_url: http://127.0.0.1:8000/v1
    headers: { X-Team: evals }

models:
  qwen-fast:              # the name to type, and to report
    provider: lab
    model: Qwen/Qwen3-8B  # the name to send
    body: { chat_template_kwargs: { enable_thinking: false } }

prices:                   # US dollars per million tokens, for --budget and --dry-run
  qwen-fast: { input: 0.05, output: 0.20 }
