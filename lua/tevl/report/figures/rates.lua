-- Turns rows into rates, each with its count, spread, interval and the errors and unsure episodes beside it.
local interval = require "tevl.report.figures.interval"
local metrics = require "tevl.report.figures.metrics"
local stats = require "tevl.report.figures.stats"

local rates = {}

---@class tevl.Rate
---@field mean? number the mean of the per-run figures; nil if no episode counts
---@field sd? number their sample standard deviation; nil with one run
---@field count? integer episodes for which it holds; a product has no count, but its factors do
---@field total? integer episodes that it divides by
---@field cases integer distinct ones; in the sweep, base cases
---@field low? number the 95% interval
---@field high? number
---@field errors integer episodes in error that might have counted
---@field if_errors_fail? number the rate with all of them false; only when there are errors
---@field if_errors_pass? number the same with all of them true
---@field unsure? integer episodes that would count, had the judge been able to read them
---@field at_least? number the rate with these and the errors all false; only when there are any
---@field at_most? number the same with all of them true

---@class tevl.MarkTally
---@field count integer
---@field total integer
---@field errors integer
---@field unsure integer
---@field key string|integer
---@field case tevl.RowCase that of its first row

local function might_count(case, over)
  return not (over and case.fault) or (case.fault == "normal") == (over == "controls")
end

-- Sorts rows into buckets that have one key and the same marks, in the order of their first rows. Episodes end in few
-- different ways, so each metric then has far fewer buckets to count than there are rows.
local function buckets_of(rows, key_of)
  local buckets, by_marks = {}, {}
  for i = 1, #rows do
    local row = rows[i]
    local key, kind = key_of(row), row.error and row.case or row.marks
    local by_key = by_marks[kind] or {}
    local bucket = by_key[key]
    if not bucket then
      bucket = { key = key, size = 0, marks = row.marks, case = row.case, error = row.error }
      by_marks[kind], by_key[key], buckets[#buckets + 1] = by_key, bucket, bucket
    end
    bucket.size = bucket.size + (row.size or 1)
  end
  return buckets
end

local function run_of(row)
  return row.run
end

local function case_of(row)
  return row.case.id
end

local function bucket_rows(rows)
  return { by_run = buckets_of(rows, run_of), by_case = buckets_of(rows, case_of) }
end

local function tally_buckets(buckets, name)
  local metric = metrics.all[name] or { certain = true }
  local list, by_key = {}, {}
  for i = 1, #buckets do
    local bucket = buckets[i]
    local mark = bucket.marks[name]
    if mark ~= nil or (bucket.error and might_count(bucket.case, metric.over)) then
      local tally = by_key[bucket.key]
      if not tally then
        tally = { count = 0, total = 0, errors = 0, unsure = 0, key = bucket.key, case = bucket.case }
        by_key[bucket.key], list[#list + 1] = tally, tally
      end
      if mark == nil then
        tally.errors = tally.errors + bucket.size
      elseif bucket.marks.unsure and not metric.certain then
        tally.unsure = tally.unsure + bucket.size
      else
        tally.total, tally.count = tally.total + bucket.size, tally.count + (mark and bucket.size or 0)
      end
    end
  end
  return list
end

---Counts one mark by case. Cases that have no part in it are absent.
---@param rows tevl.Row[]
---@param name string a metric that is not a product, or "success"
---@return tevl.MarkTally[]
function rates.by_case(rows, name)
  return tally_buckets(buckets_of(rows, case_of), name)
end

---A tally's share, with its errors and its unsure episodes each left out, or counted as failed or as passed.
---@param tally tevl.MarkTally
---@param errors? "fail"|"pass"
---@param unsure? "fail"|"pass"
---@return number? share nil if nothing counts
function rates.share(tally, errors, unsure)
  local total = tally.total + (errors and tally.errors or 0) + (unsure and tally.unsure or 0)
  local count = tally.count + (errors == "pass" and tally.errors or 0) + (unsure == "pass" and tally.unsure or 0)
  return total > 0 and count / total or nil
end

-- Each run's figure: the product of its share of every factor. A run that lacks a factor has none.
local function per_run(factors, errors, unsure)
  local products, known, figures = {}, {}, {}
  for _, by_run in ipairs(factors) do
    for _, tally in ipairs(by_run) do
      local share = rates.share(tally, errors, unsure)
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
  if rate.errors + rate.unsure > 0 then
    rate.at_least = stats.mean(per_run(factors, "fail", "fail"))
    rate.at_most = stats.mean(per_run(factors, "pass", "pass"))
  end
  return rate
end

local function clusters_of(by_case)
  local clusters = {}
  for _, tally in ipairs(by_case) do
    if tally.total > 0 then
      local key = tally.case.cluster
      if not clusters[key] then
        clusters[key] = { key = key, count = 0, total = 0, repeats = 0 }
        clusters[#clusters + 1] = clusters[key]
      end
      local cluster = clusters[key]
      cluster.count, cluster.total = cluster.count + tally.count, cluster.total + tally.total
      cluster.repeats = cluster.repeats + tally.total * tally.total
    end
  end
  return clusters
end

local function single(buckets, name)
  local by_run, clusters = tally_buckets(buckets.by_run, name), clusters_of(tally_buckets(buckets.by_case, name))
  local rate = { count = 0, total = 0, errors = 0, unsure = 0, cases = #clusters }
  for _, tally in ipairs(by_run) do
    rate.count, rate.total, rate.errors = rate.count + tally.count, rate.total + tally.total, rate.errors + tally.errors
    rate.unsure = rate.unsure + tally.unsure
  end
  if over_runs(rate, { by_run }).mean then
    rate.low, rate.high = interval.binomial(rate.mean, interval.effective_size(clusters))
  end
  return rate, by_run, clusters
end

local function product(buckets, names)
  local rate, factors, estimates = { errors = 0, unsure = 0, cases = 0 }, {}, {}
  for i, name in ipairs(names) do
    local factor, by_run, clusters = single(buckets, name)
    factors[i], estimates[i] = by_run, { mean = factor.mean, low = factor.low, high = factor.high, clusters = clusters }
    rate.cases, rate.unsure = math.max(rate.cases, factor.cases), rate.unsure + factor.unsure
  end
  for _, bucket in ipairs(buckets.by_run) do
    rate.errors = rate.errors + (bucket.error and bucket.size or 0)
  end
  if over_runs(rate, factors).mean then
    local low, high = interval.product(estimates[1], estimates[2])
    rate.low, rate.high = math.min(low, rate.mean), math.max(high, rate.mean)
  end
  return rate
end

---@param rows tevl.Row[] of one pool
---@param names string[] metrics
---@return table<string, tevl.Rate>
function rates.of(rows, names)
  local result, buckets = {}, bucket_rows(rows)
  for _, name in ipairs(names) do
    local factors = metrics.all[name].factors
    result[name] = factors and product(buckets, factors) or single(buckets, name)
  end
  return result
end

return rates
