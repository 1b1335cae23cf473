-- Reads a whole chat-completions reply.

local json = require("tevl.base").json
local values = require "tevl.model.dialects.values"

local count, is_table, positive, text = values.count, values.table, values.positive, values.text

local read = {}

-- Fields of a message that a server wants back, under the name that they came in.
local ECHOED = { "reasoning_content", "reasoning", "reasoning_details", "encrypted_content", "extra_content" }

local function usage_of(usage)
  if type(usage) ~= "table" or next(usage) == nil then
    return nil
  end
  local details = usage.completion_tokens_details and is_table(usage.completion_tokens_details)
  local input = is_table(usage.prompt_tokens_details) or usage
  return {
    prompt_tokens = count(usage.prompt_tokens or usage.input_tokens),
    completion_tokens = count(usage.completion_tokens or usage.output_tokens),
    total_tokens = count(usage.total_tokens),
    reasoning_tokens = count(details and details.reasoning_tokens or usage.reasoning_tokens),
    cached_tokens = positive(input.cached_tokens) or positive(usage.prompt_cache_hit_tokens),
    cache_write_tokens = positive(input.cache_write_tokens) or positive(usage.cache_creation_input_tokens),
  }
end

local function joined(parts)
  local pieces = {}
  for _, part in ipairs(is_table(parts) or { parts }) do
    pieces[#pieces + 1] = text(part) or is_table(part) and (text(part.text) or text(part.summary)) or nil
  end
  return table.concat(pieces)
end

---@param part any one part of a list of content
---@return string? kind "text" or "reasoning"; nil for a part that is not shown
---@return string? text
function read.part(part)
  if type(part) ~= "table" then
    return text(part) and "text", text(part)
  elseif part.type == "text" or part.type == "output_text" or part.type == nil then
    return "text", text(part.text) or ""
  elseif part.type == "thinking" or part.type == "reasoning" then
    return "reasoning", joined(part.thinking or part.text)
  end
end

local function read_parts(draft, parts)
  local found = { text = {}, reasoning = {} }
  for _, part in ipairs(parts) do
    local kind, words = read.part(part)
    if kind then
      table.insert(found[kind], words)
    end
  end
  draft.text, draft.reasoning = table.concat(found.text), draft.reasoning or text(table.concat(found.reasoning))
  draft.kept = draft.kept or {}
  draft.kept.content = parts[1] and parts
end

local function read_reasoning(draft, message)
  local kept
  for index = 1, #ECHOED do
    local name = ECHOED[index]
    local value = message[name]
    if value and (type(value) == "string" or (type(value) == "table" and next(value))) then
      kept = kept or {}
      kept[name] = value
    end
  end
  if kept then
    draft.kept = kept
    draft.reasoning = text(kept.reasoning_content) or text(kept.reasoning) or text(joined(kept.reasoning_details))
  end
end

---The calls of a message or a delta, as a list of `tool_calls` entries.
---@param message table
---@param note tevl.Note
---@return table[]?
function read.entries(message, note)
  local entries = is_table(message.tool_calls)
  if entries and entries[1] ~= nil then
    return entries
  elseif entries and next(entries) then
    note("call-shape")
    return { entries }
  end
  local called = is_table(message.function_call)
  if called and (text(called.name) or text(called.arguments)) then
    note("call-shape")
    return { { index = 0, ["function"] = called } }
  end
end

---@param entry table
---@param note tevl.Note
---@return table with the name and the arguments
function read.function_of(entry, note)
  local called = entry["function"]
  if type(called) == "table" then
    return called
  elseif entry.name or entry.arguments then
    note("call-shape")
  end
  return entry
end

local function read_calls(draft, entries, note)
  local calls = draft.calls
  for index = 1, #entries do
    local entry = entries[index]
    local called = type(entry) == "table" and read.function_of(entry, note)
    if called and (text(entry.id) or text(called.name) or text(called.arguments)) then
      local call = { id = entry.id, name = called.name, arguments = called.arguments, pieces = called[values.PIECES] }
      if entry.extra_content ~= nil and entry.extra_content ~= json.null then
        call.extra, draft.echo = entry.extra_content, true
      end
      if entry.type ~= "function" then
        note("call-type-missing")
      end
      calls[#calls + 1] = call
    end
  end
end

local function stand_in_message(choice, note)
  if is_table(choice.delta) or text(choice.text) then
    note("message-shape")
  end
  return is_table(choice.delta) or { content = choice.text }
end

---@param body table
---@param note tevl.Note
---@return tevl.Draft?, table? error
function read.body(body, note)
  local choice = type(body.choices) == "table" and body.choices[1]
  if body.error and values.has_error(body) then
    return nil, body
  elseif type(choice) ~= "table" then
    local complains = body.choices == nil and (body.message or body.detail or body.msg or is_table(body[1]))
    return nil, complains and body or nil
  elseif choice.error and values.has_error(choice) then
    return nil, { error = choice.error }
  end
  local message = type(choice.message) == "table" and choice.message or stand_in_message(choice, note)
  local content = message.content
  local draft = {
    text = text(content) or message.refusal and text(message.refusal) or "",
    calls = {},
    finish = text(choice.finish_reason),
    usage = usage_of(body.usage) or usage_of(choice.usage),
  }
  read_reasoning(draft, message)
  if type(content) == "table" then
    note("content-parts")
    read_parts(draft, json.is_array(content) and content or { content })
  end
  draft.echo = draft.kept and true
  local entries = (message.tool_calls or message.function_call) and read.entries(message, note)
  if entries then
    read_calls(draft, entries, note)
  elseif draft.finish == "tool_calls" then
    note("finish-without-calls")
  end
  return draft
end

return read
