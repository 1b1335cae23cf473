-- The names that a domain gives its cases to use. Many cases ask for each list, so it is made once: do not edit it.
local json = require("tevl.base").json
local once = require("tevl.base").once
local tables = require("tevl.base").tables

local vocabulary = {}

---The sorted keys of a domain's `collections`, or of the `properties` of a schema that has any.
---@type fun(map: table?): string[]?
vocabulary.keys = once(tables.keys)

---The keys that an entry may have under `world`, `created` and `updated`. Nil for a collection that declares no fields.
---@type fun(schema: table?): table<"world"|"created"|"updated", string[]>?
vocabulary.fields = once(function(schema)
  local declared = json.keys(schema.properties)
  return {
    world = tables.keys(tables.merge(schema.properties, { id = true })),
    created = { "as", table.unpack(declared) },
    updated = { "id", table.unpack(declared) },
  }
end)

return vocabulary
