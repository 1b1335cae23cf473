-- What tevl.yaml may hold.
local as_written = require "tevl.base.as_written"
local check = require "tevl.base.check"
local json = require "tevl.base.json"
local tables = require "tevl.base.tables"
local url = require "tevl.base.url"
local wire = require "tevl.base.settings.wire"

local schema = {}

local function spell(key)
  return (key:lower():gsub("^%-+", ""):gsub("[- ]", "_"))
end

local LINE = check.kind("one line of text", function(value)
  return type(value) ~= "table" and value ~= json.null and tostring(value):match "^%C+$" or nil
end)

local VARIABLE = check.where("the name of a variable, such as MY_API_KEY, and not its value", function(value)
  return type(value) == "string" and value:find "^[%a_][%w_]*$"
end)

local KEY = check.kind("left out", function(_, input)
  input:fail("%s would put a key in this file; keep it in .env, and name its variable with api_key_env", input.name)
end)

local ADDRESS = check.kind("a URL", function(_, input)
  local address = input:as(LINE)
  local parsed, problem = url.parse(address)
  return (parsed or address:find("${", 1, true)) and address or input:fail("%s %s", input.name, problem)
end)

local HEADER = check.kind(LINE.wanted, function(_, input)
  return tostring(input.key):find "^[%w_-]+$" and input:as(LINE) or input:fail("%s is not a header's name", input.name)
end)

local BODY = check.kind("a map", function(value, input)
  local entries = input:map()
  for _, key in ipairs { "model", "messages", "input", "tools", "stream" } do
    if entries[key] then
      entries[key]:fail("'%s' is set by tevl itself, and cannot be an extra body field", key)
    end
  end
  return value
end)

local DOLLARS = check.kind("a number: US dollars per million tokens", check.AMOUNT.read)
local PRICE = check.fields(
  { input = DOLLARS, output = DOLLARS, cached_input = DOLLARS, cache_write = DOLLARS },
  { "input", "output" }
)

local SWITCHES = {}
for name, values in pairs(wire) do
  SWITCHES[name] = check.one_of(values)
end

local ENDPOINT = {
  api = check.one_of { "chat", "anthropic", "responses" },
  api_key = KEY,
  api_key_env = VARIABLE,
  base_url = ADDRESS,
  body = BODY,
  headers = check.map_of(HEADER),
  wire = check.fields(SWITCHES),
}

-- Each entry keeps its line, for the mistakes that only show beside the built-in providers.
local function entries(shape)
  return check.map_of(check.kind("a map", function(_, input)
    return tables.merge(input:as(check.fields(shape)), { line = input.line })
  end))
end

local DEFAULTS = check.kind("a map", function(_, input)
  local found, given, order = { values = {}, lines = {} }, input:map()
  for _, key in ipairs(order) do
    local name = spell(tostring(key))
    if found.lines[name] then
      given[key]:fail("'%s' is given twice", key)
    elseif given[key].value ~= json.null then
      found.values[name], found.lines[name] = given[key].value, given[key].line
    end
  end
  return found
end)

local DOCUMENT = check.fields {
  defaults = DEFAULTS,
  models = entries(tables.merge(ENDPOINT, { model = LINE, price = PRICE, provider = LINE })),
  prices = check.map_of(PRICE),
  providers = entries(ENDPOINT),
}

-- A setting is read from text, as an option is. Only a `body` is sent with the types that YAML gave it.
local function type_of(place)
  return as_written.within(place, "body") and "number" or "text"
end

---Raises a usage error, with the line, at the first mistake.
---@param document any
---@param path string
---@return table checked with its keys in one spelling
function schema.check(document, path)
  as_written.restore(document, type_of)
  return check.yaml(document, path, { secret = true, spell = spell }):as(DOCUMENT)
end

return schema
