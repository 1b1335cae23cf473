-- Puts Responses events together into the reply that would have come in one piece.
--
-- Each item comes three times: in pieces, whole when it is done, and in the last event. The last that is there counts.

local json = require("tevl.base").json
local read = require "tevl.model.dialects.responses.read"
local tables = require("tevl.base").tables
local values = require "tevl.model.dialects.values"

local is_table, text = values.table, values.text

local stream = {}

local TEXT = { item = "message", field = "content", part = "output_text", kind = "text" }
local ARGUMENTS = { item = "function_call", field = "arguments", kind = "call" }

local DELTAS = {
  ["response.output_text.delta"] = TEXT,
  ["response.refusal.delta"] = TEXT,
  ["response.reasoning_text.delta"] = {
    item = "reasoning",
    field = "content",
    part = "reasoning_text",
    kind = "reasoning",
  },
  ["response.reasoning_summary_text.delta"] = {
    item = "reasoning",
    field = "summary",
    part = "summary_text",
    kind = "reasoning",
  },
  ["response.function_call_arguments.delta"] = ARGUMENTS,
}

local ENDS = {
  ["response.completed"] = "completed",
  ["response.done"] = "completed",
  ["response.incomplete"] = "incomplete",
  ["response.failed"] = "failed",
}

---@class tevl.ResponsesEvents
---@field slots {item: table, pieces: table<table, string[]>}[] in the order in which they opened
---@field by_key table<any, table> by item id and by output index
---@field response table?
---@field emit tevl.Emit
---@field note tevl.Note

local function open_slot(events, item, id, index)
  local slot = { item = item, pieces = {} }
  table.insert(events.slots, slot)
  events.by_key[text(id) or slot], events.by_key[values.count(index) or slot] = slot, slot
  return slot
end

local function slot_of(events, kind, id, index)
  local slot = events.by_key[id] or events.by_key[index] or (not text(id) and events.slots[#events.slots])
  return slot and slot.item.type == kind and slot or open_slot(events, { type = kind }, id, index)
end

local function add_piece(events, event, form)
  local piece = text(event.delta)
  if piece then
    local all = slot_of(events, form.item, event.item_id, event.output_index).pieces
    local pieces = all[form] or {}
    all[form], pieces[#pieces + 1] = pieces, piece
    events.emit(piece, form.kind)
  end
end

local function add_item(events, event, done)
  local item = event.item
  if done then
    slot_of(events, item.type, item.id or item.call_id, event.output_index).item = item
  else
    open_slot(events, item, item.id or item.call_id, event.output_index)
  end
  if item.type ~= "message" and item.type ~= "reasoning" and not done then
    events.emit(json.encode(item), item.type == "function_call" and "new call" or "other")
  end
end

local function filled(slot)
  local item = slot.item
  for form, pieces in pairs(slot.pieces) do
    if not form.part and not text(item.arguments) then
      item.arguments, item[values.PIECES] = table.concat(pieces), pieces
    elseif form.part and read.words(item[form.field]) == "" then
      item[form.field] = { { type = form.part, text = table.concat(pieces) } }
    end
  end
  item.role = item.type == "message" and "assistant" or item.role
  return item
end

local function body_of(events)
  local body = events.response or {}
  local last = is_table(body.output) or {}
  if #last < #events.slots then
    body.output = {}
    for index, slot in ipairs(events.slots) do
      body.output[index] = filled(slot)
    end
    return body
  end
  for _, item in ipairs(last) do
    local slot = is_table(item) and events.by_key[item.id]
    if slot and not text(item.encrypted_content) then
      item.encrypted_content = slot.item.encrypted_content
    end
    local pieces = slot and slot.pieces[ARGUMENTS]
    if pieces and not tables.equal(json.decode(table.concat(pieces)), json.decode(json.as_text(item.arguments))) then
      events.note("deltas-differ")
    end
  end
  body.output = last
  return body
end

---@param emit tevl.Emit
---@param note tevl.Note
---@return tevl.Assembler
function stream.new(emit, note)
  local events = { slots = {}, by_key = {}, emit = emit, note = note }
  return {
    feed = function(event, name)
      local kind = event.type or name
      if DELTAS[kind] then
        add_piece(events, event, DELTAS[kind])
      elseif (kind == "response.output_item.added" or kind == "response.output_item.done") and is_table(event.item) then
        add_item(events, event, kind == "response.output_item.done")
      elseif ENDS[kind] then
        local response = is_table(event.response) or {}
        events.response, response.status = response, text(response.status) or ENDS[kind]
        return true, values.has_error(response) and { error = response.error } or nil
      elseif kind == "error" or values.has_error(event) then
        return nil, event
      end
    end,
    finished = function()
      return events.response ~= nil
    end,
    body = function()
      return body_of(events)
    end,
  }
end

return stream
