-- Folds the pieces of a log into conversations, however far apart they lie. A request that repeats a conversation's
-- history continues it. Pieces are only filed under their conversation's number as they come, and put together at the end.
local history = require "tevl.record.logs.history"
local tables = require("tevl.base").tables

---@class tevl.LogPiece
---@field id? string
---@field place string
---@field events tevl.LogEvent[]
---@field spine? tevl.LogEvent[] Those that later requests repeat, if not all.
---@field scope? string Only pieces of one scope fold.
---@field whole? boolean It is likely all of its conversation.
---@field key? string Another piece may name it by this,
---@field follows? string as here, and then repeats nothing.
---@field missing? string What the log left out.

---@class tevl.LogFold
---@field private spool tevl.Spool
---@field private count integer of conversations
local Fold = {}
Fold.__index = Fold

-- Under a conversation's number: its pieces, how it ends, and the conversation that it turned out to be the rest of.
local PIECES, STATE, REST_OF = "pieces ", "state ", "rest of "
-- The numbers of the conversations that end at a link of a chain, pass through it, have a key, await one, or have a scope.
local ENDS, PASSES, NAMED, AWAITS, SCOPE = "ends ", "passes ", "named ", "awaits ", "scope "

---@private
---@return tevl.LogPiece whole
function Fold:load(number)
  local whole
  for piece in self.spool:each(PIECES .. number) do
    piece = piece.rest and tables.assign(self:load(piece.rest), { joins = "after" }) or piece
    if not whole then
      whole = piece
    elseif piece.joins == "after" then
      tables.append(whole.events, piece.events)
    elseif piece.joins == "before" then
      whole.events = history.merge(piece.events, whole.events)
    else
      history.merge(whole.events, piece.events)
    end
    for _, event in ipairs(piece.events) do
      event.fresh = nil
    end
    whole.missing = whole.missing or piece.missing
  end
  return whole
end

---@private
function Fold:open()
  self.count = self.count + 1
  return self.count
end

---@private
function Fold:list_chain(number, chain, known, list)
  self.spool:push(STATE .. number, { ending = chain[#chain] or "", last = history.last(list) })
  self.spool:push(ENDS .. (chain[#chain] or ""), number)
  for length = known + 1, #chain - 1 do
    self.spool:push(PASSES .. chain[length], number)
  end
end

-- A conversation stays listed under an ending that it has outgrown, until it is met there.
---@private
function Fold:take_ending(link)
  local number = self.spool:pop(ENDS .. link)
  while number and self.spool:top(STATE .. number).ending ~= link do
    number = self.spool:pop(ENDS .. link)
  end
  return number
end

-- The conversation that a piece continues, and how many links of its chain that has.
---@private
function Fold:continued(piece, chain, earlier)
  local repeated = 0
  for _, event in ipairs(piece.spine or piece.events) do
    repeated = repeated + ((event.fresh or event.kind == "system") and 0 or 1)
  end
  for length = math.min(repeated, #chain - 1), 1, -1 do
    local number = self:take_ending(chain[length])
    if number then
      return number, length
    end
  end
  if earlier and not piece.whole and history.overlaps(self.spool:top(STATE .. earlier).last, piece.events) then
    return earlier, #chain
  end
  return nil, 0
end

---@private
---@return integer number
---@return "before"? joins
function Fold:by_history(piece)
  -- Most whole conversations are alone in their scope, so they are hashed only once another comes.
  local earlier = piece.scope and self.spool:top(SCOPE .. piece.scope)
  if piece.whole and not earlier then
    return self:open()
  elseif earlier and not (self.spool:top(STATE .. earlier) or {}).ending then
    local list = self:load(earlier).events
    self:list_chain(earlier, history.chain(list, piece.scope), 0, list)
  end
  local chain = history.chain(piece.spine or piece.events, piece.scope or "")
  local number, known = self:continued(piece, chain, earlier)
  local longer = not number and chain[1] and self.spool:pop(PASSES .. chain[#chain])
  if longer then -- as in an export that has the newest first
    return longer, "before"
  end
  number = number or self:open()
  self:list_chain(number, chain, known, piece.events)
  return number
end

---@private
---@return integer number
---@return "after" joins
function Fold:by_name(piece)
  local number = self.spool:top(NAMED .. piece.follows)
  if not number then
    number = self:open()
    if piece.follows ~= piece.key then
      self.spool:push(AWAITS .. piece.follows, number)
    end
  elseif piece.scope then
    self.spool:push(
      STATE .. number,
      tables.merge(self.spool:top(STATE .. number), { last = history.last(piece.events) })
    )
  end
  return number, "after"
end

---@private
function Fold:is_within(number, other)
  while number and number ~= other do
    number = self.spool:top(REST_OF .. number)
  end
  return number ~= nil
end

-- Takes in the conversations that began by naming this key, before it had come.
---@private
function Fold:name(number, key)
  local is_new = self.spool:is_empty(NAMED .. key)
  self.spool:push(NAMED .. key, number)
  if not is_new then
    return
  end
  for rest in self.spool:each(AWAITS .. key) do
    if not self:is_within(number, rest) then
      self.spool:push(REST_OF .. rest, number)
      self.spool:push(PIECES .. number, { rest = rest })
    end
  end
end

---@param piece tevl.LogPiece
function Fold:add(piece)
  local number, joins = (piece.follows and self.by_name or self.by_history)(self, piece)
  local kept = { id = piece.id, place = piece.place, events = piece.events, missing = piece.missing, joins = joins }
  self.spool:push(PIECES .. number, kept)
  if piece.key then
    self:name(number, piece.key)
  end
  if piece.scope then
    self.spool:push(SCOPE .. piece.scope, number)
  end
end

local function is_content(event)
  return event.kind ~= "call" and event.kind ~= "system" and (event.text ~= "" or event.is_error)
end

---Gives the conversations in the order in which they began.
---@param deliver fun(conversation: tevl.LogConversation)
function Fold:each(deliver)
  for number = 1, self.count do
    if not self.spool:top(REST_OF .. number) then
      local whole = self:load(number)
      local messages, has_content = history.messages(whole.events), tables.find(whole.events, is_content)
      local missing = whole.missing or not has_content and "its messages were recorded without content" or nil
      deliver { id = whole.id or whole.place, place = whole.place, messages = messages, missing = missing }
    end
  end
end

---@param spool tevl.Spool
---@return tevl.LogFold
return function(spool)
  return setmetatable({ spool = spool, count = 0 }, Fold)
end
