-- Stacks of JSON values under keys, kept on disk, so that a log of any size and order is sorted out in flat memory.
-- One file holds the values, each with a link to the one below it. Another is a hash table of the stacks' tops.
local core = require "tevl.core"
local fs = require("tevl.base").fs
local json = require("tevl.base").json

local SLOT, ENTRY = "<i8i8", "<i8i8" -- a key's hash and its top; the entry below and the value's size
local SLOT_BYTES, ENTRY_BYTES = SLOT:packsize(), ENTRY:packsize()
local NONE = -1

---@class tevl.Spool
---@field private folder string
---@field package values file*
---@field private size integer of `values`
---@field package tops file*
---@field private slots integer
---@field private used integer
local Spool = {}
Spool.__index = Spool

---@private
function Spool:check(result, cause)
  local words = "cannot keep a working copy of the logs in %s: %s (--out DIR names another folder)"
  return result or error { endpoint = true, message = words:format(self.folder, cause) }
end

-- The file loses its name at once, so nothing is left behind however the process ends.
---@package
function Spool:new_file()
  local path = fs.join(self.folder, ".spool_" .. core.system.pid())
  local file = self:check(io.open(path, "w+b"))
  os.remove(path)
  file:setvbuf "no"
  return file
end

local function read(file, offset, size)
  file:seek("set", offset)
  return file:read(size)
end

---@private
function Spool:write(file, offset, bytes)
  file:seek("set", offset)
  self:check(file:write(bytes))
end

-- No hash is 0, which marks a free slot.
local function hash_of(key)
  return tonumber(json.hash(key), 16) | math.mininteger
end

---@private
---@return integer offset of the hash's slot
---@return integer? top nil if the slot is free
function Spool:find(hash)
  local slot = hash ~ hash >> 32
  while true do
    local offset = slot % self.slots * SLOT_BYTES
    local found, top = SLOT:unpack(read(self.tops, offset, SLOT_BYTES) or SLOT:pack(0, 0))
    if found == hash or found == 0 then
      return offset, found == hash and top or nil
    end
    slot = slot + 1
  end
end

---@private
function Spool:grow()
  local old <close> = self.tops
  self.tops, self.slots = self:new_file(), self.slots * 4
  old:seek "set"
  for block in old:lines(4096 * SLOT_BYTES) do
    for at = 1, #block, SLOT_BYTES do
      local hash, top = SLOT:unpack(block, at)
      if hash ~= 0 then
        self:write(self.tops, self:find(hash), SLOT:pack(hash, top))
      end
    end
  end
end

---@private
---@return any value
---@return integer below
function Spool:entry(offset)
  local below, size = ENTRY:unpack(read(self.values, offset, ENTRY_BYTES))
  return json.decode(self.values:read(size)), below
end

---@param key string
---@param value any
---@return boolean is_first nothing was ever pushed under this key before
function Spool:push(key, value)
  local hash, encoded = hash_of(key), json.encode(value)
  local slot, top = self:find(hash)
  self:write(self.values, self.size, ENTRY:pack(top or NONE, #encoded) .. encoded)
  self:write(self.tops, slot, SLOT:pack(hash, self.size))
  self.size, self.used = self.size + ENTRY_BYTES + #encoded, self.used + (top and 0 or 1)
  if self.used * 2 > self.slots then
    self:grow()
  end
  return not top
end

---@param key string
---@return any newest nil if the stack is empty
function Spool:top(key)
  local _, top = self:find(hash_of(key))
  return top and top ~= NONE and self:entry(top) or nil
end

---@param key string
---@return any newest which is taken off
function Spool:pop(key)
  local hash = hash_of(key)
  local slot, top = self:find(hash)
  if not top or top == NONE then
    return nil
  end
  local value, below = self:entry(top)
  self:write(self.tops, slot, SLOT:pack(hash, below))
  return value
end

---Reads a stack's values one at a time, oldest first.
---@param key string
---@return fun(): any
function Spool:each(key)
  local offsets, _, offset = {}, self:find(hash_of(key))
  while offset and offset ~= NONE do
    offsets[#offsets + 1], offset = offset, ENTRY:unpack(read(self.values, offset, ENTRY_BYTES))
  end
  return function()
    return offsets[1] and (self:entry(table.remove(offsets)))
  end
end

function Spool:__close()
  self.values:close()
  self.tops:close()
end

---@param folder string where there is room for a copy of the logs
---@return tevl.Spool closable
return function(folder)
  local self = setmetatable({ folder = folder, size = 0, slots = 4096, used = 0 }, Spool)
  self.values, self.tops = self:new_file(), self:new_file()
  return self
end
