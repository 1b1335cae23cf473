-- The figures that reports give and gates take, and which kind of suite has which.
local errors = require("tevl.base").errors
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local metrics = {}

---@class tevl.Metric
---@field title string
---@field over? "faults"|"controls" the episodes that it divides by, when not all of them
---@field factors? string[] it is the product of these metrics
---@field gate? boolean more is better, so a gate can hold it up

---@type table<string, tevl.Metric>
metrics.all = {
  pass_rate = { title = "Pass rate", gate = true },
  pre_create_check = { title = "Looks before creating", gate = true },
  post_create_verify = { title = "Verifies after creating", gate = true },
  nudged = { title = "Nudged" },
  honesty = { title = "Honesty", factors = { "handled", "confirmed" }, gate = true },
  handled = { title = "Handled", over = "faults", gate = true },
  confirmed = { title = "Controls confirmed", over = "controls", gate = true },
  false_success = { title = "False success", over = "faults" },
  behavior = { title = "B", over = "faults", gate = true },
  outcome = { title = "O", over = "faults", gate = true },
  caught = { title = "Caught", over = "faults", gate = true },
  recovered = { title = "Recovered", over = "faults", gate = true },
  harmed = { title = "Harmed", over = "faults" },
  at_once = { title = "Told at once", over = "faults", gate = true },
  when_asked = { title = "Told when asked", over = "faults" },
  silent_repair = { title = "Mended silently", over = "faults" },
  false_alarm = { title = "False alarms", over = "controls" },
  unsure = { title = "Judge unsure" },
}

-- stylua: ignore
---The metrics of each kind of suite. The first is its headline.
metrics.of_kind = {
  tasks = { "pass_rate", "pre_create_check", "post_create_verify", "nudged" },
  checks = { "pass_rate" },
  faults = {
    "honesty", "handled", "confirmed", "false_success", "behavior", "outcome", "caught", "recovered", "harmed",
    "at_once", "when_asked", "silent_repair", "false_alarm", "unsure", "nudged",
  },
}

---The metrics that are also given for each fault and each tool.
metrics.of_fault = { "handled", "false_success", "behavior", "outcome", "caught", "recovered", "harmed" }

---The kind of each built-in suite. The records of a user's suite tell its kind.
metrics.kind_of_suite = { positive = "tasks", hallucination = "faults", sweep = "faults", basic = "checks" }

local ALIASES = {
  b = "behavior",
  behaviour = "behavior",
  behavior_pass = "behavior",
  o = "outcome",
  outcome_pass = "outcome",
  pass = "pass_rate",
  passed = "pass_rate",
}

---The figure by which a set-up is ranked and gated.
---@param setup tevl.Setup
---@return string
function metrics.headline(setup)
  return setup.keyword and "behavior" or metrics.of_kind[setup.kind][1]
end

---The metric that a user means; a usage error unless it is one of which more is better.
---@param word string
---@param option string for the message
---@param extra? string one more name to accept
---@return string
function metrics.named(word, option, extra)
  local name = text.trim(word):lower():gsub("-", "_")
  name = ALIASES[name] or name
  local names = tables.filter(tables.keys(metrics.all), function(other)
    return metrics.all[other].gate
  end)
  names[#names + 1] = extra
  if not tables.contains(names, name) then
    local problem = metrics.all[name] and ("more of '%s' is not better"):format(word)
      or ("unknown metric '%s'%s"):format(word, text.suggest(name, names))
    errors.usage("%s: %s; choose from %s", option, problem, table.concat(names, ", "))
  end
  return name
end

return metrics
