-- Lists the cases of a series of endpoint tests, for tevl.suite.
local errors = require("tevl.base").errors
local selection = require("tevl.cases").selection
local tables = require("tevl.base").tables

local series = {}

---Explains a pattern that matches only tests of another priority, which the runner would report as matching no case.
---@param plan tevl.EndpointPlan
---@param pattern string of --only
---@param priority string
local function expect_in_priority(plan, pattern, priority)
  local matched = tables.filter(plan.cases, function(entry)
    return selection.matches(pattern, entry.id, entry.test.id)
  end)
  local kept = tables.find(matched, function(entry)
    return entry.priority == priority:upper()
  end)
  if matched[1] and not kept then
    local words = "--only '%s' matches only %s cases, which --priority %s leaves out"
    errors.usage(words, pattern, matched[1].priority, priority)
  end
end

---@param plan tevl.EndpointPlan
---@param settings {priority?: string, only?: string[]}
---@return table[] cases a test's id is the section of its cases
function series.cases(plan, settings)
  for _, pattern in ipairs(settings.priority and settings.only or {}) do
    expect_in_priority(plan, pattern, settings.priority)
  end
  local cases = {}
  for _, entry in ipairs(plan.cases) do
    if not settings.priority or settings.priority:upper() == entry.priority then
      cases[#cases + 1] = {
        id = entry.id,
        section = entry.test.id,
        hash = entry.hash,
        lang = "en",
        title = entry.test.title,
        priority = entry.priority,
        requests = entry.test.requests,
        prompt_tokens = entry.variant.words,
      }
    end
  end
  return cases
end

return series
