-- Lets some cases have a model to themselves. A server rounds differently when it batches requests, so without this
-- the suite's own traffic would make answers differ that ought to agree.

local task = require "tevl.task"

local turnstile = {}

---@type table<table, {inside: integer, is_held: boolean, left: table}>
local rooms = setmetatable({}, { __mode = "k" })

---@param model table
---@param alone? boolean
---@return table pass to be closed on leaving
function turnstile.enter(model, alone)
  rooms[model] = rooms[model] or { inside = 0, is_held = false, left = task.signal() }
  local room = rooms[model]
  while room.is_held or (alone and room.inside > 0) do
    room.left:wait()
  end
  room.inside, room.is_held = room.inside + 1, alone == true
  return setmetatable({}, {
    __close = function()
      room.inside, room.is_held = room.inside - 1, false
      room.left:notify_all()
    end,
  })
end

return turnstile
