-- Gives attributes such as "llm.input_messages.0.message.role" back the shape that they were flattened from.
local json = require("tevl.base").json

local function put(tree, path, value)
  local node, key = tree, nil
  for word in path:gmatch "[^.]+" do
    if key then
      node[key] = type(node[key]) == "table" and node[key] or {}
      node = node[key]
    end
    key = word:find "^%d%d?%d?%d?%d?%d?$" and tonumber(word) + 1 or word
  end
  if key and type(node[key]) ~= "table" then
    node[key] = value
  end
end

local function flatten(tree, path, value)
  if type(value) ~= "table" then
    return value ~= json.null and put(tree, path, value)
  end
  for key, item in pairs(value) do
    flatten(tree, path .. "." .. (math.type(key) and key - 1 or key), item)
  end
end

-- A tracer that runs out of room for attributes leaves gaps in the numbers.
local function close_gaps(node)
  local numbers = {}
  for key, item in pairs(node) do
    numbers[#numbers + 1] = math.type(key) and key or nil
    if type(item) == "table" then
      close_gaps(item)
    end
  end
  table.sort(numbers)
  for place, number in ipairs(numbers) do
    local item = node[number]
    node[number] = nil
    node[place] = item
  end
  return node
end

---@param attributes table flat, nested, or some of each
---@return table
return function(attributes)
  local tree = {}
  flatten(tree, "", attributes)
  return close_gaps(tree)
end
