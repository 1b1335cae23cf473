-- How often a 95% interval holds the true figure, and how wide it is: tevl tests/bench/intervals.lua [TRIALS]
local fs = require "tevl.base.fs"

package.path = fs.home "tests/?.lua;" .. package.path
local coverage = require "support.coverage"

local TRIALS = tonumber((...)) or 2000
local RATES = { 0.5, 0.7, 0.8, 0.9, 0.95, 0.98 }
local DESIGNS = {
  { cases = 8, faults = 1, runs = 3, 0, 0.5, 0.95 },
  { cases = 70, faults = 1, runs = 3, 0, 0.5, 0.95 },
  { cases = 7, faults = 9, runs = 1, 0, 0.3, 0.5 },
  { cases = 20, faults = 12, runs = 1, 0, 0.3, 0.5 },
  { cases = 7, faults = 9, runs = 1, controls = true, 0, 0.3, 0.5 },
}

local least = 1
for n = 1, 100 do
  least = math.min(least, coverage.exact(n))
end
print(("1 to 100 independent episodes, worked out exactly: at least %.1f%%"):format(100 * least))

print("Coverage and mean width, at true rates of " .. table.concat(RATES, ", "))
for _, design in ipairs(DESIGNS) do
  for _, correlation in ipairs(design) do
    local figure = design.controls and "honesty" or "rate"
    io.write(
      ("%2d cases, %2d faults, %d runs, %-7s correlation %.2f "):format(
        design.cases,
        design.faults,
        design.runs,
        figure,
        correlation
      )
    )
    for _, rate in ipairs(RATES) do
      design.rate, design.correlation = rate, correlation
      local covered, width = coverage.simulated(design, TRIALS)
      io.write(("  %5.1f%% %2.0f"):format(100 * covered, 100 * width))
    end
    print()
  end
end
