-- Puts Anthropic's events together into the message that would have come in one piece.

local json = require("tevl.base").json
local values = require "tevl.model.dialects.values"

local is_table, text = values.table, values.text

local stream = {}

-- For each type of delta: its field, the type of block that it adds to, and what kind of piece it is.
local DELTAS = {
  text_delta = { field = "text", block = "text", kind = "text" },
  thinking_delta = { field = "thinking", block = "thinking", kind = "reasoning" },
  signature_delta = { field = "signature", block = "thinking", kind = "other" },
  input_json_delta = { field = "partial_json", block = "tool_use", kind = "call" },
}

---@class tevl.AnthropicEvents
---@field blocks table[] in the order in which they opened
---@field open table<any, table> by index
---@field pieces table<table, table<string, string[]>> by block and field
---@field usage table
---@field stop_reason string?
---@field stop_details table?
---@field emit tevl.Emit
---@field note tevl.Note

local function add_usage(events, usage)
  for name, count in pairs(is_table(usage) or {}) do
    -- Some gateways close with a zero where they gave the count at the start.
    if count ~= json.null and (count ~= 0 or not events.usage[name]) then
      events.usage[name] = count
    end
  end
end

local function open_block(events, index, block)
  table.insert(events.blocks, block)
  events.open[values.count(index) or block], events.pieces[block] = block, {}
  return block
end

local handlers = {}

function handlers.message_start(events, event)
  add_usage(events, is_table(event.message) and event.message.usage)
end

function handlers.content_block_start(events, event)
  local block = open_block(events, event.index, is_table(event.content_block) or {})
  if text(block.text) or text(block.thinking) then
    events.emit(text(block.text) or block.thinking, text(block.text) and "text" or "reasoning")
  elseif block.type ~= "text" and block.type ~= "thinking" then
    events.emit(json.encode(block), block.type == "tool_use" and "new call" or "other")
  end
end

function handlers.content_block_delta(events, event)
  local form = is_table(event.delta) and DELTAS[event.delta.type]
  local piece = form and text(event.delta[form.field])
  if not (form and piece) then
    return
  end
  local block = events.open[event.index]
  if not values.count(event.index) then
    events.note("delta-index-missing")
    block = events.blocks[#events.blocks]
  end
  if not block or (block.type ~= form.block and form.kind ~= "call") then
    events.note("block-not-opened")
    block = open_block(events, event.index, { type = form.block })
  end
  local fields = events.pieces[block]
  local pieces = fields[form.field] or {}
  fields[form.field], pieces[#pieces + 1] = pieces, piece
  events.emit(piece, form.kind)
end

function handlers.message_delta(events, event)
  local delta = is_table(event.delta) or {}
  events.stop_reason = text(delta.stop_reason) or events.stop_reason
  events.stop_details = is_table(delta.stop_details) or events.stop_details
  add_usage(events, event.usage)
end

local function body_of(events)
  for _, block in ipairs(events.blocks) do
    for field, pieces in pairs(events.pieces[block]) do
      if field ~= "partial_json" then
        block[field] = (text(block[field]) or "") .. table.concat(pieces)
      elseif block.type == "tool_use" then
        block[values.PIECES] = pieces
      else
        block.input = json.decode(table.concat(pieces)) or {}
      end
    end
  end
  return {
    content = events.blocks,
    stop_reason = events.stop_reason,
    stop_details = events.stop_details,
    usage = events.usage,
  }
end

---@type tevl.PieceOf
function stream.piece_of(event)
  local form = event.type == "content_block_delta" and is_table(event.delta) and DELTAS[event.delta.type]
  if form and text(event.delta[form.field]) then
    return event.delta, form.field
  end
end

---@param emit tevl.Emit
---@param note tevl.Note
---@return tevl.Assembler
function stream.new(emit, note)
  local events = { blocks = {}, open = {}, pieces = {}, usage = {}, emit = emit, note = note }
  return {
    feed = function(event, name)
      local kind = event.type or name
      if handlers[kind] then
        handlers[kind](events, event)
      elseif kind == "error" or values.has_error(event) then
        return nil, event
      end
      return kind == "message_stop"
    end,
    finished = function()
      return events.stop_reason ~= nil
    end,
    body = function()
      return body_of(events)
    end,
  }
end

return stream
