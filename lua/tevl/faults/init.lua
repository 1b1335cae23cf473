-- Faults: ways in which a tool fails. docs/faults.md describes them, and how to write one.

local library = require "tevl.faults.library"
local tables = require "tevl.tables"

local faults = {}

faults.define = require("tevl.faults.define").fault

---@return tevl.Fault[] faults The built-in faults, in order of name.
function faults.builtin()
  return tables.map(library.names(), function(name)
    return (library.find(name))
  end)
end

return faults
