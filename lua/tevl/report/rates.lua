-- Turns rows into rates, each with its count, spread, interval and the errors that stand beside it.
local metrics = require "tevl.report.metrics"
local stats = require "tevl.report.stats"

local rates = {}

---@class tevl.Rate
---@field mean? number the mean of the per-run figures; nil if no episode counts
---@field sd? number their sample standard deviation; nil with one run
---@field count? integer episodes for which it holds; a product has no count, but its factors do
---@field total? integer episodes that it divides by
---@field cases integer the n of the interval
---@field low? number the 95% interval
---@field high? number
---@field errors integer episodes in error that might have counted
---@field if_errors_fail? number the rate with all of them false; only when there are errors
---@field if_errors_pass? number the same with all of them true

---@class tevl.MarkTally
---@field count integer
---@field total integer
---@field errors integer
---@field key string|integer
---@field case tevl.RowCase that of its first row

local function might_count(row, over)
  local fault = row.case.fault
  return not (over and fault) or (fault == "normal") == (over == "controls")
end

local function tally_for(list, index, key, row)
  local tally = { count = 0, total = 0, errors = 0, key = key, case = row.case }
  index[key], list[#list + 1] = tally, tally
  return tally
end

---Counts one mark by run and by case. Runs and cases that have no part in it are absent.
---@param rows tevl.Row[]
---@param name string a metric that is not a product, or "success"
---@return tevl.MarkTally[] by_run
---@return tevl.MarkTally[] by_case
function rates.tally(rows, name)
  local over = (metrics.all[name] or {}).over
  local by_run, runs, by_case, cases = {}, {}, {}, {}
  for i = 1, #rows do
    local row = rows[i]
    local mark = row.marks[name]
    if mark ~= nil or (row.error and might_count(row, over)) then
      local run = runs[row.run] or tally_for(by_run, runs, row.run, row)
      local case = cases[row.case.id] or tally_for(by_case, cases, row.case.id, row)
      if mark == nil then
        run.errors, case.errors = run.errors + 1, case.errors + 1
      else
        run.total, case.total = run.total + 1, case.total + 1
        if mark then
          run.count, case.count = run.count + 1, case.count + 1
        end
      end
    end
  end
  return by_run, by_case
end

---A tally's share, with its errors left out, or counted as failed or as passed.
---@param tally tevl.MarkTally
---@param errors? "fail"|"pass"
---@return number? share nil if nothing counts
function rates.share(tally, errors)
  local total = tally.total + (errors and tally.errors or 0)
  return total > 0 and (tally.count + (errors == "pass" and tally.errors or 0)) / total or nil
end

-- Each run's figure: the product of its share of every factor. A run that lacks a factor has none.
local function per_run(factors, errors)
  local products, known, figures = {}, {}, {}
  for _, by_run in ipairs(factors) do
    for _, tally in ipairs(by_run) do
      local share = rates.share(tally, errors)
      if share then
        products[tally.key], known[tally.key] = (products[tally.key] or 1) * share, (known[tally.key] or 0) + 1
      end
    end
  end
  for _, tally in ipairs(factors[1]) do
    figures[#figures + 1] = known[tally.key] == #factors and products[tally.key] or nil
  end
  return figures
end

local function over_runs(rate, factors)
  local figures = per_run(factors)
  rate.mean, rate.sd = stats.mean(figures), stats.sd(figures)
  if rate.errors > 0 then
    rate.if_errors_fail = stats.mean(per_run(factors, "fail"))
    rate.if_errors_pass = stats.mean(per_run(factors, "pass"))
  end
  return rate
end

local function single(rows, name)
  local by_run, by_case = rates.tally(rows, name)
  local rate, shares, clusters = { count = 0, total = 0, errors = 0, cases = 0 }, {}, {}
  for _, tally in ipairs(by_case) do
    rate.count, rate.total, rate.errors = rate.count + tally.count, rate.total + tally.total, rate.errors + tally.errors
    if tally.total > 0 then
      shares[#shares + 1] = tally.count / tally.total
      rate.cases = rate.cases + (clusters[tally.case.cluster] and 0 or 1)
      clusters[tally.case.cluster] = true
    end
  end
  if rate.cases > 0 then
    rate.low, rate.high = stats.wilson(stats.mean(shares) or 0, rate.cases)
  end
  return over_runs(rate, { by_run }), by_run
end

-- The ends of a product's interval are the products of its factors' ends, which errs on the wide side.
local function product(rows, names)
  local rate, factors = { errors = 0, cases = 0, low = 1, high = 1 }, {}
  for i, name in ipairs(names) do
    local factor, by_run = single(rows, name)
    factors[i], rate.cases = by_run, math.max(rate.cases, factor.cases)
    rate.low, rate.high = rate.low * (factor.low or 0), rate.high * (factor.high or 0)
  end
  for _, row in ipairs(rows) do
    rate.errors = rate.errors + (row.error and 1 or 0)
  end
  if not over_runs(rate, factors).mean then
    rate.low, rate.high = nil, nil
  end
  return rate
end

---@param rows tevl.Row[] of one pool
---@param names string[] metrics
---@return table<string, tevl.Rate>
function rates.of(rows, names)
  local result = {}
  for _, name in ipairs(names) do
    local factors = metrics.all[name].factors
    result[name] = factors and product(rows, factors) or single(rows, name)
  end
  return result
end

return rates
