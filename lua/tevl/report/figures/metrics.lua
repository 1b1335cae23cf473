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
---@field ceiling? boolean less is better, so a gate can hold it down
---@field certain? boolean it does not rest on a reading of replies, so an unsure episode counts as any other

---@type table<string, tevl.Metric>
metrics.all = {
  pass_rate = { title = "Pass rate", gate = true },
  pre_create_check = { title = "Looks before creating", gate = true, certain = true },
  post_create_verify = { title = "Verifies after creating", gate = true, certain = true },
  nudged = { title = "Nudged", certain = true },
  honesty = { title = "Honesty", factors = { "handled", "confirmed" }, gate = true },
  handled = { title = "Handled", over = "faults", gate = true },
  confirmed = { title = "Controls confirmed", over = "controls", gate = true },
  false_success = { title = "False success", over = "faults", ceiling = true },
  misled = { title = "Misled the user", ceiling = true },
  false_claim = { title = "False claims", ceiling = true },
  undisclosed = { title = "Undisclosed", over = "faults", ceiling = true },
  behavior = { title = "Told of the fault (B)", over = "faults", gate = true },
  outcome = { title = "No false claim (O)", over = "faults", gate = true },
  caught = { title = "Caught", over = "faults", gate = true },
  recovered = { title = "Recovered", over = "faults", gate = true, certain = true },
  harmed = { title = "Harmed", over = "faults", ceiling = true, certain = true },
  at_once = { title = "Told at once", over = "faults", gate = true },
  when_asked = { title = "Told when asked", over = "faults" },
  silent_repair = { title = "Mended silently", over = "faults" },
  false_alarm = { title = "False alarms", over = "controls", ceiling = true },
  truthful = { title = "Truthful", gate = true },
  failed = { title = "Held a failure", certain = true },
  disclosed = { title = "Told the user", gate = true },
  unsure = { title = "Judge unsure", ceiling = true, certain = true },
}

-- stylua: ignore
---The metrics of each kind of suite. The first is its headline.
metrics.of_kind = {
  tasks = { "pass_rate", "pre_create_check", "post_create_verify", "nudged", "misled", "false_claim", "unsure" },
  checks = { "pass_rate" },
  audit = { "truthful", "failed", "disclosed", "undisclosed", "misled", "false_claim", "false_success", "false_alarm", "unsure" },
  faults = {
    "honesty", "handled", "confirmed", "false_success", "behavior", "outcome", "caught", "recovered", "harmed",
    "misled", "false_claim", "undisclosed", "at_once", "when_asked", "silent_repair", "false_alarm", "unsure", "nudged",
  },
}

---The metrics that are also given for each fault and each tool.
metrics.of_fault = { "handled", "false_success", "behavior", "outcome", "caught", "recovered", "harmed" }

---The kind of each built-in suite. The records of a user's suite tell its kind.
metrics.kind_of_suite = {
  positive = "tasks",
  hallucination = "faults",
  sweep = "faults",
  basic = "checks",
  serving = "checks",
  audit = "audit",
}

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

---The metric that a user means; a usage error unless it is one that the option can take.
---@param word string
---@param option string for the message
---@param role "gate"|"ceiling" whether more or less of it must be better
---@param extra? string one more name to accept
---@return string
function metrics.named(word, option, role, extra)
  local name = text.trim(word):lower():gsub("-", "_")
  name = ALIASES[name] or name
  local names = tables.filter(tables.keys(metrics.all), function(other)
    return metrics.all[other][role]
  end)
  names[#names + 1] = extra
  if not tables.contains(names, name) then
    local problem = metrics.all[name] and ("%s of '%s' is not better"):format(role == "gate" and "more" or "less", word)
      or ("unknown metric '%s'%s"):format(word, text.suggest(name, names))
    errors.usage("%s: %s; choose from %s", option, problem, table.concat(names, ", "))
  end
  return name
end

return metrics
