-- Canned results: data in which {{args.city}}, {{id}}, {{now}} and {{writes}} stand for values of the call.
local json = require("tevl.base").json

local template = {}

local PLACEHOLDER = "{{%s*(.-)%s*}}"

local function look_up(values, path)
  local value = values
  for key in path:gmatch "[^.]+" do
    if type(value) ~= "table" then
      return nil
    elseif value[key] ~= nil then
      value = value[key]
    else
      value = value[tonumber(key) or key]
    end
  end
  return value
end

local function fill_text(source, values)
  local path = source:match "^{{%s*([^{}]-)%s*}}$"
  if path then
    return look_up(values, path)
  end
  return (
    source:gsub(PLACEHOLDER, function(inner)
      local value = look_up(values, inner)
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
