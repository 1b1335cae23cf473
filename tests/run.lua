-- Runs the specs with busted, inside tevl so that they can reach the core: tevl tests/run.lua -- [PATH ...]
-- With no path it runs the unit and end-to-end specs, dealt out among several processes, less those tagged #slow.
local core = require "tevl.core"
local fs = require "tevl.base.fs"
local process = require "tevl.base.process"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"

local PROCESSES, UNIT_SPECS_A_JOB = 4, 8
local COUNTS = "(%d+) passed, (%d+) failed, (%d+) skipped\n$"

local function run_here(paths)
  package.path = fs.home "tests/?.lua;" .. package.path
  -- Insulation would reload modules, the scheduler among them, for every file.
  _G.arg = { [0] = "busted", "--no-auto-insulate", "--output=support.summary", table.unpack(paths) }
  require "busted.runner" { standalone = false }
end

local function specs_in(folder)
  return tables.filter(fs.walk(fs.home(folder)), function(path)
    return path:find "_spec%.lua$"
  end)
end

-- The long jobs come first, so that the short ones fill the time until they end.
local function deal_specs()
  local jobs = tables.map(specs_in "tests/e2e", function(path)
    return { path }
  end)
  for index, path in ipairs(specs_in "tests/unit") do
    if (index - 1) % UNIT_SPECS_A_JOB == 0 then
      jobs[#jobs + 1] = {}
    end
    table.insert(jobs[#jobs], path)
  end
  return jobs
end

local function run_side_by_side()
  local totals = { 0, 0, 0 }
  task.map(deal_specs(), function(paths)
    local command = { core.binary, fs.home "tests/run.lua", "--", "--exclude-tags=slow" }
    local child <close> = assert(process.spawn(tables.append(command, paths)))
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
  end, PROCESSES)
  print(("%d passed, %d failed, %d skipped"):format(table.unpack(totals)))
  os.exit(totals[2] == 0)
end

if ... then
  run_here { ... }
else
  run_side_by_side()
end
