-- Folds the pieces of a log into conversations. A request that repeats a conversation's history continues it.
local history = require "tevl.record.logs.history"
local limits = require("tevl.base").limits
local new_window = require "tevl.record.logs.window"
local tables = require("tevl.base").tables

---@class tevl.LogPiece
---@field id? string
---@field place string
---@field events tevl.LogEvent[]
---@field spine? tevl.LogEvent[] Those that later requests repeat, if not all.
---@field scope? string Only pieces of one scope fold.
---@field whole? boolean It is likely all of its conversation.
---@field key? string A later piece may name it by this,
---@field follows? string as here, and then repeats nothing.
---@field missing? string What the log left out.

---@class tevl.LogFold
---@field window tevl.LogWindow
---@field private index table<string, table> for each key, a stack of the conversations under it
local Fold = {}
Fold.__index = Fold

local ENDS, PASSES, NAMED, SCOPE = "e", "p", "n", "s"

---@package
function Fold:unlist(held, key)
  local stack, place = self.index[key], held.keys[key]
  if place then
    stack[place], held.keys[key], stack.size = nil, nil, stack.size - 1
    self.index[key] = stack.size > 0 and stack or nil
    while stack.size > 0 and not stack[stack.top] do
      stack.top = stack.top - 1
    end
  end
end

---@private
function Fold:list(held, key)
  self:unlist(held, key)
  local stack = self.index[key] or { top = 0, size = 0 }
  stack.top, stack.size = stack.top + 1, stack.size + 1
  self.index[key], stack[stack.top], held.keys[key] = stack, held, stack.top
end

---@private
function Fold:newest(key)
  local stack = self.index[key]
  return stack and stack[stack.top]
end

-- The conversation that a piece continues, and how many links of its chain that has.
---@private
function Fold:continued(piece, chain, repeated)
  for length = math.min(repeated, #chain - 1), 1, -1 do
    local held = self:newest(ENDS .. chain[length])
    if held then
      return held, length
    end
  end
  local held = piece.scope and self:newest(SCOPE .. piece.scope)
  if held and not piece.whole and history.overlaps(held.events, piece.events) then
    return held, #chain
  end
  return nil, 0
end

---@private
function Fold:list_chain(held, chain, known)
  held.ending = ENDS .. (chain[#chain] or "")
  self:list(held, held.ending)
  for length = known + 1, #chain - 1 do
    self:list(held, PASSES .. chain[length])
  end
end

---@private
function Fold:by_history(piece, fresh)
  -- Most whole conversations are alone in their scope, so they are hashed only once another comes.
  local earlier = piece.scope and self:newest(SCOPE .. piece.scope)
  if piece.whole and not earlier then
    return fresh
  elseif earlier and earlier.ending == ENDS then
    self:list_chain(earlier, history.chain(earlier.events, piece.scope), 0)
  end
  local spine, repeated = piece.spine or piece.events, 0
  local chain = history.chain(spine, piece.scope or "")
  for _, event in ipairs(spine) do
    repeated = repeated + ((event.fresh or event.kind == "system") and 0 or 1)
  end
  local held, known = self:continued(piece, chain, repeated)
  local last = chain[#chain]
  local longer = not held and last and self:newest(PASSES .. last)
  if longer then -- as in an export that has the newest first
    self:unlist(longer, PASSES .. last)
    longer.events = history.merge(piece.events, longer.events)
    return longer
  elseif held then
    self:unlist(held, held.ending)
    history.merge(held.events, piece.events)
  end
  self:list_chain(held or fresh, chain, known)
  return held or fresh
end

---@param piece tevl.LogPiece
function Fold:add(piece)
  local fresh = { id = piece.id, place = piece.place, events = piece.events, keys = {}, weight = 0, ending = ENDS }
  local held = piece.follows and self:newest(NAMED .. piece.follows)
  local weight
  if held then
    table.move(piece.events, 1, #piece.events, #held.events + 1, held.events)
    weight = held.weight + history.weight(piece.events)
  else
    held = piece.follows and fresh or self:by_history(piece, fresh)
    weight = history.weight(held.events) + #piece.place + #(piece.missing or "")
  end
  for _, event in ipairs(piece.events) do
    event.fresh = nil
  end
  if piece.key then
    self:list(held, NAMED .. piece.key)
  end
  if piece.scope then
    self:list(held, SCOPE .. piece.scope)
  end
  local patience = piece.whole and held == fresh and limits.log_whole_window_bytes or limits.log_window_bytes
  self.window:touch(held, weight - held.weight, patience)
  held.weight, held.missing = weight, held.missing or piece.missing
end

local function is_content(event)
  return event.kind ~= "call" and event.kind ~= "system" and (event.text ~= "" or event.is_error)
end

---@param deliver fun(conversation: tevl.LogConversation)
---@return tevl.LogFold
return function(deliver)
  local self = setmetatable({ index = {} }, Fold)
  self.window = new_window(function(held)
    for key in pairs(held.keys) do
      self:unlist(held, key)
    end
    local messages, has_content = history.messages(held.events), tables.find(held.events, is_content)
    local missing = held.missing or not has_content and "its messages were recorded without content" or nil
    deliver { id = held.id or held.place, place = held.place, messages = messages, missing = missing }
  end)
  return self
end
