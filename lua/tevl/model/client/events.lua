-- Decodes a stream's events. Nearly every event is the one before it with another piece of text, and for those only the
-- piece is decoded, at a tenth of the cost.

local json = require("tevl.base").json

local events = {}

-- Some servers also count or pad their events, so that none is like the one before.
local MOST_UNUSED_TEMPLATES = 4

---@alias tevl.PieceOf fun(event: table): table?, string? the table and the key that hold an event's piece of text

---@class tevl.EventTemplate an event, and its text on either side of its piece
---@field event table
---@field holder table
---@field key string
---@field before string
---@field after string

---Where the key's name appears just once, and no escape could spell it again, the string after it can only be the piece.
---@return tevl.EventTemplate?
local function template_of(data, event, holder, key)
  local name = '"' .. key .. '"'
  local _, named = data:find(name, 1, true)
  local is_sole = named and not data:find(name, named, true) and not data:find("\\u00[5-7]")
  local from = is_sole and data:match('^%s*:%s*()"', named + 1)
  local to = from and data:match('[^\\]()"', from)
  if to and json.decode(data:sub(from, to)) == holder[key] then
    return { event = event, holder = holder, key = key, before = data:sub(1, from - 1), after = data:sub(to + 1) }
  end
end

---@param template tevl.EventTemplate
---@param data string
---@return table? event
local function fill_in(template, data)
  local before, after = template.before, template.after
  if data:sub(-#after) ~= after or data:find(before, 1, true) ~= 1 then
    return nil
  end
  local piece, _, mended = json.decode(data:sub(#before + 1, -#after - 1))
  if type(piece) == "string" and not mended then
    template.holder[template.key] = piece
    return template.event
  end
end

---A `json.decode` for one stream. It may give the same table again, so nothing may keep the holder of a piece.
---@param piece_of tevl.PieceOf?
---@return fun(data: string): any, string?, boolean?
function events.decoder(piece_of)
  if not piece_of then
    return json.decode
  end
  local template, unused = nil, 0
  return function(data)
    local event = template and fill_in(template, data)
    if event then
      unused = 0
      return event
    end
    local problem, mended
    event, problem, mended = json.decode(data)
    template = nil
    if unused < MOST_UNUSED_TEMPLATES and type(event) == "table" and not mended then
      local holder, key = piece_of(event)
      if holder then
        template, unused = template_of(data, event, holder, key), unused + 1
      end
    end
    return event, problem, mended
  end
end

return events
