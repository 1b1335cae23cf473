-- What must hold for any bytes at all.
package.path = "lua/?.lua;lua/?/init.lua;" .. package.path
local core = require "tevl.core"
local dotenv = require "tevl.base.settings.dotenv"
local json = require "tevl.base.json"
local text = require "tevl.base.text"
local values = require "tevl.base.values"
local yaml = require "tevl.base.yaml"

local properties = {}

-- A reader may refuse its input, but only with a usage error.
local function read(reader, ...)
  local accepted, value = pcall(reader, ...)
  assert(accepted or (type(value) == "table" and value.usage), value)
  return accepted, value
end

function properties.json(bytes)
  assert(json.decode(json.encode(bytes)) == text.valid(bytes), "a string changed")
  local value, problem = json.decode(bytes)
  if not problem then
    local written = json.encode(value)
    assert(utf8.len(written), "not UTF-8")
    assert(json.encode((json.decode(written))) == written, "a round trip changed the value")
  end
end

function properties.yaml(bytes)
  local accepted, value = read(yaml.decode, bytes)
  local encodable, written = pcall(json.encode, value)
  -- Aliases may nest deeper than JSON allows, and YAML's simple keys end at 1,024 characters.
  if accepted and encodable and #written < 1000 then
    assert(json.encode(yaml.decode(yaml.encode(value))) == written, "a round trip changed the value")
  end
end

function properties.text(bytes)
  local decoded = core.text.decode(bytes)
  assert(utf8.len(decoded), "not UTF-8")
  assert(utf8.len(text.fold(bytes)) and utf8.len(text.truncate(decoded, 10)), "not UTF-8")
  assert(not text.printable(bytes):find "[\0-\8\11-\31\127]", "a control character got through")
  read(dotenv.parse, decoded, ".env", function() end)
  values.scan(decoded)
end

return properties
