-- Checks calls to the public API, and blames a mistake on the line of the user's script that made it.

local errors = require "tevl.errors"
local json = require "tevl.json"
local tables = require "tevl.tables"
local text = require "tevl.text"

local arguments = {}

---@class tevl.FieldKind
---@field name string how an error describes it
---@field holds fun(value: any): boolean

---@param value any
---@return string
local function describe(value)
  if type(value) == "string" then
    return "the string " .. json.encode(text.truncate(value, 40))
  elseif type(value) == "number" or type(value) == "boolean" or value == nil then
    return tostring(value)
  end
  return "a " .. type(value)
end

---@param name string
---@param holds fun(value: any): boolean
---@return tevl.FieldKind
function arguments.kind(name, holds)
  return { name = name, holds = holds }
end

---@param name string
---@param lua_type type
---@return tevl.FieldKind
local function of_type(name, lua_type)
  return arguments.kind(name, function(value)
    return type(value) == lua_type
  end)
end

---@param least integer
---@return tevl.FieldKind
function arguments.whole(least)
  return arguments.kind(("a whole number of at least %d"):format(least), function(value)
    return math.type(value) == "integer" and value >= least
  end)
end

---@param name string
---@param holds? fun(item: any): boolean what each item must satisfy
---@return tevl.FieldKind
function arguments.list(name, holds)
  return arguments.kind(name, function(value)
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

arguments.STRING = of_type("a string", "string")
arguments.BOOLEAN = of_type("true or false", "boolean")
arguments.TABLE = of_type("a table", "table")
arguments.FUNCTION = of_type("a function", "function")
arguments.AMOUNT = arguments.kind("a number of at least 0", function(value)
  return type(value) == "number" and value >= 0 and value < math.huge
end)
arguments.DURATION = arguments.kind("a number of seconds above 0", function(value)
  return arguments.AMOUNT.holds(value) and value > 0
end)

---Raises "file:line: caller: message".
---@param caller string such as "tevl.chat"
---@param format string
---@param ... any
function arguments.fail(caller, format, ...)
  local place = errors.user_place((coroutine.running()))
  error(("%s%s: %s"):format(place and place .. ": " or "", caller, format:format(...)), 0)
end

---@param caller string
---@param what string how the error names the value
---@param value any
---@param kind tevl.FieldKind
function arguments.expect(caller, what, value, kind)
  if not kind.holds(value) then
    arguments.fail(caller, "%s must be %s, not %s", what, kind.name, describe(value))
  end
end

---@param caller string
---@param what string
---@param value any
function arguments.expect_json(caller, what, value)
  local ok, problem = pcall(json.encode, value)
  if not ok then
    arguments.fail(caller, "%s cannot be sent as JSON: %s", what, problem)
  end
end

---Checks a call of the form `f "text"` or `f { "text", ..., field = value }`.
---@param caller string
---@param request any
---@param fields table<string, tevl.FieldKind>
---@param other? fun(caller: string, name: string, value: any) checks a field not in `fields`; without it, none is allowed
---@return string[] texts the items without a name
---@return table<string, any> named
function arguments.read(caller, request, fields, other)
  if type(request) == "string" then
    return { request }, {}
  elseif type(request) ~= "table" then
    arguments.fail(caller, "expected a string or a table, not %s", describe(request))
  end
  local texts, named, last = {}, {}, 0
  for key, value in pairs(request) do
    if type(key) == "string" then
      named[key] = value
    else
      arguments.expect(caller, "a key", key, arguments.whole(1))
      last = math.max(last, key)
    end
  end
  for index = 1, last do
    arguments.expect(caller, "item " .. index, request[index], arguments.STRING)
    texts[index] = request[index]
  end
  for _, name in ipairs(tables.keys(named)) do
    if fields[name] then
      arguments.expect(caller, ("field '%s'"):format(name), named[name], fields[name])
    elseif other then
      other(caller, name, named[name])
    else
      arguments.fail(caller, "unknown field '%s'%s", name, text.suggest(name, tables.keys(fields)))
    end
  end
  return texts, named
end

return arguments
