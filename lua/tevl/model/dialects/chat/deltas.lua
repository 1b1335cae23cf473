-- Puts streamed tool calls together, however a server numbers and repeats their pieces.

local arguments = require "tevl.model.dialects.arguments"
local json = require("tevl.base").json
local read = require "tevl.model.dialects.chat.read"
local values = require "tevl.model.dialects.values"

local text = values.text

local deltas = {}

---@class tevl.Deltas
---@field calls table[] in the order in which they opened
---@field by_index table<any, table> the newest call with each index
---@field by_id table<string, table>
---@field tools table<string, table>
---@field emit tevl.Emit
---@field note tevl.Note
local Deltas = {}
Deltas.__index = Deltas

---@param emit tevl.Emit
---@param note tevl.Note
---@param tools table<string, table>
---@return tevl.Deltas
function deltas.new(emit, note, tools)
  return setmetatable({ calls = {}, by_index = {}, by_id = {}, tools = tools, emit = emit, note = note }, Deltas)
end

local function is_whole(call)
  return arguments.are_whole(table.concat(call.pieces))
end

local function opens_object(piece)
  return piece ~= nil and piece:find("^%s*{") ~= nil
end

-- For an entry with a name, where `call` is the one that it would otherwise continue.
local function starts_anew(call, id, name, piece, tools)
  if not call.name then
    return false
  elseif name ~= call.name then
    -- If none of these holds, this is the next piece of a name that is streamed in pieces.
    return (id ~= nil and id ~= call.id)
      or call.pieces[1] ~= nil
      or (tools[call.name] ~= nil and not tools[call.name .. name])
  elseif id and id ~= call.id then
    return not call.pieces[1] or opens_object(piece) or is_whole(call)
  end
  return not id and opens_object(piece) and is_whole(call)
end

---@return table? call the one that this entry continues
function Deltas:continued(index, id, name, piece)
  local newest = self.calls[#self.calls]
  local call = self.by_index[index]
  if not index then
    self.note("delta-index-missing")
    call = self.by_id[id] or newest
  elseif not call and not name and newest and (id or newest.id) == newest.id and not is_whole(newest) then
    self.note("delta-index-drift")
    return newest
  end
  if not call or not name then
    return call
  end
  call = index and self.by_id[id] and self.by_id[id].index == index and self.by_id[id] or call
  if not starts_anew(call, id, name, piece, self.tools) then
    return call
  elseif index then
    self.note("delta-index-reused")
  end
end

---@param entry table one of a delta's `tool_calls`
function Deltas:add(entry)
  local called = read.function_of(entry, self.note)
  local index, id, name, piece = values.count(entry.index), text(entry.id), text(called.name), called.arguments
  if type(piece) == "table" then
    self.note("args-object")
    piece = json.encode(piece)
  end
  piece = text(piece)
  local extra = values.table(entry.extra_content)
  if not (id or name or piece or extra) then
    return
  end
  local call = self:continued(index, id, name, piece)
  self.emit(piece or name or id or "", call and "call" or "new call")
  if not call then
    call = { index = index, type = entry.type, pieces = {} }
    table.insert(self.calls, call)
    self.by_index[index or call] = call
  elseif (name and name == call.name) or (id and call.id and id ~= call.id) then
    self.note("delta-identity-repeated")
  elseif id and call.id then
    self.note("delta-id-repeated")
  end
  if id and not call.id then
    call.id, self.by_id[id] = id, call
  end
  if name and name ~= call.name then
    call.name = (call.name or "") .. name
  end
  call.pieces[#call.pieces + 1], call.extra = piece, extra or call.extra
end

local function by_index(a, b)
  return a.index < b.index
end

---@return table[] as a whole reply's `tool_calls`
function Deltas:entries()
  local numbered, entries = true, {}
  for _, call in ipairs(self.calls) do
    numbered = numbered and self.by_index[call.index] == call
  end
  if numbered then
    table.sort(self.calls, by_index)
  end
  for position, call in ipairs(self.calls) do
    local called = { name = call.name, arguments = table.concat(call.pieces), [values.PIECES] = call.pieces }
    entries[position] = { id = call.id, type = call.type, ["function"] = called, extra_content = call.extra }
  end
  return entries
end

return deltas
