-- Checks tevl.yaml, and gives it back with its keys in one spelling.

local errors = require "tevl.errors"
local json = require "tevl.json"
local tables = require "tevl.tables"
local text = require "tevl.text"
local url = require "tevl.config.url"
local wire = require "tevl.config.wire"
local yaml = require "tevl.yaml"

local schema = {}

---@alias tevl.ConfigCheck fun(value: any, place: tevl.ConfigPlace): any

---@class tevl.ConfigPlace
---@field file string
---@field line integer?
---@field name string

local function refuse(place, format, ...)
  errors.at(place.file, place.line or 1, "%s " .. format, place.name, ...)
end

local function spelling(key)
  return (key:lower():gsub("[- ]", "_"))
end

local function is_map(value)
  return type(value) == "table" and not json.is_array(value)
end

-- Calls visit(key, value, place) for each entry that has a value.
local function each_entry(map, place, visit)
  if not is_map(map) then
    refuse(place, "must be a map of `name: value` lines")
  end
  for _, key in ipairs(json.keys(map)) do
    local name = tostring(key)
    visit(name, map[key], { file = place.file, line = yaml.line(map, key) or place.line, name = "'" .. name .. "'" })
  end
end

local function record(fields)
  return function(map, place)
    local checked = {}
    each_entry(map == json.null and {} or map, place, function(key, value, inner)
      local name = spelling(key)
      if name == "api_key" then
        refuse(inner, "would put a key in this file; keep it in .env, and name its variable with api_key_env")
      elseif not fields[name] then
        local names = tables.keys(fields)
        refuse(
          inner,
          "is not a key of %s%s; it has %s",
          place.name,
          text.suggest(name, names),
          table.concat(names, ", ")
        )
      elseif checked[name] ~= nil then
        refuse(inner, "is given twice")
      elseif value ~= json.null then
        checked[name] = fields[name](value, inner)
      end
    end)
    return checked
  end
end

local function map_of(check)
  return function(map, place)
    local checked = {}
    each_entry(map, place, function(key, value, inner)
      checked[key] = check(value, inner)
    end)
    return checked
  end
end

local function one_of(choices)
  return function(value, place)
    local choice = tostring(value):lower()
    if not tables.contains(choices, choice) then
      refuse(place, "must be one of %s", table.concat(choices, ", "))
    end
    return choice
  end
end

local function line_of_text(value, place)
  if (type(value) ~= "string" and type(value) ~= "number") or tostring(value):find("%c") or value == "" then
    refuse(place, "must be one line of text")
  end
  return tostring(value)
end

local function variable(value, place)
  if type(value) ~= "string" or not value:find("^[%a_][%w_]*$") then
    refuse(place, "must be the name of a variable, such as MY_API_KEY, and not its value")
  end
  return value
end

local function address(value, place)
  value = line_of_text(value, place)
  local parsed, problem = url.parse(value)
  if not parsed and not value:find("${", 1, true) then
    refuse(place, "%s", problem)
  end
  return value
end

local function header(value, place)
  if not place.name:find("^'[%w_-]+'$") then
    refuse(place, "is not a header's name")
  end
  return line_of_text(type(value) == "boolean" and tostring(value) or value, place)
end

local function body(map, place)
  each_entry(map, place, function(key, _, inner)
    if tables.contains({ "model", "messages", "input", "tools", "stream" }, key) then
      refuse(inner, "is set by tevl itself, and cannot be an extra body field")
    end
  end)
  return map
end

local function dollars(value, place)
  if type(value) ~= "number" or not (value >= 0 and value < math.huge) then
    refuse(place, "must be a number: US dollars per million tokens")
  end
  return value
end

local function price(value, place)
  local checked = record { input = dollars, output = dollars }(value, place)
  if not (checked.input and checked.output) then
    refuse(place, "needs both input and output, in US dollars per million tokens")
  end
  return checked
end

local switches = {}
for name, values in pairs(wire) do
  switches[name] = one_of(values)
end

local endpoint = {
  api = one_of { "chat", "anthropic", "responses" },
  api_key_env = variable,
  base_url = address,
  body = body,
  headers = map_of(header),
  wire = record(switches),
}

-- Keeps the entry's line, for the mistakes that only show beside the built-in providers.
local function entry(fields)
  local check = record(fields)
  return function(value, place)
    return tables.merge(check(value, place), { line = place.line })
  end
end

local function defaults(map, place)
  local found = { values = {}, lines = {} }
  each_entry(map, place, function(key, value, inner)
    local name = spelling((key:gsub("^%-+", "")))
    if found.lines[name] then
      refuse(inner, "is given twice")
    elseif value ~= json.null then
      found.values[name], found.lines[name] = value, inner.line
    end
  end)
  return found
end

local document = record {
  defaults = defaults,
  models = map_of(entry(tables.merge(endpoint, { model = line_of_text, price = price, provider = line_of_text }))),
  prices = map_of(price),
  providers = map_of(entry(endpoint)),
}

---Raises a usage error, with the line, at the first mistake.
---@param value any the decoded file
---@param file string
---@return table
function schema.check(value, file)
  return document(value == nil and json.null or value, { file = file, name = "the file" })
end

return schema
