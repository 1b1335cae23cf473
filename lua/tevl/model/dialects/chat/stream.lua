-- Puts chat-completions chunks together into the reply that would have come in one piece.

local deltas = require "tevl.model.dialects.chat.deltas"
local json = require("tevl.base").json
local read = require "tevl.model.dialects.chat.read"
local values = require "tevl.model.dialects.values"

local is_table, text = values.table, values.text

local stream = {}

local JOINED_DETAILS = { ["reasoning.text"] = "text", ["reasoning.summary"] = "summary" }

-- Text that shares a type and an index is one entry, and its signature comes last. Encrypted entries stay whole.
local function merged_details(pieces)
  local merged, open, words = json.array(), {}, {}
  for _, piece in ipairs(pieces) do
    local field = JOINED_DETAILS[piece.type]
    local key = field and field .. tostring(values.count(piece.index))
    local entry = open[key]
    if not entry or (text(entry.signature) and text(piece[field])) then
      entry = {}
      merged[#merged + 1], words[entry], open[key or entry] = entry, {}, entry
    end
    for name, value in pairs(piece) do
      if entry[name] == nil or (value ~= json.null and value ~= "") then
        entry[name] = value
      end
    end
    words[entry][#words[entry] + 1] = field and text(piece[field]) or nil
  end
  for _, entry in ipairs(merged) do
    if words[entry][1] then
      entry[JOINED_DETAILS[entry.type]] = table.concat(words[entry])
    end
  end
  return merged
end

-- Runs of text or of thinking become one part each; parts of other kinds are kept as they are.
local function merged_parts(pieces)
  local parts, run, run_kind = json.array(), {}, nil
  local function end_run()
    local words = { type = "text", text = table.concat(run) }
    if words.text ~= "" then
      parts[#parts + 1] = run_kind == "text" and words or { type = "thinking", thinking = { words } }
    end
    run = {}
  end
  for _, piece in ipairs(pieces) do
    local kind, words = read.part(piece)
    if kind ~= run_kind then
      end_run()
    end
    run_kind = kind
    if kind then
      run[#run + 1] = words
    elseif is_table(piece) then
      parts[#parts + 1] = piece
    end
  end
  end_run()
  return parts
end

---@class tevl.ChatChunks
---@field content any[] strings, and parts if the server sends those
---@field has_parts boolean?
---@field strings table<string, string[]> the pieces of the other text fields
---@field details table[]?
---@field extra table?
---@field calls tevl.Deltas?
---@field finish string?
---@field finished_twice boolean?
---@field usage table?
---@field emit tevl.Emit
---@field note tevl.Note
---@field tools table<string, table>

local function add_parts(chunks, parts)
  chunks.has_parts = true
  for _, part in ipairs(json.is_array(parts) and parts or { parts }) do
    local kind, words = read.part(part)
    table.insert(chunks.content, part)
    chunks.emit(words or json.encode(part), kind or "other")
  end
end

local function add_string(chunks, name, piece)
  if type(piece) ~= "string" then
    return nil
  end
  local pieces = chunks.strings[name]
  if not pieces then
    pieces = {}
    chunks.strings[name] = pieces
  end
  if piece ~= "" then
    pieces[#pieces + 1] = piece
    return piece
  end
end

local function add_details(chunks, details, named)
  for _, detail in ipairs(is_table(details) or {}) do
    if is_table(detail) then
      chunks.details = chunks.details or {}
      table.insert(chunks.details, detail)
      local words = not named and (text(detail.text) or text(detail.summary))
      chunks.emit(words or text(detail.data) or "", words and "reasoning" or "other")
    end
  end
end

local function add_reasoning(chunks, delta)
  local named = delta.reasoning_content and add_string(chunks, "reasoning_content", delta.reasoning_content)
  local renamed = delta.reasoning and add_string(chunks, "reasoning", delta.reasoning)
  if named or renamed then
    chunks.emit(named or renamed, "reasoning")
  end
  if delta.reasoning_details then
    add_details(chunks, delta.reasoning_details, named or renamed)
  end
end

local function add_calls(chunks, entries)
  chunks.calls = chunks.calls or deltas.new(chunks.emit, chunks.note, chunks.tools)
  for _, entry in ipairs(entries) do
    if is_table(entry) then
      chunks.calls:add(entry)
    end
  end
end

local function add_delta(chunks, delta)
  if delta.reasoning_content or delta.reasoning or delta.reasoning_details then
    add_reasoning(chunks, delta)
  end
  local content = delta.content
  local kind = content and type(content)
  if kind == "string" and content ~= "" then
    chunks.content[#chunks.content + 1] = content
    chunks.emit(content, "text")
  elseif kind == "table" then
    add_parts(chunks, content)
  end
  local entries = (delta.tool_calls or delta.function_call) and read.entries(delta, chunks.note)
  if entries then
    add_calls(chunks, entries)
  end
  if delta.refusal and add_string(chunks, "refusal", delta.refusal) then
    chunks.emit(delta.refusal, "text")
  end
  if delta.encrypted_content and add_string(chunks, "encrypted_content", delta.encrypted_content) then
    chunks.emit(delta.encrypted_content, "other")
  end
  if delta.extra_content and is_table(delta.extra_content) then
    chunks.extra = delta.extra_content
  end
end

local function add_choice(chunks, choice)
  if type(choice.delta) == "table" then
    add_delta(chunks, choice.delta)
  elseif is_table(choice.message) and not (chunks.content[1] or chunks.calls) then
    chunks.note("message-shape")
    add_delta(chunks, choice.message)
  end
  local finish = choice.finish_reason
  if finish and text(finish) then
    -- A later "stop" does not replace a more specific reason, such as "length".
    chunks.finish, chunks.finished_twice = finish == "stop" and chunks.finish or finish, chunks.finish ~= nil
  end
  if choice.usage and is_table(choice.usage) then
    chunks.usage = choice.usage
  end
end

local function body_of(chunks)
  if chunks.finished_twice then
    chunks.note("finish-repeated")
  end
  local message = { extra_content = chunks.extra }
  for name, pieces in pairs(chunks.strings) do
    message[name] = table.concat(pieces)
  end
  message.content = chunks.has_parts and merged_parts(chunks.content) or table.concat(chunks.content)
  message.reasoning_details = chunks.details and merged_details(chunks.details)
  message.tool_calls = chunks.calls and chunks.calls:entries()
  return { choices = { { message = message, finish_reason = chunks.finish } }, usage = chunks.usage }
end

---@type tevl.PieceOf
function stream.piece_of(chunk)
  local choice = is_table(chunk.choices) and chunk.choices[1]
  local delta = type(choice) == "table" and choice.delta
  if type(delta) ~= "table" then
    return nil
  elseif delta.content and text(delta.content) then
    return delta, "content"
  elseif delta.reasoning_content and text(delta.reasoning_content) then
    return delta, "reasoning_content"
  elseif delta.reasoning and text(delta.reasoning) then
    return delta, "reasoning"
  end
  local entry = delta.tool_calls and is_table(delta.tool_calls) and delta.tool_calls[1]
  local called = entry and is_table(entry) and is_table(entry["function"])
  return called and text(called.arguments) and called or nil, "arguments"
end

---@param emit tevl.Emit
---@param note tevl.Note
---@param context tevl.ReplyContext
---@return tevl.Assembler
function stream.new(emit, note, context)
  local chunks = { content = {}, strings = {}, emit = emit, note = note, tools = context.tools }
  return {
    feed = function(chunk)
      if (chunk.error and values.has_error(chunk)) or chunk.object == "error" then
        return nil, chunk
      end
      local choice = type(chunk.choices) == "table" and chunk.choices[1]
      if type(choice) == "table" and not (context.several and choice.index ~= 0) then
        if choice.error and values.has_error(choice) then
          return nil, { error = choice.error }
        end
        add_choice(chunks, choice)
      end
      if chunk.usage and is_table(chunk.usage) and next(chunk.usage) then
        chunks.usage = chunk.usage
      end
    end,
    finished = function(dropped)
      -- Old gateways put a finish reason on every chunk, so after a dropped connection a repeated one proves nothing.
      return chunks.finish ~= nil and not (dropped and chunks.finished_twice)
    end,
    body = function()
      return body_of(chunks)
    end,
  }
end

return stream
