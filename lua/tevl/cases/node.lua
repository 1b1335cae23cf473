-- A value of a case file with its place, in one language. Whatever reads through it can name the line of a mistake.
local errors = require "tevl.errors"
local json = require "tevl.json"
local once = require "tevl.once"
local tables = require "tevl.tables"
local text = require "tevl.text"
local yaml = require "tevl.yaml"

---@class tevl.Node
---@field value any As tevl.yaml decoded it.
---@field name string The key that it stands under, for messages.
---@field line integer
---@field source { file: string, lang: string }
local Node = {}
Node.__index = Node

Node.LANGUAGES = { "en", "zh" }
local LANGUAGE_OF = { en = "en", En = "en", EN = "en", zh = "zh", Zh = "zh", ZH = "zh" }

---Where `{ en: ..., zh: ... }` has its version in a language.
---@param map table
---@param lang string
---@return string|false|nil key False if it has none, and nil if the table is anything else.
---@return boolean? twice It has two, under keys that differ in letter case.
function Node.translation(map, lang)
  local found, twice
  for key in next, map do
    local language = LANGUAGE_OF[key]
    if not language then
      return nil
    end
    twice = twice or (found and language == lang)
    found = language == lang and key or found or false
  end
  return found, twice
end

---@param value any
---@param name string
---@param line integer
---@param source { file: string, lang: string }
---@return tevl.Node
function Node.new(value, name, line, source)
  if type(value) == "table" then
    local key, twice = Node.translation(value, source.lang)
    if twice then
      errors.at(source.file, line, "'%s' has two '%s' versions", name, source.lang)
    elseif key then
      return Node.new(value[key], name, yaml.line(value, key) or line, source)
    elseif key == false then
      errors.at(source.file, line, "'%s' has no '%s' version", name, source.lang)
    end
  end
  return setmetatable({ value = value, name = name, line = line, source = source }, Node)
end

---@param key any
---@param name string
---@return tevl.Node
function Node:child(key, name)
  return Node.new(self.value[key], name, yaml.line(self.value, key) or self.line, self.source)
end

---Raises a usage error at this value's line.
---@param format string
---@param ... any
---@return any never
function Node:fail(format, ...)
  return errors.at(self.source.file, self.line, format, ...)
end

---@return boolean
function Node:is_map()
  return json.is_object(self.value)
end

---@return boolean
function Node:is_list()
  return json.is_array(self.value)
end

---Fails, saying what was wanted and what is there.
---@param wanted string
function Node:mismatch(wanted)
  local value = self.value
  local found = self:is_map() and "a map" or self:is_list() and "a list" or value == json.null and "empty"
  self:fail("'%s' must be %s, not %s", self.name, wanted, found or ("'%s'"):format(text.truncate(tostring(value), 40)))
end

---Which of `names` is meant by `word`, in any letter case. Fails with a suggestion if none is.
---@param word any
---@param names string[]
---@param noun string
---@return string
function Node:lookup(word, names, noun)
  if tables.contains(names, word) then
    return word
  end
  local folded = text.trim(text.fold(tostring(word)))
  local name = tables.find(names, function(candidate)
    return text.fold(candidate) == folded
  end)
  if name then
    return name
  end
  local hint = text.suggest(folded, names)
  if hint == "" then
    hint = #names > 0 and (" (there are: %s)"):format(table.concat(names, ", ")) or " (there are none)"
  end
  return self:fail("unknown %s '%s'%s", noun, tostring(word), hint)
end

-- The same few lists of names serve every case.
local set_of = once(tables.set)

---The entries of a map by key, and the keys in the order written.
---@param names string[]? the keys that may appear; without it, any may
---@param noun string? what to call an unknown key
---@return table<string, tevl.Node>
---@return string[]
function Node:map(names, noun)
  if not self:is_map() then
    self:mismatch("a map")
  end
  local value = self.value
  local entries, order, lines = {}, json.keys(value), getmetatable(value).lines
  local spelled = names and set_of(names) or {}
  for i = 1, #order do
    local key = order[i]
    local entry = Node.new(value[key], key, lines[key], self.source)
    if names and not spelled[key] then
      key = entry:lookup(key, names, noun or "key")
      entry.name, order[i] = key, key
    end
    if entries[key] then
      entry:fail("'%s' is given twice", key)
    end
    entries[key] = entry
  end
  return entries, order
end

---The items of a list. Anything else is a list of one.
---@return tevl.Node[]
function Node:list()
  if self.value == json.null then
    self:fail("'%s' is empty", self.name)
  elseif not self:is_list() then
    return { self }
  end
  local items = {}
  for i = 1, #self.value do
    items[i] = self:child(i, self.name)
  end
  return items
end

---Like `list`, where a list with nothing in it would assert nothing.
---@return tevl.Node[]
function Node:some()
  local items = self:list()
  if #items == 0 then
    self:fail("'%s' is empty", self.name)
  end
  return items
end

---@return string
function Node:string()
  local kind = type(self.value)
  if kind == "table" and self:is_map() then
    self:fail("'%s' must be text, or { en: ..., zh: ... }; put text that has ': ' or ',' in quotes", self.name)
  elseif kind ~= "string" and kind ~= "number" then
    self:mismatch("text")
  end
  local written = tostring(self.value)
  return written:find("%S") and written or self:fail("'%s' is empty", self.name)
end

local TRUTH = { ["true"] = true, yes = true, ["false"] = false, no = false }

---@return boolean? truth nil if the value is neither true nor false
function Node:truth()
  return TRUTH[tostring(self.value):lower()]
end

---@return boolean
function Node:boolean()
  if self:truth() == nil then
    self:mismatch("true or false")
  end
  return self:truth() == true
end

---@param names string[]
---@return string
function Node:choice(names)
  return self:lookup(self:string(), names, self.name)
end

---The value as plain data, translated at every depth.
---@return any
function Node:plain()
  if type(self.value) ~= "table" then
    return self.value
  elseif self:is_list() then
    return json.array(tables.map(self:list(), Node.plain))
  end
  local plain = {}
  for _, key in ipairs(json.keys(self.value)) do
    plain[key] = self:child(key, key):plain()
  end
  return plain
end

return Node
