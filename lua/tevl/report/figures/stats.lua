-- The statistics behind reports: means, percentiles, and the paired test with its interval.
local random = require("tevl.base").random

local stats = {}

local Z = 1.959963984540054 -- the normal quantile of a 95% interval
local GRID = 720720 -- divisible by 1 to 16, so differences between means of a few runs become whole numbers
local EXACT_STEPS = 2e6 -- past this much work, the sign-flip test samples
local SAMPLED_STEPS, MIN_DRAWS, MAX_DRAWS = 2e7, 1000, 20000

---@param values number[]
---@return number? mean nil for an empty list
function stats.mean(values)
  local sum = 0
  for _, value in ipairs(values) do
    sum = sum + value
  end
  return values[1] and sum / #values
end

---The sample standard deviation.
---@param values number[]
---@return number? sd nil for fewer than two values
function stats.sd(values)
  if #values < 2 then
    return nil
  end
  -- Shifting by the first value makes the sd of equal values exactly 0.
  local sum, squares = 0, 0
  for _, value in ipairs(values) do
    local shifted = value - values[1]
    sum, squares = sum + shifted, squares + shifted * shifted
  end
  return math.sqrt(math.max(0, squares - sum * sum / #values) / (#values - 1))
end

---A percentile, interpolated between the two nearest ranks.
---@param sorted number[] ascending
---@param share number from 0 to 1
---@return number?
function stats.percentile(sorted, share)
  local rank = 1 + share * (#sorted - 1)
  local below, above = sorted[math.floor(rank)], sorted[math.ceil(rank)]
  return below and above and below + (above - below) * (rank % 1)
end

---pass^k for k from 1 to `runs`: the chance that k tries of a case all pass, averaged over the cases.
---@param tallies {count: integer, total: integer}[] passes and tries of each case
---@param runs integer
---@return number[] shorter than `runs` if no case was tried that often
function stats.pass_k(tallies, runs)
  local sums, cases = {}, {}
  for _, tally in ipairs(tallies) do
    local chance = 1
    for k = 1, math.min(runs, tally.total) do
      chance = chance * math.max(0, tally.count - k + 1) / (tally.total - k + 1)
      sums[k], cases[k] = (sums[k] or 0) + chance, (cases[k] or 0) + 1
    end
  end
  for k, sum in ipairs(sums) do
    sums[k] = sum / cases[k]
  end
  return sums
end

---The 95% interval of a mean of paired differences in rates. Bonett and Price's adjustment (one imagined gain and one
---imagined loss) keeps it honest when few cases differ, where the plain interval shrinks to nothing.
---@param differences number[]
---@return number low
---@return number high
function stats.paired_interval(differences)
  local n, sum, squares = #differences + 2, 0, 2
  for _, difference in ipairs(differences) do
    sum, squares = sum + difference, squares + difference * difference
  end
  local centre, mean = sum / n, sum / #differences
  local spread = Z * math.sqrt((squares / n - centre * centre) / n)
  return math.max(-1, math.min(mean, centre - spread)), math.min(1, math.max(mean, centre + spread))
end

-- The chance that sizes with random signs add up to at least `observed`, either way; nil if that is too much work.
local function exact_tail(sizes, observed)
  local chances, steps = { [0] = 1 }, 0
  for i, size in ipairs(sizes) do
    local following, sums = {}, 0
    for sum, chance in pairs(chances) do
      following[sum + size] = (following[sum + size] or 0) + chance / 2
      following[sum - size] = (following[sum - size] or 0) + chance / 2
      sums = sums + 1
    end
    steps = steps + sums
    if steps + sums * (#sizes - i) > EXACT_STEPS then -- no later size has fewer sums
      return nil
    end
    chances = following
  end
  local tail = 0
  for sum, chance in pairs(chances) do
    tail = tail + (math.abs(sum) >= observed and chance or 0)
  end
  return math.min(1, tail)
end

local function sampled_tail(sizes, observed)
  local draw = random.new("sign-flip")
  local draws = math.max(MIN_DRAWS, math.min(MAX_DRAWS, math.floor(SAMPLED_STEPS / #sizes)))
  local extreme, squares = 0, 0
  for _, size in ipairs(sizes) do
    squares = squares + size ^ 2
  end
  local bound = 2 * math.exp(-math.max(0, observed) ^ 2 / (2 * squares)) -- Hoeffding's
  if bound <= 1 / (draws + 1) then
    return bound
  end
  for _ = 1, draws do
    local sum, bits = 0, 0
    for i = 1, #sizes do
      bits = i % 30 == 1 and draw(0, (1 << 30) - 1) or bits >> 1
      sum = sum + (bits & 1 == 1 and sizes[i] or -sizes[i])
    end
    extreme = extreme + (math.abs(sum) >= observed and 1 or 0)
  end
  return math.min((extreme + 1) / (draws + 1), bound) -- the observed signs are one of the draws, so the test is valid
end

---The two-sided sign-flip test: how often chance alone gives a sum of differences as far from 0 as this one.
---@param differences number[]
---@return number p
---@return boolean exact false if it was estimated from seeded draws
function stats.sign_flip(differences)
  local sizes, sum = {}, 0
  for _, difference in ipairs(differences) do
    local steps = math.floor(math.abs(difference) * GRID + 0.5)
    if steps > 0 then
      sizes[#sizes + 1] = steps
      sum = sum + (difference < 0 and -steps or steps)
    end
  end
  local observed = math.abs(sum) - #sizes -- rounding to the grid must not break a tie
  local p = exact_tail(sizes, observed)
  return p or sampled_tail(sizes, observed), p ~= nil
end

---How many cases must differ before the sign-flip test can reach this level.
---@param alpha number
---@return integer
function stats.fewest_flips(alpha)
  return math.ceil(1 - math.log(alpha, 2))
end

-- The normal quantile with this much above it, to 0.003: Abramowitz and Stegun, 26.2.22.
local function upper_quantile(tail)
  local t = math.sqrt(-2 * math.log(tail))
  return t - (2.30753 + 0.27061 * t) / (1 + 0.99229 * t + 0.04481 * t * t)
end

---About how many whole cases would have to be lost for the sign-flip test to reach this level, amid this noise.
---Noise moves cases both ways and a real change moves them one way, so the smaller of the two sides measures it.
---@param differences number[]
---@param alpha number
---@return number
function stats.cases_to_show(differences, alpha)
  local up, down = 0, 0
  for _, difference in ipairs(differences) do
    up, down = up + math.max(0, difference) ^ 2, down + math.min(0, difference) ^ 2
  end
  -- k lost cases show when k = z * sqrt(noise + k).
  local noise, z = 2 * math.min(up, down), upper_quantile(alpha / 2)
  return math.max(stats.fewest_flips(alpha), z * (z + math.sqrt(z * z + 4 * noise)) / 2)
end

return stats
