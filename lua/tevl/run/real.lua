-- What comes before tools with real effects are called: a model that the user chose, and word of the writes to expect.
local errors = require("tevl.base").errors
local lock = require("tevl.base").lock
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local real = {}

local announced = {}

local function check_named(model, domain)
  if model.default then
    local words =
      "the tools of '%s' have real effects, and no model is named: add --model NAME (sim/careful is scripted)"
    errors.usage(words, domain.name)
  end
end

local function has_writes(domain)
  return tables.find(domain.tools, function(tool)
    return tool.kind == "write"
  end) ~= nil
end

local function count_writes(calls, domain)
  return #tables.filter(calls or {}, function(call)
    return domain.tool(call.name or call.tools[1]).kind == "write"
  end)
end

-- A case for a real system need not have a solution, so the calls that it expects count too.
local function writes_of(case, domain)
  local total = case.extra_writes or 0
  for _, round in ipairs(case.rounds) do
    local most, expect = count_writes(round.solution and round.solution.calls, domain), round.expect or {}
    for _, wanted in ipairs(expect.one_of or { expect }) do
      most = math.max(most, count_writes(wanted.calls, domain), count_writes(wanted.order, domain))
    end
    total = total + most
  end
  return total
end

---Refuses a model that nobody named, and says how many real writes the plans hold.
---@param plans tevl.Plan[] of suites whose cases are episodes
---@param domain tevl.Domain
function real.announce(plans, domain)
  if not domain.stateless then
    return
  end
  local writes = 0
  for _, plan in ipairs(plans) do
    for _, job in ipairs(plan.jobs) do
      if not plan.settings.dry_run then
        check_named(job.model, domain)
      end
      for _, run in ipairs(job.runs) do
        for _, position in ipairs(run.order) do
          writes = writes + writes_of(plan.cases[position], domain)
        end
      end
    end
  end
  announced[domain] = true
  local words =
    "Expect up to %d real write%s through '%s', going by the cases. A model that retries or strays makes more."
  terminal.notice(words, writes, writes == 1 and "" or "s", domain.name)
end

---Waits until an episode may use the domain's tools. Episodes that can write to one real system take turns.
---@param model tevl.Model
---@param domain tevl.Domain
---@return table? held for a `<close>` variable
function real.enter(model, domain)
  if not domain.stateless then
    return nil
  end
  check_named(model, domain)
  local writes = has_writes(domain)
  if writes and not announced[domain] then
    announced[domain] = true
    terminal.notice("Each write through '%s' is real. With no cases to go by, their number is not known.", domain.name)
  end
  return lock.enter(domain, domain.concurrent == false or writes and not domain.concurrent)
end

return real
