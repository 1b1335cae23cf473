-- Checks what a domain's author wrote, and compiles its tools and collections.
local json = require "tevl.json"
local localize = require "tevl.domain.localize"
local parameters = require "tevl.domain.parameters"
local tables = require "tevl.tables"

---@class tevl.Tool
---@field name string
---@field kind "read"|"write"
---@field description string|table|nil
---@field parameters table a schema, for tevl.schema
---@field canned any its result template, in a YAML domain
---@field run fun(args: table, world: tevl.World, call: tevl.Call): any, string?

local spec = {}

spec.TOOL_NAME = "^[%w_.%-]+$"

spec.SHAPE = {
  name = "string",
  prompt = "string or map or function",
  cases = "string",
  tools = "list",
  world = "map",
  sample = "map",
  collections = "map",
  mcp = "string or map",
}

local TOOL_SHAPE = {
  name = "string",
  kind = "string",
  description = "string or map",
  parameters = "list or map",
  run = "function",
  canned = "any",
}

local COLLECTION_SHAPE = {
  noun = "string",
  id_key = "string",
  first_id = "string",
  gone = "map",
  log = "boolean",
  fields = "list",
  defaults = "map",
  complete = "function",
}

---Fails unless `value[key]` is absent, or text in one language or both.
---@param value table
---@param key string
---@param place tevl.Place
function spec.expect_text(value, key, place)
  if type(value[key]) == "table" and not localize.is_translated(value[key]) then
    place:within(key):fail("'%s' must be a string or { en = ..., zh = ... }", key)
  end
end

local function compile_tool(tool, place)
  place:expect(tool, TOOL_SHAPE)
  spec.expect_text(tool, "description", place)
  if not tool.name:find(spec.TOOL_NAME) then
    place:fail "a name may hold only letters, digits, '_', '-' and '.'"
  elseif tool.kind ~= "read" and tool.kind ~= "write" then
    place:fail 'its kind must be "read" or "write"'
  elseif not tool.run then
    place:fail "it needs run = function(args, world) ... end"
  end
  return tables.merge(tool, { parameters = parameters.compile(tool.parameters, place) })
end

---@param declared table[]?
---@param place tevl.Place
---@return tevl.Tool[] tools
---@return table<string, tevl.Tool> by_name
function spec.tools(declared, place)
  if not (declared and declared[1]) then
    place:fail "a domain needs a list of tools"
  end
  local tools, by_name = {}, {}
  for index, tool in ipairs(declared or {}) do
    if type(tool) ~= "table" or type(tool.name) ~= "string" then
      place:within("tools"):fail("tool %d needs a name", index)
    elseif by_name[tool.name] then
      place:within(tool.name, "tool"):fail "it is declared twice"
    end
    tools[index] = compile_tool(tool, place:within(tool.name, "tool"))
    by_name[tool.name] = tools[index]
  end
  return tools, by_name
end

local function compile_collection(name, declared, place)
  place:expect(declared, COLLECTION_SHAPE)
  for _, field in ipairs(tables.keys(declared.gone or {})) do
    if not json.is_array(declared.gone[field]) then
      place:within("gone"):fail 'gone lists the values of a field, as in { status = { "cancelled" } }'
    end
  end
  local noun = declared.noun or name:gsub("ies$", "y"):gsub("sses$", "ss"):gsub("([^s])s$", "%1")
  return tables.merge(declared, {
    noun = noun,
    first_id = declared.first_id or noun:gsub("%s", "-") .. "-100",
    fields = declared.fields and parameters.compile(declared.fields, place),
  })
end

---Every list in the starting world is a collection, whether or not `collections` says more about it.
---@param declared table
---@param place tevl.Place
---@return table<string, table>
function spec.collections(declared, place)
  local all, compiled = tables.merge(declared.collections or {}), {}
  for name, value in pairs(declared.world or {}) do
    if type(value) == "table" and name ~= "next_id" and (next(value) == nil or value[1] ~= nil) then
      all[name] = all[name] or {}
    end
  end
  for _, name in ipairs(tables.keys(all)) do
    compiled[name] = compile_collection(name, all[name], place:within("collections"):within(name, "collection"))
  end
  return compiled
end

return spec
