-- Reads a whole Responses reply.

local values = require "tevl.model.dialects.values"

local count, is_table, text = values.count, values.table, values.text

local read = {}

local function usage_of(usage)
  local details, input = is_table(usage.output_tokens_details), is_table(usage.input_tokens_details) or {}
  return {
    prompt_tokens = count(usage.input_tokens),
    completion_tokens = count(usage.output_tokens),
    total_tokens = count(usage.total_tokens),
    reasoning_tokens = details and count(details.reasoning_tokens),
    cached_tokens = values.positive(input.cached_tokens),
    cache_write_tokens = values.positive(input.cache_write_tokens),
  }
end

---The words of an item's `content` or `summary`.
---@param parts any
---@return string
function read.words(parts)
  local words = {}
  for _, part in ipairs(is_table(parts) or { parts }) do
    words[#words + 1] = text(part) or is_table(part) and (text(part.text) or text(part.refusal)) or nil
  end
  return table.concat(words)
end

local function finish_of(body, has_calls)
  if body.status == "completed" then
    return has_calls and "tool_calls" or "stop"
  elseif body.status == "incomplete" then
    local reason = is_table(body.incomplete_details) and text(body.incomplete_details.reason)
    return reason == "content_filter" and reason or "length"
  end
  -- Failed, cancelled, or handed over before it was done.
  return text(body.status) and "error"
end

---@param body table
---@return tevl.Draft?, table? error
function read.body(body)
  if values.has_error(body) then
    return nil, { error = body.error }
  elseif not is_table(body.output) then
    return nil
  end
  local items, words, comments, thoughts, calls = {}, {}, {}, {}, {}
  for _, item in ipairs(body.output) do
    items[#items + 1] = is_table(item)
    local kind = is_table(item) and item.type
    if kind == "message" then
      local said = item.phase == "commentary" and comments or words
      said[#said + 1] = text(read.words(item.content))
    elseif kind == "reasoning" then
      thoughts[#thoughts + 1] = text(read.words(item.content)) or read.words(item.summary)
    elseif kind == "function_call" then
      calls[#calls + 1] =
        { id = item.call_id, name = item.name, arguments = item.arguments, pieces = item[values.PIECES] }
    end
  end
  if not words[1] then
    -- With no answer, commentary is what text beside a call is in the other formats.
    words, comments = comments, {}
  end
  return {
    text = table.concat(words, "\n\n"),
    commentary = text(table.concat(comments, "\n\n")),
    reasoning = text(table.concat(thoughts)),
    calls = calls,
    finish = finish_of(body, calls[1] ~= nil),
    usage = is_table(body.usage) and usage_of(body.usage),
    kept = items,
    echo = true,
    hides_cuts = true,
  }
end

return read
