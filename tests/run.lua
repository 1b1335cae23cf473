-- Runs the specs with busted, inside tevl so that they can reach the core: tevl tests/run.lua [PATH ...]
local fs = require "tevl.fs"

local paths = { ... }
if #paths == 0 then
  paths = { fs.home "tests/unit", fs.home "tests/e2e" }
end
package.path = fs.home "tests/?.lua;" .. package.path

-- Insulation would reload modules, the scheduler among them, for every file.
_G.arg = { [0] = "busted", "--no-auto-insulate", "--output=support.summary", table.unpack(paths) }
require "busted.runner" { standalone = false }
