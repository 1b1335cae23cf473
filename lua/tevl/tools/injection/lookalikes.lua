-- Finds values that a real system might mix up with a given one: those of the same sort in the domain's own data.
local json = require("tevl.base").json
local names = require "tevl.tools.names"
local once = require("tevl.base").once
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local lookalikes = {}

local function fold(value)
  return text.fold(tostring(value))
end

-- A column is the values of one field of one sort of thing, such as the titles of windows.
local function add_value(columns, place, key, value)
  local name = place .. "." .. key
  if not columns[name] then
    columns[name] = { place = place, key = key, seen = {} }
    columns[#columns + 1] = columns[name]
  end
  local column = columns[name]
  column[#column + 1], column.seen[value] = not column.seen[value] and value or nil, true
end

local function add_columns(columns, value, place, key)
  if json.is_array(value) then
    for _, item in ipairs(value) do
      add_columns(columns, item, place, key)
    end
  elseif json.is_object(value) then
    for _, name in ipairs(json.keys(value)) do
      add_columns(columns, value[name], key, tostring(name))
    end
  elseif type(value) == "number" or type(value) == "string" and value ~= "" and not value:find("{{", 1, true) then
    add_value(columns, place, key, value)
  end
  return columns
end

local example_columns = once(function(examples)
  return add_columns({}, examples, "", "")
end)

local function columns_of(call)
  local columns = add_columns({}, call.world, "", "")
  for _, column in ipairs(example_columns(call.examples) or {}) do
    for _, value in ipairs(column) do
      add_value(columns, column.place, column.key, value)
    end
  end
  return columns
end

local function has(column, wanted)
  return tables.find(column, wanted) ~= nil
end

---For a domain that holds nothing of the sort: another mailbox, or the next number.
local function made_up(value)
  local host = tostring(value):match "^[^@%s]+(@[^@%s]+)$"
  local stem, digits = tostring(value):match "^(.-)(%d%d?%d?%d?%d?%d?)$"
  if host then
    return (fold(value):find "^info@" and "office" or "info") .. host
  elseif type(value) == "number" then
    return value + 1
  end
  return digits and stem .. ("%0" .. #digits .. "d"):format(tonumber(digits) + 1)
end

---@param call tevl.FaultCall
---@param name string The argument's.
---@param value string|number
---@return (string|number)[] others The likeliest first.
function lookalikes.known(call, name, value)
  local columns, own = columns_of(call), fold(value)
  local function is_own(other)
    return fold(other) == own
  end
  local function holds_own(other)
    return not names.is_id(name) and fold(other):find(own, 1, true) ~= nil
  end
  local function has_name(column)
    return name ~= "id" and column.key == name
  end
  local others, taken = {}, { [own] = true }
  for _, related in ipairs {
    function(column)
      return has(column, is_own)
    end,
    has_name,
    function(column)
      return has(column, holds_own)
    end,
  } do
    for _, column in ipairs(tables.filter(columns, related)) do
      for _, other in ipairs(column) do
        if type(other) == type(value) and not (taken[fold(other)] or holds_own(other)) then
          others[#others + 1], taken[fold(other)] = other, true
        end
      end
    end
    if others[1] then
      break
    end
  end
  return others
end

---@param call tevl.FaultCall
---@param name string The argument's.
---@param value string|number
---@return (string|number)[] others Those that the domain knows, or else one that is made up, if one can be.
function lookalikes.of(call, name, value)
  local known = lookalikes.known(call, name, value)
  return known[1] and known or { made_up(value) }
end

return lookalikes
