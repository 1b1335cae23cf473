-- The form in which a YAML domain logs a write, and in which its cases must therefore ask for one.
local json = require("tevl.base").json
local tables = require("tevl.base").tables

local log = {}

local MAX_ITEMS = 1000
local OPERATORS = { "one_of", "between", "about" }

local function flatten(object, prefix, fields, is_leaf)
  for key, value in pairs(object) do
    if json.is_object(value) and not is_leaf(value) then
      flatten(value, prefix .. key .. ".", fields, is_leaf)
    else
      fields[prefix .. key] = value
    end
  end
  return fields
end

---The fields of a write: an object's as "address.city", a list whole, and `id` as `target_id`.
---@param args table
---@return table
function log.fields_of(args)
  local fields = json.drop_nulls(flatten(args, "", {}, json.is_array))
  fields.target_id, fields.id = fields.id or fields.target_id, nil
  return fields
end

local function is_pattern(map)
  return next(map) == nil or tables.find(OPERATORS, function(operator)
    return map[operator]
  end)
end

-- Sets what a path names inside a list or a map. The items that come before it may be anything.
local function put(holder, path, pattern)
  local key, rest = path:match "^([^.]*)%.?(.*)$"
  local index = key:find "^[1-9]%d*$" and tonumber(key) <= MAX_ITEMS and tonumber(key)
  for earlier = 1, (index or 0) - 1 do
    holder[earlier] = holder[earlier] == nil and "any" or holder[earlier]
  end
  key = index or key
  if rest == "" then
    holder[key] = pattern
  else
    holder[key] = type(holder[key]) == "table" and holder[key] or {}
    put(holder[key], rest, pattern)
  end
end

---A case's patterns for a write, keyed as the log is: `address: { city }` is opened, and `items.1.sku` joins its list.
---@param written table<string, any>
---@return table<string, any>
function log.patterns_of(written)
  local flat, patterns = flatten(written, "", {}, is_pattern), {}
  for _, name in ipairs(tables.keys(flat)) do
    local list, inside = name:match "^(.-)%.([1-9]%d*%f[.%z].*)$"
    if list then
      patterns[list] = type(patterns[list]) == "table" and patterns[list] or {}
      put(patterns[list], inside, flat[name])
    else
      patterns[name] = flat[name]
    end
  end
  return patterns
end

return log
