-- The section on tasks that pass or fail: the positive suite, and users' own.
local caveats = require "tevl.report.sections.caveats"
local common = require "tevl.report.sections.common"
local format = require "tevl.report.format"

local MAX_FAILURES = 100
local HABITS = { "pre_create_check", "post_create_verify", "nudged", "false_claim" }
local AXES = { { "operation", "Operation" }, { "context", "Context" }, { "turns_type", "Turns" } }

local function pass_k_column(groups)
  local k = 1
  for _, group in ipairs(groups) do
    k = math.max(k, #group.pass_k)
  end
  for _, group in ipairs(groups) do
    k = group.pass_k[2] and math.min(k, #group.pass_k) or k
  end
  return {
    ("All %d tries (pass^%d)"):format(k, k),
    function(group)
      return k > 1 and group.pass_k[k] and format.percent(group.pass_k[k]) or nil
    end,
  }
end

local function by_axis(doc, groups, axis, title)
  local values = common.keys(groups, function(group)
    return group.by[axis]
  end)
  common.matrix(doc, groups, title, values, function(group, value)
    local rate = (group.by[axis][value] or {}).pass_rate
    local mean = rate and rate.mean or 1
    return format.cell(rate, { style = mean < 0.5 and "bad" or mean < 1 and "warn" or nil })
  end)
end

local function unscored_note(doc, groups)
  for _, group in ipairs(groups) do
    local unscored = group.episodes - group.errors - group.rates.pass_rate.total - group.rates.pass_rate.unsure
    if unscored > 0 then
      doc:paragraph(("%s: %s recorded but not scored."):format(group.name, format.count(unscored, "episode")), "faint")
    end
  end
end

local function reasons(failure)
  return failure.reasons or { "no reason was recorded" }
end

local function scores(doc, groups)
  local suite = groups[1].suite
  doc:heading(2, (suite == "positive" and "Tasks with working tools" or "Suite " .. suite) .. common.extent(groups))
  doc:table(groups, {
    common.rank_column(groups),
    common.MODEL,
    common.rate_column("pass_rate", { spread = true, digits = 1, style = "strong" }),
    common.interval_column("pass_rate"),
    pass_k_column(groups),
    common.differing_column(groups, "Runs", "runs"),
    common.LATENCY,
    common.ERRORS,
  }, 2)
  doc:entries(caveats(groups))
  unscored_note(doc, groups)
end

local function report(doc, groups)
  scores(doc, groups)
  by_axis(doc, groups, "section", "Section")
  for _, axis in ipairs(AXES) do
    by_axis(doc, groups, axis[1], axis[2])
  end
  common.measures(doc, groups, "Habit", HABITS)
  common.counts(doc, groups, "Kind of failure", "failure_kinds")
  common.failures(doc, groups, MAX_FAILURES, reasons)
end

---@type tevl.Section
return { report = report }
