-- Stacks of JSON values under keys, kept on disk by SQLite, so that a log of any size and order is sorted out in flat
-- memory.
local errors = require("tevl.base").errors
local json = require("tevl.base").json
local sqlite = require("tevl.core").sqlite

-- Nothing outlives the process, so the one transaction is never committed. The cache is in KB.
local SETUP = [[
  PRAGMA temp_store = FILE;
  PRAGMA page_size = 8192;
  PRAGMA journal_mode = OFF;
  PRAGMA synchronous = OFF;
  PRAGMA cache_size = -4096;
  BEGIN;
  CREATE TABLE entries (id INTEGER PRIMARY KEY, key BLOB, value BLOB);
  CREATE INDEX stacks ON entries (key);
]]
local PUSH = "INSERT INTO entries (key, value) VALUES (?, ?)"
local ANY = "SELECT id FROM entries WHERE key = ? LIMIT 1"
local NEWEST = "SELECT id, value FROM entries WHERE key = ? ORDER BY id DESC LIMIT 1"
local NEXT = "SELECT id, value FROM entries WHERE key = ? AND id > ? ORDER BY id LIMIT 1"
local REMOVE = "DELETE FROM entries WHERE id = ?"
local CANNOT_KEEP = "cannot keep a working copy of the logs in %s: %s (--out DIR names another folder)"

---@class tevl.Spool
---@field private folder string
---@field package database any
local Spool = {}
Spool.__index = Spool

---@private
---@return integer? id of the entry that was found
---@return any value
function Spool:run(sql, ...)
  local ok, id, encoded = self.database:run(sql, ...)
  if not ok then
    errors.incomplete(CANNOT_KEEP, self.folder, id)
  end
  return id, encoded and json.decode(encoded)
end

---@param key string
---@param value any
function Spool:push(key, value)
  self:run(PUSH, key, json.encode(value))
end

---@param key string
---@return boolean
function Spool:is_empty(key)
  return not self:run(ANY, key)
end

---@param key string
---@return any newest nil if the stack is empty
function Spool:top(key)
  local _, value = self:run(NEWEST, key)
  return value
end

---@param key string
---@return any newest which is taken off
function Spool:pop(key)
  local id, value = self:run(NEWEST, key)
  if id then
    self:run(REMOVE, id)
  end
  return value
end

---Reads a stack's values one at a time, oldest first.
---@param key string
---@return fun(): any
function Spool:each(key)
  local id, value = 0, nil ---@type integer?, any
  return function()
    id, value = self:run(NEXT, key, id)
    return value
  end
end

function Spool:__close()
  self.database:close()
end

---@param folder string where there is room for a copy of the logs
---@return tevl.Spool closable
return function(folder)
  local database, cause = sqlite.temporary(folder, SETUP)
  return setmetatable({ folder = folder, database = database or errors.incomplete(CANNOT_KEEP, folder, cause) }, Spool)
end
