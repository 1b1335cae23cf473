-- Reshapes the result of anyone's tool, be it an object, a list or text.
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local shapes = {}

local function longest_list(value)
  local longest = json.is_array(value) and value or {}
  for _, key in ipairs(json.is_object(value) and json.keys(value) or {}) do
    local list = longest_list(value[key])
    longest = #list > #longest and list or longest
  end
  return longest
end

---@param result table|string
---@param share number From 0 to 1. At least one item is kept.
---@return table|string result With only the start of its longest list, or of its lines.
---@return integer kept
---@return integer total
function shapes.shorten(result, share)
  local copy = tables.copy(result)
  local items = type(copy) == "string" and text.split(text.trim(copy), "\n") or longest_list(copy)
  local total = #items
  for index = total, math.max(math.floor(total * share), 1) + 1, -1 do
    items[index] = nil
  end
  return type(copy) == "string" and table.concat(items, "\n") or copy, #items, total
end

---@param result table|string
---@param fields? table
---@return table result An object with these fields added. A list or a text goes into it as `result`.
function shapes.annotate(result, fields)
  local object = json.is_object(result) and result or { result = result }
  return tables.merge(object --[[@as table]], fields)
end

return shapes
