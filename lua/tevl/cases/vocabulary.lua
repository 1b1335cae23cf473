-- The names that a domain gives its cases to use. Many cases ask for each list, so it is made once: do not edit it.
local json = require("tevl.base").json
local once = require("tevl.base").once
local schema = require("tevl.tools").schema
local tables = require("tevl.base").tables

local vocabulary = {}

---The sorted keys of a domain's `collections`.
---@type fun(map: table?): string[]?
vocabulary.keys = once(tables.keys)

---The arguments that a tool's schema lists. Nil where it lists none, or is made to take others, so that any may be right.
---@type fun(parameters: table): string[]?
vocabulary.arguments = once(function(parameters)
  if not parameters.properties or parameters.patternProperties or parameters.additionalProperties then
    return nil
  end
  return tables.keys(tables.set(schema.names(parameters)))
end)

---The keys that an entry may have under `world`, `created` and `updated`. Nil for a collection that declares no fields.
---@type fun(fields: table?): table<"world"|"created"|"updated", string[]>?
vocabulary.fields = once(function(fields)
  local declared = json.keys(fields.properties)
  return {
    world = tables.keys(tables.merge(fields.properties, { id = true })),
    created = { "as", table.unpack(declared) },
    updated = { "id", table.unpack(declared) },
  }
end)

return vocabulary
