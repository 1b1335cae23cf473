-- Reads a whole chat-completions reply.

local json = require "tevl.json"
local values = require "tevl.dialects.values"

local count, is_table, text = values.count, values.table, values.text

local read = {}

-- Fields of a message that a server wants back, under the name that they came in.
local ECHOED = { "reasoning_content", "reasoning", "reasoning_details", "encrypted_content", "extra_content" }

local function usage_of(usage)
  if type(usage) ~= "table" or next(usage) == nil then
    return nil
  end
  local details = is_table(usage.completion_tokens_details)
  return {
    prompt_tokens = count(usage.prompt_tokens or usage.input_tokens),
    completion_tokens = count(usage.completion_tokens or usage.output_tokens),
    total_tokens = count(usage.total_tokens),
    reasoning_tokens = count(details and details.reasoning_tokens or usage.reasoning_tokens),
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
  for _, name in ipairs(ECHOED) do
    local value = message[name]
    if type(value) == "string" or (type(value) == "table" and next(value)) then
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
  elseif
    is_table(message.function_call) and (text(message.function_call.name) or text(message.function_call.arguments))
  then
    note("call-shape")
    return { { index = 0, ["function"] = message.function_call } }
  end
end

---@param entry table
---@param note tevl.Note
---@return table with the name and the arguments
function read.function_of(entry, note)
  if not is_table(entry["function"]) and (entry.name or entry.arguments) then
    note("call-shape")
  end
  return is_table(entry["function"]) or entry
end

local function read_calls(draft, entries, note)
  for _, entry in ipairs(entries) do
    local called = is_table(entry) and read.function_of(entry, note)
    if called and (text(entry.id) or text(called.name) or text(called.arguments)) then
      local extra = entry.extra_content ~= json.null and entry.extra_content or nil
      draft.echo = draft.echo or extra ~= nil
      table.insert(draft.calls, {
        id = entry.id,
        name = called.name,
        arguments = called.arguments,
        pieces = called[values.PIECES],
        extra = extra,
      })
    end
  end
end

---@param body table
---@param note tevl.Note
---@return tevl.Draft?, table? error
function read.body(body, note)
  local choice = is_table(body.choices) and is_table(body.choices[1])
  if body.error and values.has_error(body) then
    return nil, body
  elseif not choice then
    local complains = body.choices == nil and (body.message or body.detail or body.msg or is_table(body[1]))
    return nil, complains and body or nil
  elseif choice.error and values.has_error(choice) then
    return nil, { error = choice.error }
  end
  local message = is_table(choice.message)
  if not message and (is_table(choice.delta) or text(choice.text)) then
    note("message-shape")
  end
  message = message or is_table(choice.delta) or { content = choice.text }
  local draft = {
    text = text(message.content) or text(message.refusal) or "",
    calls = {},
    finish = text(choice.finish_reason),
    usage = usage_of(body.usage) or usage_of(choice.usage),
  }
  read_reasoning(draft, message)
  if is_table(message.content) then
    note("content-parts")
    read_parts(draft, json.is_array(message.content) and message.content or { message.content })
  end
  draft.echo = draft.kept ~= nil
  local entries = read.entries(message, note)
  if entries then
    read_calls(draft, entries, note)
  elseif draft.finish == "tool_calls" then
    note("finish-without-calls")
  end
  return draft
end

return read
