-- A place in a domain's source, for errors. Lua tables carry no lines, so the names that lead there are looked up.
local errors = require "tevl.errors"
local fs = require "tevl.fs"
local json = require "tevl.json"
local tables = require "tevl.tables"
local text = require "tevl.text"

---@class tevl.Place
---@field file string
---@field label string? how an error names it: "tool 'refund'"
---@field word string? the name or key that marks it in the source
---@field parent tevl.Place?
local Place = {}
Place.__index = Place

local place = {}

---@param file string
---@return tevl.Place
function place.new(file)
  return setmetatable({ file = file }, Place)
end

---@param word any
---@param noun string? names the new place in errors
---@return tevl.Place
function Place:within(word, noun)
  local label = noun and ("%s '%s'"):format(noun, word)
  if label and self.label then
    label = self.label .. ", " .. label
  end
  return setmetatable({ file = self.file, parent = self, word = tostring(word), label = label or self.label }, Place)
end

local function offset_of(self, source)
  if not self.parent then
    return 1
  end
  local from, word = offset_of(self.parent, source), text.literal(self.word)
  local as_name = source:find("name[\"']?%s*[=:]%s*[\"']?" .. word .. "[\"',}%s]", from)
  local as_key = source:find("%f[%w_]" .. word .. "[\"']?%s*[=:]", from)
  return as_name and as_key and math.min(as_name, as_key) or as_name or as_key or from
end

---Raises a usage error that names the file and line.
---@param format string
---@param ... any
function Place:fail(format, ...)
  local source = fs.read(self.file) or ""
  local _, breaks = source:sub(1, offset_of(self, source)):gsub("\n", "")
  errors.at(self.file, breaks + 1, "%s%s", self.label and self.label .. ": " or "", format:format(...))
end

local function kinds_of(value)
  if type(value) ~= "table" then
    return { value == json.null and "null" or type(value) }
  elseif next(value) == nil then
    return { "list", "map" }
  end
  return { value[1] ~= nil and "list" or "map" }
end

---Fails unless `value` is a map that has only the given keys, each of the given kind ("string", "list or map").
---@param value any
---@param shape table<string, string>
function Place:expect(value, shape)
  if type(value) ~= "table" or value[1] ~= nil then
    self:fail("expected a map with the keys %s", table.concat(tables.keys(shape), ", "))
  end
  for _, key in ipairs(json.keys(value)) do
    local wanted, kinds = shape[key], kinds_of(value[key])
    if not wanted then
      self:within(key):fail("unknown key '%s'%s", key, text.suggest(tostring(key), tables.keys(shape)))
    elseif wanted ~= "any" and not (wanted:find(kinds[1]) or kinds[2] and wanted:find(kinds[2])) then
      self:within(key):fail("'%s' must be a %s, not a %s", key, wanted, kinds[1])
    end
  end
end

return place
