-- The 95% interval of a rate whose episodes share cases. tests/bench/intervals.lua measures its coverage and width.
local interval = {}

local Z = 1.959963984540054
-- 0 gives Clopper and Pearson's interval, which is too wide, and 0.5 gives Jeffreys's, which covers too little.
local SHIFT = 0.07
-- Assumed until the data show otherwise: repeats of a case agree, and the faults of one base case have this correlation.
local PRIOR_CORRELATION = 0.3
local PRIOR_WEIGHT = 2 -- in base cases

---The episodes of one base case.
---@class tevl.Cluster
---@field count integer for which the mark holds
---@field total integer
---@field repeats integer the sum of the squares of its cases' totals
---@field key string

---@class tevl.Estimate
---@field mean number
---@field low number
---@field high number
---@field clusters table<integer|string, tevl.Cluster> as a list, and by key

-- The 2.5% point of the beta distribution, by Paulson's cube-root approximation.
local function beta_low(a, b)
  local u, v = 1 / (9 * a), 1 / (9 * b)
  local constant = (1 - u) ^ 2 - Z * Z * u
  if constant <= 0 or u >= 1 then
    return 0
  end
  local root = constant / ((1 - u) * (1 - v) + Z * math.sqrt(u * (1 - v) ^ 2 + v * constant))
  return a * root ^ 3 / (a * root ^ 3 + b)
end

---@param p number from 0 to 1
---@param n number independent episodes; need not be whole
---@return number low
---@return number high
function interval.binomial(p, n)
  local function low(share)
    return share > 0 and math.min(share, beta_low(share * n + SHIFT, (1 - share) * n + 1 - SHIFT)) or 0
  end
  return low(p), 1 - low(1 - p)
end

-- Student's 97.5% point over the normal one, by Fisher's expansion.
local function student_ratio(freedom)
  return 1 + (Z * Z + 1) / (4 * freedom) + (5 * Z ^ 4 + 16 * Z * Z + 3) / (96 * freedom * freedom)
end

---How many independent episodes these are worth: at most all of them, and at least one for each cluster of equal size.
---@param clusters tevl.Cluster[]
---@return number
function interval.effective_size(clusters)
  local count, total, repeats, squares = 0, 0, 0, 0
  for _, cluster in ipairs(clusters) do
    count, total = count + cluster.count, total + cluster.total
    repeats, squares = repeats + cluster.repeats, squares + cluster.total ^ 2
  end
  local p, freedom = count / total, #clusters - 1
  local effect = (repeats + PRIOR_CORRELATION * (squares - repeats)) / total
  if p > 0 and p < 1 and freedom > 0 then
    -- Only the clusters that hold the rarer outcome show how it gathers, so they set the trust in the estimate.
    local scatter, telling = 0, 0
    for _, cluster in ipairs(clusters) do
      scatter = scatter + (cluster.count - p * cluster.total) ^ 2
      telling = telling + (cluster.count ~= (p < 0.5 and 0 or cluster.total) and 1 or 0)
    end
    local shown = scatter * #clusters / freedom / (total * p * (1 - p)) * student_ratio(telling + 1) ^ 2
    effect = math.max(shown, (telling * shown + PRIOR_WEIGHT * effect) / (telling + PRIOR_WEIGHT))
  end
  return total / math.max(1, math.min(effect, squares / total))
end

-- How far two rates rise and fall together from one base case to the next; 0 unless they do.
local function correlation(a, b)
  local together, squares_a, squares_b = 0, 0, 0
  for _, cluster in ipairs(a.clusters) do
    local other, off = b.clusters[cluster.key], cluster.count - a.mean * cluster.total
    together, squares_a = together + (other and off * (other.count - b.mean * other.total) or 0), squares_a + off ^ 2
  end
  for _, cluster in ipairs(b.clusters) do
    squares_b = squares_b + (cluster.count - b.mean * cluster.total) ^ 2
  end
  return together > 0 and together / math.sqrt(squares_a * squares_b) or 0
end

---The interval of a product of two rates. On a log scale, their margins add as errors do.
---@param a tevl.Estimate
---@param b tevl.Estimate
---@return number low
---@return number high
function interval.product(a, b)
  local mean, together = a.mean * b.mean, correlation(a, b)
  if mean == 0 then
    return 0, a.high * b.high
  end
  local function margin(side)
    local x, y = math.log(a[side] / a.mean), math.log(b[side] / b.mean)
    return math.exp(math.sqrt(x * x + y * y + 2 * together * x * y))
  end
  return a.low * b.low > 0 and mean / margin "low" or 0, math.min(1, mean * margin "high")
end

return interval
