-- Writes any value out readably, in Lua's own syntax: keys sorted, short tables on one line.
-- A table whose fields would mislead can describe itself, with an __inspect metamethod.

local json = require "tevl.base.json"
local text = require "tevl.base.text"

local WIDTH = 100
local MAX_DEPTH = 40
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

---@param bytes string
---@return string
local function escape(bytes)
  return ESCAPES[bytes] or ("\\x%02x"):rep(#bytes):format(bytes:byte(1, -1))
end

---Escapes whatever could steer a terminal, and leaves the letters of every script as they are.
---@param value string
---@return string
local function quote(value)
  local escaped = value:gsub('[\0-\31\127"\\]', escape):gsub("\194[\128-\159]", escape)
  return '"' .. (utf8.len(escaped) and escaped or escaped:gsub("[\128-\255]", escape)) .. '"'
end

---@param key any
---@return boolean
local function is_name(key)
  return type(key) == "string" and key:find "^[%a_][%w_]*$" ~= nil and load("local " .. key) ~= nil
end

---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
  if type(a) ~= type(b) then
    return type(a) < type(b)
  elseif type(a) == "number" then
    return a < b
  end
  return tostring(a) < tostring(b)
end

---@param value table
---@param length integer how many items have been written as a list
---@return any[]
local function other_keys(value, length)
  local keys = {}
  for key in next, value do
    if math.type(key) ~= "integer" or key < 1 or key > length then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, precedes)
  return keys
end

---@param parts string[]
---@param depth integer
---@param used integer the columns taken before the opening brace
---@return string
local function braces(parts, depth, used)
  if #parts == 0 then
    return "{}"
  end
  local line = "{ " .. table.concat(parts, ", ") .. " }"
  if not line:find("\n", 1, true) and used + text.width(line) < WIDTH then
    return line
  end
  local indent = ("  "):rep(depth)
  return ("{\n%s  %s,\n%s}"):format(indent, table.concat(parts, ",\n  " .. indent), indent)
end

---@param value any
---@param depth integer
---@param label string what stands before the value on its line
---@param open table<table, true> the tables that are being written
---@return string
local function write(value, depth, label, open)
  if type(value) == "string" then
    return label .. quote(value)
  elseif value == json.null then
    return label .. "null"
  elseif type(value) ~= "table" then
    return label .. tostring(value)
  elseif (debug.getmetatable(value) or {}).__inspect then
    return label .. debug.getmetatable(value).__inspect(value)
  elseif open[value] or depth >= MAX_DEPTH then
    return label .. (open[value] and "<cycle>" or "{...}")
  end
  open[value] = true
  local parts = {}
  while rawget(value, #parts + 1) ~= nil do
    parts[#parts + 1] = write(value[#parts + 1], depth + 1, "", open)
  end
  for _, key in ipairs(other_keys(value, #parts)) do
    local name = is_name(key) and key or "[" .. write(key, depth + 1, "", open) .. "]"
    parts[#parts + 1] = write(value[key], depth + 1, name .. " = ", open)
  end
  open[value] = nil
  return label .. braces(parts, depth, 2 * depth + text.width(label))
end

---@param value any
---@return string
return function(value)
  return write(value, 0, "", {})
end
