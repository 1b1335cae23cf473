-- Prompts from YAML, answers to JSONL: tevl suites/examples/save_answers.lua answers.jsonl
local tevl = require "tevl"

local prompts = tevl.yaml.decode [[
- Why does it rain?
- Pourquoi pleut-il ?
]]

local path = tevl.args[1] or "answers.jsonl"
local out <close> = assert(tevl.jsonl.append(path))
for _, prompt in ipairs(prompts) do
  assert(out:write { prompt = prompt, answer = tevl.chat(prompt).text })
end
print(("%d answers added to %s"):format(#prompts, path))
