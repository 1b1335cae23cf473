-- The gate of `tevl compare`: --max-drop, with --alpha. It takes the worse reading of errors and of unsure episodes.
local errors = require("tevl.base").errors
local format = require "tevl.report.format"
local gates = require "tevl.report.gates"
local stats = require "tevl.report.figures.stats"
local tables = require("tevl.base").tables

local drop = {}

---@param word string
---@return number alpha
function drop.alpha(word)
  local alpha = tonumber(word)
  if not (alpha and alpha > 0 and alpha < 1) then
    errors.usage("--alpha: expected a probability between 0 and 1, such as 0.05, not '%s'", word)
  end
  return alpha --[[@as number]]
end

local function obstacle(result, a, b, alpha)
  local of_baseline, of_candidate = gates.obstacle(a), gates.obstacle(b)
  if of_candidate then
    return of_candidate
  elseif of_baseline then
    return "in the baseline, " .. of_baseline
  elseif result.lacking[1] then
    return ("it lacks %s of the baseline: %s"):format(
      format.count(#result.lacking, "case"),
      format.several(result.lacking)
    )
  elseif result.shared * 2 < b.cases then
    return ("the baseline has only %d of its %d cases"):format(result.shared, b.cases)
  elseif not result.worst then
    return "no case has the figure on both sides"
  elseif alpha and result.worst.units < stats.fewest_flips(alpha) then
    local words = "%s can never reach --alpha %g, which takes %d"
    return words:format(format.count(result.worst.units, "case"), alpha, stats.fewest_flips(alpha))
  end
end

local function sensitivity(smallest)
  if not smallest then
    return "these runs cannot tell any drop from noise"
  end
  return ("these runs can tell a drop of about %.1f points or more from noise"):format(smallest * 100)
end

---@param result tevl.PairedComparison
---@param match {a: tevl.Group, b: tevl.Group}
---@param limit number points
---@param alpha? number fail only on a drop that is also significant at this level
---@return tevl.GateResult
function drop.judge(result, match, limit, alpha)
  local subject = ("%s %s: %s"):format(result.suite, format.name(match.b), result.metric)
  local cause, worst = obstacle(result, match.a, match.b, alpha), result.worst
  if cause or not worst then
    return { passed = false, message = ("%s cannot pass: %s"):format(subject, cause) }
  end
  local points = math.max(0, -worst.difference * 100)
  local passed = points <= limit + gates.TOLERANCE
  local verdict = ("%s %g"):format(passed and "at most" or "more than", limit)
  -- Against a baseline that is too weak for any drop to be significant, noise would excuse them all.
  if not passed and alpha and worst.losable >= stats.fewest_flips(alpha) then
    passed = worst.p > alpha
    local words = passed and "%s but within noise (%s, over %g)" or "%s and more than noise (%s, at most %g)"
    verdict = words:format(verdict, format.p_value(worst.p), alpha)
  end
  local open = format.open_episodes(result.a, result.b)
  local message = ("%s dropped %s points on %s%s, %s; %s"):format(
    subject,
    gates.beside(points, limit),
    format.count(worst.cases, "case"),
    open and (" with %s counted against it"):format(open) or "",
    verdict,
    sensitivity(worst.smallest_drop)
  )
  return { passed = passed, message = message }
end

local function has_one_model(groups)
  return not tables.find(groups, function(group)
    return group.model ~= groups[1].model
  end)
end

---Fails for all that the comparison passed over and must not have: any group of the baseline, and any group of the
---candidate that is newer than the one that was compared in its place.
---@param left tevl.Group[]
---@param right tevl.Group[]
---@param matches {a: tevl.Group, b: tevl.Group}[]
---@return tevl.GateResult[]
function drop.unmatched(left, right, matches)
  local results, matched, one_each = {}, {}, has_one_model(left) and has_one_model(right)
  local function fail(words, group)
    results[#results + 1] = { passed = false, message = words:format(group.suite, format.name(group)) }
  end
  for _, match in ipairs(matches) do
    local a, b = match.a, match.b
    matched[a], matched[b] = one_each or a.model == b.model or a.target_model == b.target_model, true
  end
  for _, group in ipairs(left) do
    if not matched[group] then
      fail("%s %s: the baseline has it, and the candidate does not", group)
    end
  end
  for _, group in ipairs(right) do
    local older = tables.find(matches, function(match)
      return match.b.suite == group.suite and match.b.model == group.model and match.b.place < group.place
    end)
    if older and not matched[group] then
      fail("%s %s: the candidate's newest command has no baseline", group)
    end
  end
  return results
end

return drop
