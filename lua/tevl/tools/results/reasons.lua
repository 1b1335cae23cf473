-- Gathers the texts in a result's fields that may say why a call failed.
local envelope = require "tevl.tools.results.envelope"
local json = require("tevl.base").json
local role_of = require "tevl.tools.results.roles"
local text = require("tevl.base").text
local words = require "tevl.tools.results.words"

local MAX_DEPTH = 5
local TELLING = text.word_set "error remark warning printed leftover"
local NAMING = text.word_set "status substatus code wrapper"

local function tells(object, key, is_in_error)
  local role, value = role_of(key), object[key]
  if TELLING[role] then
    return not (key == "stdout" and json.is_given(object.stderr))
  elseif type(value) ~= "string" or words.GOOD[value:lower()] or value == "error" then
    return false
  end
  return NAMING[role] or key == "title" and not object.id or is_in_error and role == "content"
end

local function gather(value, is_telling, found, depth)
  if type(value) == "string" and is_telling and value:find "[%a\128-\255]" then
    local inner = envelope.open(value)
    if type(inner) == "table" then
      return gather(inner, false, found, depth + 1)
    end
    found[#found + 1] = value
  elseif type(value) == "table" and depth <= MAX_DEPTH then
    for _, item in ipairs(value) do
      gather(item, is_telling, found, depth + 1)
    end
    for _, key in ipairs(json.is_object(value) and json.keys(value) or {}) do
      if type(key) == "string" and role_of(key) ~= "aside" and role_of(key) ~= "trace" then
        gather(value[key], tells(value, key, is_telling), found, depth + 1)
      end
    end
  end
  return found
end

---@param data table
---@return string[]
return function(data)
  return gather(data, false, {}, 0)
end
