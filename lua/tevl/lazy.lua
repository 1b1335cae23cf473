-- Records that are decoded a field at a time, since reports and scoring read only a part of each.
--
-- A lazy record is for reading by name. A null reads as nil, `pairs` and copies see only what has been read so far, and
-- its tables may be shared with other records, so they must not be changed.
local json = require "tevl.json"
local memo = require "tevl.memo"
local outline = require("tevl.core").outline
local tables = require "tevl.tables"

local lazy = {}

-- These are the same in every episode of a case, or have few forms.
local RECURRING = {}
for _, key in ipairs { "world", "collections", "settings", "hashes", "repairs", "by_round" } do
  RECURRING[key] = memo(json.decode)
end

local function decode(text, key)
  return (RECURRING[key] or json.decode)(text)
end

local function outline_of(record)
  local metatable = getmetatable(record)
  return metatable and metatable.outline
end

---@param line string
---@return table? record nil unless the line is valid, and just as tevl writes one
function lazy.read(line)
  local found = outline.read(line)
  return found and found:fields(decode)
end

---@param record table
---@return boolean
function lazy.is(record)
  return outline_of(record) ~= nil
end

---Takes a decoded record's nulls out, in place, so that it reads as a lazy one does.
---@param record table lazy or not
---@return table record
function lazy.drop_nulls(record)
  for key, value in pairs(record) do
    if value == json.null then
      record[key] = nil
    end
  end
  return record
end

---The type of a field, for which no list or object is decoded.
---@param record table lazy or not
---@param key string
---@return type
function lazy.type(record, key)
  local found = outline_of(record)
  return found and found:is_table(key) and "table" or type(record[key])
end

---Whether a field is a list with something in it, for which it is not decoded.
---@param record table lazy or not
---@param key string
---@return boolean
function lazy.has_items(record, key)
  local found = outline_of(record)
  if found then
    return (select(2, found:is_table(key)))
  end
  return type(record[key]) == "table" and record[key][1] ~= nil
end

---The record as JSON, with these fields in place of its own.
---@param record table lazy or not
---@param changes? table
---@return string
function lazy.encode(record, changes)
  local found = outline_of(record)
  if not changes then
    return found and found:text() or json.encode(record)
  end
  local changed = found and outline.read(json.encode(changes))
  if changed then
    return found:merge(changed)
  end
  return json.encode(tables.merge(found and json.decode(found:text()) or record, changes))
end

return lazy
