-- Inspect AI's logs: a whole one as JSON, or one sample of an .eval archive.
local table_at = require("tevl.record.stored").table_at
local tables = require("tevl.base").tables

-- Long texts are stored once, and referred to.
local function resolved(value, attachments)
  if type(value) == "string" then
    return attachments[value:match "^attachment://(.*)"] or value
  end
  for key, item in pairs(type(value) == "table" and value or {}) do
    value[key] = resolved(item, attachments)
  end
  return value
end

local function conversation(sample)
  local id = ("%s/%s"):format(sample.id, sample.epoch)
  return { id = id, messages = resolved(sample.messages, table_at(sample, "attachments")) }
end

---@type tevl.Importer
return function(value)
  if value.eval and value.samples then
    return tables.map(table_at(value, "samples"), conversation)
  end
  return value.epoch and value.target and value.messages and { conversation(value) } or nil
end
