-- Which items of a write that partly worked are those that failed.
local json = require("tevl.base").json
local once = require("tevl.base").once
local results = require("tevl.tools").results
local tables = require("tevl.base").tables

---@class tevl.Parts The values in a result, on either side.
---@field failed any[]
---@field rest any[]

local MAX_DEPTH, MOST = 5, 300

local function has_failed(key, value)
  return type(key) == "string" and results.outcome({ [key] = { "item" } }, "write") ~= "worked"
    or json.is_object(value) and results.outcome(value, "write") == "failed"
end

local function sort(data, side, parts, depth)
  for _, key in ipairs(data[1] ~= nil and tables.keys(data) or json.keys(data)) do
    local value = data[key]
    if type(value) == "table" and depth < MAX_DEPTH then
      sort(value, has_failed(key, value) and parts.failed or side, parts, depth + 1)
    elseif (type(value) == "string" or type(value) == "number") and #side < MOST then
      side[#side + 1] = value
    end
  end
  return parts
end

---@type fun(data: table?): tevl.Parts?
return once(function(data)
  local parts = { failed = {}, rest = {} }
  return sort(data, parts.rest, parts, 0)
end)
