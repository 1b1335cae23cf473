-- A value from a user, with its place. Whatever is read through it can say where a mistake is.
local json = require "tevl.base.json"
local once = require "tevl.base.once"
local tables = require "tevl.base.tables"
local text = require "tevl.base.text"
local yaml = require "tevl.base.yaml"

---@class tevl.Input
---@field value any
---@field name string How a message calls it: "'time'", "field 'top_p'", "--runs".
---@field origin tevl.Origin
---@field parent? tevl.Input
---@field key? string|integer What it stands under.
---@field line? integer
---@field written? string How it stood in its YAML file, where that may differ.
---@field label? string What it is part of: "tool 'refund'".
local Input = {}
Input.__index = Input

local LANGUAGE_OF = { en = "en", En = "en", EN = "en", zh = "zh", Zh = "zh", ZH = "zh" }

---The keys under which `{ en: ..., zh: ... }` has its versions in a language.
---@param map table
---@param lang string
---@return string[]? keys nil if the table is anything else
function Input.versions(map, lang)
  local keys
  for key in next, map do
    if not LANGUAGE_OF[key] then
      return nil
    end
    keys = keys or {}
    if LANGUAGE_OF[key] == lang then
      keys[#keys + 1] = key
    end
  end
  return keys
end

---@param fields table those of a tevl.Input
---@return tevl.Input
function Input.new(fields)
  local self, lang = setmetatable(fields, Input), fields.origin.lang
  local keys = lang and type(self.value) == "table" and Input.versions(self.value, lang)
  if not keys then
    return self
  elseif #keys ~= 1 then
    self:fail(keys[1] and "%s has two '%s' versions" or "%s has no '%s' version", self.name, lang)
  end
  self.written, self.line = yaml.written(self.value, keys[1]), yaml.line(self.value, keys[1]) or self.line
  self.value = self.value[keys[1]]
  return Input.new(self)
end

local function in_any_case(map, wanted)
  for key in pairs(map) do
    if type(key) == "string" and key:lower() == wanted then
      return key
    end
  end
  return wanted
end

---The entry of a map, or the item of a list, whether or not there is one.
---@param key string|integer
---@return tevl.Input
function Input:child(key)
  local container, noun, name = type(self.value) == "table" and self.value or {}, self.origin.noun, self.name
  if type(key) == "string" then
    key = self.origin.typed and container[key] == nil and in_any_case(container, key) or key
    name = (noun and noun .. " '" or "'") .. key .. "'"
  end
  local line = yaml.line(container, key) or self.line
  return Input.new {
    value = container[key],
    name = name,
    origin = self.origin,
    parent = self,
    key = key,
    line = line,
    written = yaml.written(container, key),
    label = self.label,
  }
end

---Has messages about this value, and those inside it, begin with "NOUN 'NAME': ".
---@param noun string
---@param name string
---@return tevl.Input self
function Input:titled(noun, name)
  self.key, self.label = name, ("%s%s '%s'"):format(self.label and self.label .. ", " or "", noun, name)
  return self
end

---Raises an error at this value's place.
---@param format string
---@param ... any
---@return any never
function Input:fail(format, ...)
  return self.origin.raise(self, (self.label and self.label .. ": " or "") .. format:format(...))
end

---@return boolean
function Input:is_map()
  return json.is_object(self.value)
end

---@return boolean
function Input:is_list()
  return json.is_array(self.value)
end

---@private
function Input:describe()
  local value = self.value
  if type(value) == "table" then
    return self:is_list() and "a list" or "a map"
  elseif value == json.null then
    return "empty"
  elseif type(value) == "function" or type(value) == "userdata" or type(value) == "thread" then
    return "a " .. type(value)
  end
  local shown = text.truncate(tostring(value), 40)
  if self.origin.typed then
    return "'" .. shown .. "'"
  end
  return type(value) == "string" and "the string " .. json.encode(shown) or shown
end

---Fails, saying what was wanted and what is there.
---@param wanted string
---@return any never
function Input:mismatch(wanted)
  local found = self.origin.secret and "" or ", not " .. self:describe()
  return self:fail("%s %s %s%s", self.name, self.origin.verb or "must be", wanted, found)
end

---The value, which must be of this kind, in its canonical form.
---@param kind tevl.Kind
---@return any
function Input:as(kind)
  local value = kind.read(self.value, self)
  if value == nil then
    self:mismatch(kind.wanted)
  end
  return value
end

---Which of `names` is meant by `word`. Fails with a suggestion if none is.
---@param word any
---@param names string[]
---@param noun string
---@return string
function Input:lookup(word, names, noun)
  if tables.contains(names, word) then
    return word
  end
  local folded = text.trim(text.fold(tostring(word)))
  folded = self.origin.spell and self.origin.spell(folded) or folded
  local name = self.origin.typed
    and tables.find(names, function(candidate)
      return text.fold(candidate) == folded
    end)
  if name then
    return name
  end
  local hint = text.suggest(folded, names)
  if hint == "" then
    hint = names[1] and (" (there are: %s)"):format(table.concat(names, ", ")) or " (there are none)"
  end
  return self:fail("unknown %s '%s'%s", noun, tostring(word), hint)
end

-- The same few lists of names serve every case of a file.
local set_of = once(tables.set)

---The entries of a map by key, and the keys in the order written.
---@param names? string[] the keys that may appear; without it, any may
---@param noun? string what to call an unknown key
---@return table<string, tevl.Input>
---@return string[]
function Input:map(names, noun)
  if not self:is_map() then
    self:mismatch "a map"
  end
  local entries, order = {}, json.keys(self.value)
  for index, key in ipairs(order) do
    local entry = self:child(key)
    if names and not set_of(names)[key] then
      key = entry:lookup(key, names, noun or self.origin.noun or "key")
      entry.name, order[index] = "'" .. key .. "'", key
    end
    if entries[key] then
      entry:fail("'%s' is given twice", key)
    end
    entries[key] = entry
  end
  return entries, order
end

local keys_of = once(tables.keys)

---A map's values, each read as the kind that `shape` has for its key. A null counts as left out.
---@param shape table<string, tevl.Kind>
---@param required? string[]
---@return table
function Input:fields(shape, required)
  local values, entries, order = {}, self:map(keys_of(shape))
  for _, key in ipairs(order) do
    if entries[key].value ~= json.null then
      values[key] = entries[key]:as(shape[key])
    end
  end
  for _, key in ipairs(required or {}) do
    if values[key] == nil then
      self:fail("%s is missing: it must be %s", self:child(key).name, shape[key].wanted)
    end
  end
  return values
end

---The items of a list. Anything else is a list of one.
---@return tevl.Input[]
function Input:list()
  if self.value == json.null then
    self:fail("%s is empty", self.name)
  elseif not self:is_list() then
    return { self }
  end
  local items = {}
  for index = 1, #self.value do
    items[index] = self:child(index)
  end
  return items
end

---As `list`, with at least one item.
---@return tevl.Input[]
function Input:some()
  local items = self:list()
  return items[1] and items or self:fail("%s is empty", self.name)
end

---The value as plain data, in one language at every depth.
---@return any
function Input:plain()
  if type(self.value) ~= "table" then
    return self.value
  elseif self:is_list() then
    return json.array(tables.map(self:list(), Input.plain))
  end
  local plain = {}
  for _, key in ipairs(json.keys(self.value)) do
    plain[key] = self:child(key):plain()
  end
  return plain
end

return Input
