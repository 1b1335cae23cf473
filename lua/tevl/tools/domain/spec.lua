-- Checks what a domain's author wrote, and compiles its tools and collections.
local check = require("tevl.base").check
local json = require("tevl.base").json
local localize = require "tevl.tools.domain.localize"
local parameters = require "tevl.tools.domain.parameters"
local tables = require("tevl.base").tables

---@class tevl.Tool
---@field name string
---@field wire_name string as a model is shown it
---@field strict boolean?
---@field kind "read"|"write"
---@field description string|table|nil
---@field parameters table a schema, for `schema.check`
---@field canned tevl.Branch[]? its results, in a YAML domain
---@field run fun(args: table, world: tevl.World, call: tevl.Call): any, string?

local spec = {}

spec.TOOL_NAME = "^%C+$"

spec.SHAPE = {
  name = check.STRING,
  prompt = check.either(localize.TEXT, check.FUNCTION),
  cases = check.STRING,
  tools = check.LIST,
  world = check.MAP,
  sample = check.MAP,
  collections = check.MAP,
  real = check.BOOLEAN,
  concurrent = check.BOOLEAN,
  mcp = check.either(check.STRING, check.MAP),
}

local TOOL_SHAPE = {
  name = check.STRING,
  kind = check.STRING,
  description = localize.TEXT,
  parameters = check.TABLE,
  strict = check.BOOLEAN,
  run = check.FUNCTION,
  canned = check.ANY,
}

local COLLECTION_SHAPE = {
  noun = check.STRING,
  id_key = check.STRING,
  first_id = check.STRING,
  gone = check.MAP,
  log = check.BOOLEAN,
  fields = check.LIST,
  defaults = check.MAP,
  complete = check.FUNCTION,
}

local function compile_tool(input)
  local tool = input:fields(TOOL_SHAPE)
  tool.kind = tool.kind and tool.kind:lower()
  if not tool.name:find(spec.TOOL_NAME) then
    input:fail "a name must be one line of text"
  elseif tool.kind ~= "read" and tool.kind ~= "write" then
    input:fail 'its kind must be "read" or "write"'
  elseif not tool.run then
    input:fail "it needs run = function(args, world) ... end"
  end
  return tables.merge(input.value, { kind = tool.kind, parameters = parameters.compile(input:child "parameters") })
end

---@param domain tevl.Input
---@return tevl.Tool[] tools
---@return table<string, tevl.Tool> by_name
function spec.tools(domain)
  local tools, by_name = tables.map(parameters.named(domain:child "tools", "tool"), compile_tool), {}
  for _, tool in ipairs(tools) do
    by_name[tool.name] = tool
  end
  return tools[1] and tools or domain:fail "a domain needs a list of tools", by_name
end

local function compile_collection(name, input)
  local declared = input.value and input:fields(COLLECTION_SHAPE) or {}
  for _, field in ipairs(tables.keys(declared.gone or {})) do
    if not json.is_array(declared.gone[field]) then
      input:child("gone"):fail 'gone lists the values of a field, as in { status = { "cancelled" } }'
    end
  end
  local noun = declared.noun or name:gsub("ies$", "y"):gsub("sses$", "ss"):gsub("([^s])s$", "%1")
  return tables.merge(declared, {
    noun = noun,
    first_id = declared.first_id or noun:gsub("%s", "-") .. "-100",
    fields = declared.fields and parameters.compile(input:child "fields"),
  })
end

---Every list in the starting world is a collection, whether or not `collections` says more about it.
---@param domain tevl.Input
---@return table<string, table>
function spec.collections(domain)
  local all, compiled = tables.merge(domain.value.collections), {}
  for name, value in pairs(domain.value.world or {}) do
    if type(value) == "table" and name ~= "next_id" and (next(value) == nil or value[1] ~= nil) then
      all[name] = true
    end
  end
  for _, name in ipairs(tables.keys(all)) do
    compiled[name] = compile_collection(name, domain:child("collections"):child(name):titled("collection", name))
  end
  return compiled
end

return spec
