-- The types of a schema, each with the forms in which models send it. Beyond JSON's: time, date, moment and weekdays.
local calendar = require("tevl.base").calendar
local json = require("tevl.base").json
local text = require("tevl.base").text

local BOOLEANS = { ["true"] = true, yes = true, ["1"] = true, ["false"] = false, no = false, ["0"] = false }

local function is_container(value, is_kind)
  return type(value) == "table" and (next(value) == nil or is_kind(value))
end

-- Models often send a list or an object as the text of one.
local function container(value, is_kind)
  value = type(value) == "string" and json.decode(value) or value
  return is_container(value, is_kind) and value or nil
end

local function to_number(value)
  if type(value) == "string" then
    value = tonumber(text.normalize(value):match "^%s*([+-]?[%d.]+)%s*$")
  end
  return type(value) == "number" and (math.tointeger(value) or value) or nil
end

-- Each reader gives the canonical value, or nil when the value is not of that type.
local READERS = {}

function READERS.string(value)
  return (type(value) == "string" or type(value) == "number") and tostring(value) or nil
end

READERS.number = to_number

function READERS.integer(value)
  local number = to_number(value)
  return number and number % 1 == 0 and number or nil
end

function READERS.boolean(value)
  return BOOLEANS[tostring(value):lower()]
end

function READERS.null(value)
  return value == json.null and value or nil
end

function READERS.array(value)
  local list = container(value, json.is_array)
  if list and list[1] == nil then
    return json.array()
  end
  return list or value ~= json.null and { value } or nil
end

function READERS.object(value)
  local object = container(value, json.is_object)
  return object and next(object) == nil and {} or object
end

function READERS.time(value, node, now)
  local time = calendar.time(value)
  if node.dated then
    return time or calendar.moment(value, now)
  end
  return time == "24:00" and "00:00" or time
end

function READERS.date(value, _, now)
  return calendar.date(value, now) or (calendar.moment(value, now) or ""):match "^%S+"
end

function READERS.moment(value, _, now)
  return calendar.moment(value, now)
end

function READERS.weekdays(value)
  return calendar.weekdays(container(value, json.is_array) or value)
end

-- How each type is named in an error.
local NAMES = {
  string = "a string",
  number = "a number",
  integer = "a whole number",
  boolean = "true or false",
  null = "null",
  array = "a list",
  object = "an object",
  time = "a time as HH:MM",
  date = "a date as YYYY-MM-DD",
  moment = "a date and time as YYYY-MM-DD HH:MM",
  weekdays = 'a list of weekdays, such as ["monday"]',
}

return { readers = READERS, names = NAMES }
