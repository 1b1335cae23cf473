-- Where users' input comes from. An origin says how a mistake in it is placed and worded, and how loosely it is read.
local errors = require "tevl.base.errors"
local fs = require "tevl.base.fs"
local text = require "tevl.base.text"

local origins = {}

---@class tevl.Origin
---@field raise fun(input: tevl.Input, message: string)
---@field typed? boolean A person typed it: letter case is ignored, and text may stand for a number or a truth.
---@field secret? boolean A value may be a key, so no message quotes one.
---@field lang? string Which version of `{ en: ..., zh: ... }` is meant.
---@field file? string
---@field verb? string "must be" by default
---@field noun? string What a map's keys are called; "key" by default.
---@field spell? fun(key: string): string The usual spelling of a key.

---A YAML file, whose values know their lines.
---@param path string
---@return tevl.Origin
function origins.yaml(path)
  return {
    file = path,
    typed = true,
    raise = function(input, message)
      errors.at(path, input.line or 1, "%s", message)
    end,
  }
end

-- Lua tables carry no lines, so the names that lead to the value are searched for in turn.
local function offset_of(input, source)
  if not input.parent then
    return 1
  end
  local from, word = offset_of(input.parent, source), text.literal(tostring(input.key))
  local as_name = source:find("name[\"']?%s*[=:]%s*[\"']?" .. word .. "[\"',}%s]", from)
  local as_key = source:find("%f[%w_]" .. word .. "[\"']?%s*[=:]", from)
  return as_name and as_key and math.min(as_name, as_key) or as_name or as_key or from
end

---A table that was written out in a file.
---@param path string
---@return tevl.Origin
function origins.source(path)
  return {
    file = path,
    raise = function(input, message)
      local source = fs.read(path) or ""
      local _, breaks = source:sub(1, offset_of(input, source)):gsub("\n", "")
      errors.at(path, input.line or breaks + 1, "%s", message)
    end,
  }
end

---The arguments of a public function. The place is the caller's line.
---@param caller string such as "tevl.chat"
---@return tevl.Origin
function origins.call(caller)
  return {
    noun = "field",
    raise = function(_, message)
      local place = errors.user_place((coroutine.running()))
      error(("%s%s: %s"):format(place and place .. ": " or "", caller, message), 0)
    end,
  }
end

---An option or a variable, whose name is its place.
---@type tevl.Origin
origins.OPTION = {
  typed = true,
  verb = "takes",
  raise = function(_, message)
    errors.usage("%s", message)
  end,
}

return origins
