-- Reads a case's starting world.
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local vocabulary = require "tevl.cases.vocabulary"

local RICH = 5

local function canonical_key(key, domain)
  if key == "now" or domain.collections[key] then
    return key
  end
  local lower = key:lower()
  return tables.find(tables.keys(domain.collections), function(name)
    return name:lower() == lower
  end) or lower == "now" and "now" or key
end

local function entries_of(own, shared, domain)
  local entries = {}
  for _, node in ipairs { shared or false, own or false } do
    if node then
      local given, order = node:map()
      local seen = {}
      for _, key in ipairs(order) do
        local name = canonical_key(key, domain)
        if seen[name] then
          given[key]:fail("'%s' is given twice", name)
        end
        entries[name], seen[name] = given[key], true
      end
    end
  end
  return entries
end

-- A thing's fields, under the names that the domain gives them.
local function read_thing(node, fields)
  if not node:is_map() then
    return node:plain()
  end
  local entries, order = node:map(fields, "field")
  local thing = {}
  for _, name in ipairs(order) do
    thing[name] = entries[name]:plain()
  end
  return thing
end

local function read_entry(node, key, domain)
  if not (domain.collections[key] and node:is_list()) then
    return node:plain()
  end
  local fields = vocabulary.fields(domain.fields[key])
  return json.array(tables.map(node:list(), function(item)
    return read_thing(item, fields and fields.world)
  end))
end

-- The domain says what is wrong with a set-up, but not on which line. Building it piece by piece finds the line.
local function blame(entries, setup, problem, domain)
  if not domain:world { now = setup.now } then
    return entries.now
  end
  for _, key in ipairs(tables.keys(setup)) do
    if select(2, domain:world { now = setup.now, [key] = setup[key] }) == problem then
      for count = 1, domain.collections[key] and entries[key]:is_list() and #setup[key] or 0 do
        if not domain:world { now = setup.now, [key] = table.move(setup[key], 1, count, 1, {}) } then
          return entries[key]:child(count)
        end
      end
      return entries[key]
    end
  end
end

---@param own tevl.Input? the case's `world`
---@param shared tevl.Input? that of `defaults`
---@param node tevl.Input the case
---@param domain tevl.Domain
---@return table world
---@return string context how much the case puts in it: "empty", "simple" or "rich"
return function(own, shared, node, domain)
  local entries, setup, size = entries_of(own, shared, domain), {}, 0
  for _, key in ipairs(tables.keys(entries)) do
    setup[key] = read_entry(entries[key], key, domain)
    size = size + (json.is_array(setup[key]) and #setup[key] or 0)
  end
  local world, problem = domain:world(setup, node.origin.lang)
  local context = size == 0 and "empty" or size < RICH and "simple" or "rich"
  return world or (blame(entries, setup, problem, domain) or node):fail("%s", problem), context
end
