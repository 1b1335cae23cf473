-- Reads a whole Anthropic message.

local json = require("tevl.base").json
local values = require "tevl.model.dialects.values"

local count, is_table, positive, text = values.count, values.table, values.positive, values.text

local read = {}

local FINISH_REASONS = {
  end_turn = "stop",
  stop_sequence = "stop",
  pause_turn = "stop",
  tool_use = "tool_calls",
  max_tokens = "length",
  model_context_window_exceeded = "length",
  refusal = "content_filter",
  schema_enforcement_failed = "malformed_function_call",
}

-- The format counts cached input apart from the rest, and has no total.
local function usage_of(usage)
  local fresh, output = count(usage.input_tokens), count(usage.output_tokens)
  local cached, written = positive(usage.cache_read_input_tokens), positive(usage.cache_creation_input_tokens)
  local input = fresh and fresh + (cached or 0) + (written or 0)
  local details = is_table(usage.output_tokens_details)
  return (input or output)
    and {
      prompt_tokens = input,
      completion_tokens = output,
      total_tokens = input and output and input + output,
      reasoning_tokens = details and count(details.thinking_tokens),
      cached_tokens = cached,
      cache_write_tokens = written,
    }
end

local function call_of(block, note)
  local streamed = block[values.PIECES]
  local arguments = streamed and streamed[1] and table.concat(streamed) or block.input
  if type(block.input) == "string" then
    note("args-string")
  end
  return {
    id = block.id,
    name = block.name,
    arguments = type(arguments) == "table" and json.encode(arguments) or arguments,
    pieces = streamed,
  }
end

---@param body table
---@param note tevl.Note
---@return tevl.Draft?, table? error
function read.body(body, note)
  if body.type == "error" or values.has_error(body) then
    return nil, body
  end
  local content = body.content
  if type(content) == "string" or (content == json.null and body.stop_reason) then
    note("message-shape")
    content = { { type = "text", text = content } }
  elseif not is_table(content) then
    return nil
  end
  local blocks, words, thoughts, calls = {}, {}, {}, {}
  for _, block in ipairs(content) do
    blocks[#blocks + 1] = is_table(block)
    local kind = is_table(block) and block.type
    if kind == "text" then
      words[#words + 1] = text(block.text)
    elseif kind == "thinking" then
      thoughts[#thoughts + 1] = text(block.thinking)
    elseif kind == "tool_use" then
      calls[#calls + 1] = call_of(block, note)
    end
  end
  return {
    text = table.concat(words),
    reasoning = text(table.concat(thoughts)),
    calls = calls,
    finish = FINISH_REASONS[body.stop_reason] or text(body.stop_reason),
    refusal = is_table(body.stop_details) and text(body.stop_details.category),
    usage = is_table(body.usage) and usage_of(body.usage),
    kept = blocks,
    echo = true,
  }
end

return read
