-- The floor for reading records: lua-cjson decodes every line of these files, and nothing is kept.
local cjson = require "cjson"

for _, path in ipairs { ... } do
  local file <close> = assert(io.open(path, "rb"))
  for line in file:lines() do
    cjson.decode(line)
  end
end
