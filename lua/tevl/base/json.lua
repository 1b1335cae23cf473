-- JSON that survives a round trip, and that is the same bytes every time.
local cjson = require("cjson").new()
local core = require("tevl.core").json

local json = {}

local ARRAY = { __json = "array" }
local RAW = { __json = "raw" }

cjson.decode_max_depth(core.max_depth)

---JSON's null. Unlike nil it can stand in a table, and it is true in a condition.
---@type lightuserdata
json.null = cjson.null

---Keys come sorted, after any that are declared in order. Broken UTF-8 is mended.
---@type fun(value: any, options?: { indent: integer? }): string
json.encode = core.encode

---Keeps `[]`, `{}`, null and integers apart. The third result is true when broken Unicode had to be mended.
---@type fun(text: string): any, string?, boolean?
json.decode = core.decoder(cjson.decode, ARRAY)

---Sixteen hex digits that change when the value's encoding does.
---@type fun(value: any): string
json.hash = core.hash

---Marks a table as a list, so that it is `[]` when empty.
---@generic T: table
---@param list? T
---@return T
function json.array(list)
  return setmetatable(list or {}, ARRAY)
end

---@type fun(value: any): boolean
json.is_array = core.is_array

---@type fun(value: any): boolean
json.is_object = core.is_object

---Whether a value says anything: it is not absent, false, null or empty.
---@param value any
---@return boolean
function json.is_given(value)
  return (value or "") ~= "" and value ~= json.null and not (type(value) == "table" and next(value) == nil)
end

---Takes an object's own nulls out, in place.
---@param object table
---@return table object
function json.drop_nulls(object)
  for key, value in pairs(object) do
    if value == json.null then
      object[key] = nil
    end
  end
  return object
end

---Marks a table so that these keys are written first, in this order.
---@generic T: table
---@param object T
---@param keys string[]
---@return T
function json.ordered(object, keys)
  local ranks = {}
  for rank, key in ipairs(keys) do
    ranks[key] = rank
  end
  return setmetatable(object, { __json = ranks })
end

---An object's keys in the order in which they are written.
---@type fun(object: table): string[]
json.keys = core.keys

---A string as it is, null as nothing, and any other value as JSON.
---@param value any
---@return string
function json.as_text(value)
  if value == nil or value == json.null then
    return ""
  end
  return type(value) == "string" and value or json.encode(value)
end

---Text that is JSON already, to be written as it is.
---@param text string
---@return table
function json.raw(text)
  return setmetatable({ text }, RAW)
end

return json
