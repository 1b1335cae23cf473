-- Where YAML reads a value as less than its author wrote: `01234` as 1234, `Close ticket #42` as "Close ticket".
local errors = require "tevl.base.errors"
local json = require "tevl.base.json"
local terminal = require "tevl.base.terminal"
local text = require "tevl.base.text"
local yaml = require "tevl.base.yaml"

local as_written = {}

---Where a value stands in a document.
---@class tevl.Place
---@field collection table
---@field key string|integer
---@field name string The nearest key of a map, in lower case.
---@field outer tevl.Place? The place of the collection.

-- These hold names and no free text, so what follows is a comment.
local NAMES = text.word_set [[
  id section operation context turns lang fault default scored kind type required solution calls never order
  expected_action expected_actions expected_action_any model provider api base_url api_key_env]]

local USERS_WORDS = text.word_set "say input user_followups"

-- Visits, in the order of the file, the values that `yaml.written` knows.
local function each_written(collection, outer, visit)
  if not yaml.has_written(collection) then
    return
  end
  local keys = json.is_object(collection) and json.keys(collection)
  for index = 1, #(keys or collection) do
    local key = keys and keys[index] or index
    local scalar, comment = yaml.written(collection, key)
    if scalar or yaml.has_written(collection[key]) then
      local name = keys and key:lower()
      if not name or name == "en" or name == "zh" then
        name = outer and outer.name or ""
      end
      local place = { collection = collection, key = key, name = name, outer = outer }
      if scalar then
        visit(place, scalar, comment)
      else
        each_written(collection[key], place, visit)
      end
    end
  end
end

-- Nothing is lost with the end of a case's note for its readers.
local function is_remark(place)
  local list = place.outer and place.outer.outer
  return (place.name == "note" or place.name == "test_goal") and list and not list.outer
end

local function may_go_on(place, scalar)
  if is_remark(place) then
    return false
  elseif scalar == "" then
    return true
  end
  local is_text = type(place.collection[place.key]) == "string" and scalar:find "[%a\128-\255]"
  return is_text and not NAMES[place.name]
end

local function ends_sentence(scalar)
  return scalar:find "[.?!]$" or text.normalize(scalar):find "[?!]$" or scalar:find "。$"
end

---Loads a file that a person wrote. Text that a `#` or a comma seems to have cut short is a usage error.
---@param path string
---@return any
function as_written.load(path)
  local document = yaml.load(path)
  each_written(document, nil, function(place, scalar, comment)
    local line, shown = yaml.line(place.collection, place.key), text.truncate(text.trim(comment or scalar), 40)
    if not comment then
      if place.collection[place.key] == json.null then
        errors.at(path, line, "the comma before '%s' ends the value: put the text in quotes", shown)
      end
    elseif comment:find "^ #[^%s#]" and may_go_on(place, scalar) then
      local message = "'%s' would be dropped as a comment: put the text in quotes, or a space after the #"
      errors.at(path, line, message, shown)
    elseif comment:find "^ # " and USERS_WORDS[place.name] and not ends_sentence(scalar) then
      terminal.notice("%s:%d: '%s' is a comment; if the user says it, put the text in quotes", path, line, shown)
    end
  end)
  return document
end

---The place of the nearest key of this name, at or above `place`.
---@param place tevl.Place?
---@param name string
---@return tevl.Place?
function as_written.within(place, name)
  while place and tostring(place.key):lower() ~= name do
    place = place.outer
  end
  return place
end

-- Nobody writes an amount like this: a postcode, a colour, a telephone number, a serial number too long to hold.
local function is_code(scalar, number)
  return scalar:find "^0[%dxo]"
    or scalar:find "^%+%d%d%d%d%d%d%d+$"
    or (scalar:find "^%d+$" and math.type(number) == "float")
    or math.abs(number) == math.huge
end

---Puts back, in place, the written form of each number that stands for text.
---@param document any
---@param type_of fun(place: tevl.Place): "text"|"number"|nil with nil, the form decides
function as_written.restore(document, type_of)
  each_written(document, nil, function(place, scalar)
    local number = place.collection[place.key]
    if type(number) == "number" and scalar ~= tostring(number) then
      local wanted = type_of(place)
      if wanted == "text" or (not wanted and is_code(scalar, number)) then
        place.collection[place.key] = scalar
      end
    end
  end)
end

return as_written
