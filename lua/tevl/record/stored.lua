-- Reads values out of a stored record, in which any field may be missing or of the wrong type.

local tables = require("tevl.base").tables

local stored = {}

---@param value any
---@return string?
function stored.text(value)
  return type(value) == "string" and value or nil
end

---@param value any
---@return number? amount nil if it is negative
function stored.amount(value)
  return type(value) == "number" and value >= 0 and value or nil
end

---@param value any
---@return boolean?
function stored.flag(value)
  if type(value) == "boolean" then
    return value
  end
end

---@param value any a string, or a list that holds some
---@return string[]? texts nil if there are none
function stored.texts(value)
  if type(value) == "string" then
    return { value }
  end
  local list = type(value) == "table" and value[1] and tables.filter(value, stored.text)
  return list and list[1] and list or nil
end

---@param value any a time in ISO 8601
---@return number? seconds from a start that is the same for all
function stored.time(value)
  local year, month, day, hour, minute, second, zone =
    tostring(value):match "^(%d%d%d%d)-(%d%d)-(%d%d)[T ](%d%d):(%d%d):(%d%d%.?%d*)(.*)"
  if not year then
    return nil
  end
  local sign, zone_hours, zone_minutes = zone:match "^([+-])(%d%d):?(%d%d)"
  local ahead = sign and (zone_hours * 60 + zone_minutes) * (sign == "-" and -1 or 1) or 0
  -- Midday in standard time is the same distance from UTC on every date.
  local midday = os.time { year = year, month = month, day = day, isdst = false }
  return midday + (hour * 60 + minute - ahead) * 60 + second
end

---@param parent any
---@param key string|integer
---@return table value an empty one, unless the parent holds a table there
function stored.table_at(parent, key)
  local value = type(parent) == "table" and parent[key]
  return type(value) == "table" and value or {}
end

return stored
