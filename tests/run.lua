-- Runs the specs with busted, inside tevl so that they can reach the core: tevl tests/run.lua -- [PATH ...]
-- With no path it runs the unit and end-to-end specs, dealt out among several processes, less those tagged #slow.
local core = require "tevl.core"
local fs = require "tevl.base.fs"
local process = require "tevl.base.process"
local task = require "tevl.base.task"

local PROCESSES = 4
local COUNTS = "(%d+) passed, (%d+) failed, (%d+) skipped\n$"

local function run_here(paths)
  package.path = fs.home "tests/?.lua;" .. package.path
  -- Insulation would reload modules, the scheduler among them, for every file.
  _G.arg = { [0] = "busted", "--no-auto-insulate", "--output=support.summary", table.unpack(paths) }
  require "busted.runner" { standalone = false }
end

local function deal_specs()
  local commands, dealt = {}, 0
  for index = 1, PROCESSES do
    commands[index] = { core.binary, fs.home "tests/run.lua", "--", "--exclude-tags=slow" }
  end
  for _, folder in ipairs { "tests/e2e", "tests/unit" } do
    for _, path in ipairs(fs.walk(fs.home(folder))) do
      if path:find "_spec%.lua$" then
        table.insert(commands[dealt % PROCESSES + 1], path)
        dealt = dealt + 1
      end
    end
  end
  return commands
end

local function run_side_by_side()
  local totals = { 0, 0, 0 }
  task.map(deal_specs(), function(command)
    local child <close> = assert(process.spawn(command))
    child:close_input()
    local output = child:read_all()
    local code, signal = child:wait()
    io.write((output:gsub(COUNTS, "")))
    local counts = { output:match(COUNTS) }
    -- A crash or a sanitizer's report is a failure, whatever the counts say.
    if not counts[2] or (counts[2] == "0" and code + signal ~= 0) then
      print(("FAIL a test process ended with status %d, signal %d"):format(code, signal))
      counts[2] = 1
    end
    for index = 1, 3 do
      totals[index] = totals[index] + (tonumber(counts[index]) or 0)
    end
  end)
  print(("%d passed, %d failed, %d skipped"):format(table.unpack(totals)))
  os.exit(totals[2] == 0)
end

if ... then
  run_here { ... }
else
  run_side_by_side()
end
