-- The one checker of users' input: options, tevl.yaml, cases, domains, and the arguments of the Lua API.
-- Wrap a value with the function for its origin, then read it as a kind: `check.option(word, "-j"):as(check.whole(1))`.
local Input = require "tevl.base.check.input"
local json = require "tevl.base.json"
local origins = require "tevl.base.check.origins"
local tables = require "tevl.base.tables"
local text = require "tevl.base.text"

local check = { versions = Input.versions }

---@param document any as tevl.yaml decoded it
---@param path string
---@param traits? table more fields of its tevl.Origin
---@return tevl.Input
function check.yaml(document, path, traits)
  return Input.new { value = document, name = "the file", line = 1, origin = tables.merge(origins.yaml(path), traits) }
end

---@param declared any a table that was written out in this file
---@param path string
---@param name string
---@return tevl.Input
function check.source(declared, path, name)
  return Input.new { value = declared, name = name, origin = origins.source(path) }
end

---@param caller string the public function, such as "tevl.chat"
---@param value any
---@param name? string
---@return tevl.Input
function check.argument(caller, value, name)
  return Input.new { value = value, name = name or "its argument", origin = origins.call(caller) }
end

---@param word string
---@param name string the option or variable
---@return tevl.Input
function check.option(word, name)
  return Input.new { value = word, name = name, origin = origins.OPTION }
end

---@class tevl.Kind
---@field wanted string Completes "must be".
---@field read fun(value: any, input?: tevl.Input): any The canonical value, or nil if it is not of this kind.

---@param wanted string
---@param read fun(value: any, input: tevl.Input): any
---@return tevl.Kind
function check.kind(wanted, read)
  return { wanted = wanted, read = read }
end

---The values for which `holds` is true, as they are.
---@param wanted string
---@param holds fun(value: any): any
---@return tevl.Kind
function check.where(wanted, holds)
  return check.kind(wanted, function(value)
    if holds(value) then
      return value
    end
  end)
end

local function of_type(wanted, lua_type)
  return check.where(wanted, function(value)
    return type(value) == lua_type
  end)
end

check.STRING, check.TABLE = of_type("a string", "string"), of_type("a table", "table")
check.FUNCTION, check.MAP = of_type("a function", "function"), check.where("a map", json.is_object)

check.ANY = check.where("a value", function()
  return true
end)

check.JSON = check.kind("a value", function(value, input)
  local encoded, problem = pcall(json.encode, value)
  if not encoded then
    input:fail("%s cannot be sent as JSON: %s", input.name, problem)
  end
  return value
end)

---Text with something in it. YAML reads some text as a number.
check.TEXT = check.kind("text", function(value, input)
  if input.origin.lang and input:is_map() then
    input:fail("%s must be text, or { en: ..., zh: ... }; put text that has ': ' or ',' in quotes", input.name)
  elseif type(value) == "string" or type(value) == "number" then
    local written = input.written or tostring(value)
    return written:find "%S" and written or input:fail("%s is empty", input.name)
  end
end)

local TRUTH =
  { ["true"] = true, yes = true, on = true, ["1"] = true, ["false"] = false, no = false, off = false, ["0"] = false }

check.BOOLEAN = check.kind("true or false", function(value, input)
  if input.origin.typed or type(value) == "boolean" then
    return TRUTH[text.fold(tostring(value))]
  end
end)

---@param wanted string
---@param fit fun(number: number): number|false|nil gives the canonical number
---@return tevl.Kind
function check.number(wanted, fit)
  return check.kind(wanted, function(value, input)
    if input.origin.typed and type(value) == "string" and not value:find "[xX]" then
      value = tonumber(text.normalize(value))
    end
    return type(value) == "number" and math.abs(value) < math.huge and fit(value) or nil
  end)
end

---@param least integer
---@return tevl.Kind
function check.whole(least)
  return check.number(("a whole number, %d or more"):format(least), function(number)
    return number >= least and number <= 0x7FFFFFFF and math.tointeger(number)
  end)
end

check.NUMBER = check.number("a number", tonumber)

check.AMOUNT = check.number("a number, 0 or more", function(number)
  return number >= 0 and number
end)

check.POSITIVE = check.number("a number above 0", function(number)
  return number > 0 and number
end)

local function alternatives(words)
  return #words == 1 and words[1] or table.concat(words, ", ", 1, #words - 1) .. " or " .. words[#words]
end

---@param words string[] in lower case
---@return tevl.Kind
function check.one_of(words)
  return check.kind(alternatives(words), function(value, input)
    local word = input.origin.typed and text.trim(text.fold(tostring(value))) or value
    return tables.contains(words, word) and word or nil
  end)
end

---@param ... tevl.Kind
---@return tevl.Kind
function check.either(...)
  local kinds = { ... }
  local wanted = tables.map(kinds, function(kind)
    return kind.wanted
  end)
  return check.kind(alternatives(wanted), function(value, input)
    for _, kind in ipairs(kinds) do
      local read = kind.read(value, input)
      if read ~= nil then
        return read
      end
    end
  end)
end

---@param wanted string
---@param holds? fun(item: any): any what each item must satisfy
---@return tevl.Kind
function check.list(wanted, holds)
  return check.where(wanted, function(value)
    if type(value) ~= "table" then
      return false
    end
    for key, item in pairs(value) do
      if math.type(key) ~= "integer" or key < 1 or key > #value or (holds and not holds(item)) then
        return false
      end
    end
    return true
  end)
end

check.LIST = check.list "a list"
check.STRINGS = check.list("a list of strings", check.STRING.read)

---A map with these keys.
---@param shape table<string, tevl.Kind>
---@param required? string[]
---@return tevl.Kind
function check.fields(shape, required)
  return check.kind("a map", function(value, input)
    return value == json.null and {} or input:fields(shape, required)
  end)
end

---A map with any keys, whose values are of one kind.
---@param kind tevl.Kind
---@return tevl.Kind
function check.map_of(kind)
  return check.kind("a map", function(_, input)
    local values, entries, order = {}, input:map()
    for _, key in ipairs(order) do
      values[tostring(key)] = entries[key]:as(kind)
    end
    return values
  end)
end

return check
