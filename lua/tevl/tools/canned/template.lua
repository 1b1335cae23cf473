-- Canned results: data in which {{args.city}}, {{id}}, {{now}} and {{writes}} stand for values of the call.
local json = require("tevl.base").json

local template = {}

local PLACEHOLDER = "{{%s*(.-)%s*}}"

---@param values any
---@param path string keys and positions with dots between. The last key may itself hold dots.
---@return any
function template.look_up(values, path)
  if type(values) ~= "table" then
    return nil
  elseif values[path] ~= nil then
    return values[path]
  end
  local key, rest = path:match "^([^.]*)%.?(.*)$"
  local value = values[key]
  if value == nil then
    value = values[tonumber(key) or key]
  end
  if rest == "" then
    return value
  end
  return template.look_up(value, rest)
end

local function fill_text(source, values)
  local path = source:match "^{{%s*([^{}]-)%s*}}$"
  if path then
    return template.look_up(values, path)
  end
  return (
    source:gsub(PLACEHOLDER, function(inner)
      local value = template.look_up(values, inner)
      return value == nil and "" or type(value) == "string" and value or json.encode(value)
    end)
  )
end

---A placeholder that stands alone keeps its value's type, and its key is left out when there is no value.
---@param source any
---@param values table
---@return any
function template.fill(source, values)
  if type(source) == "string" then
    return fill_text(source, values)
  elseif type(source) ~= "table" then
    return source
  elseif json.is_array(source) then
    local list = json.array()
    for _, item in ipairs(source) do
      list[#list + 1] = template.fill(item, values)
    end
    return list
  end
  local filled = {}
  for key, item in pairs(source) do
    filled[key] = template.fill(item, values)
  end
  return filled
end

---@param source any
---@return string[] paths of its placeholders
function template.paths(source)
  local paths = {}
  local function collect(value)
    if type(value) == "string" then
      for path in value:gmatch(PLACEHOLDER) do
        paths[#paths + 1] = path
      end
    elseif type(value) == "table" then
      for _, item in pairs(value) do
        collect(item)
      end
    end
  end
  collect(source)
  table.sort(paths)
  return paths
end

return template
