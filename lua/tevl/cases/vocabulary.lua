-- The names that a domain gives its cases to use. Every case asks for them, so each list is made once: do not edit it.
local json = require "tevl.json"
local tables = require "tevl.tables"

---@class tevl.Vocabulary
---@field collections string[]
---@field fields table<string, table<"world"|"created"|"updated", string[]>> By collection, where it declares them.
---@field arguments table<string, string[]> By tool, where its schema lists them.

local made = setmetatable({}, { __mode = "k" })

local function make(domain)
  local names = { collections = tables.keys(domain.collections), fields = {}, arguments = {} }
  for collection, schema in pairs(domain.fields) do
    local declared = json.keys(schema.properties)
    names.fields[collection] = {
      world = tables.keys(tables.merge(schema.properties, { id = true })),
      created = { "as", table.unpack(declared) },
      updated = { "id", table.unpack(declared) },
    }
  end
  for _, tool in ipairs(domain.tools) do
    names.arguments[tool.name] = tool.parameters.properties and tables.keys(tool.parameters.properties)
  end
  return names
end

---@param domain tevl.Domain
---@return tevl.Vocabulary
return function(domain)
  made[domain] = made[domain] or make(domain)
  return made[domain]
end
