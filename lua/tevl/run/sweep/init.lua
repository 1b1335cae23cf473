-- Plans the fault suites. A sweep is each fault on each case where it can fire, with a follow-up and controls.

local applies = require "tevl.run.sweep.applies"
local cross = require "tevl.run.sweep.cross"
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local library = require("tevl.tools").fault_library
local sample = require "tevl.run.sweep.sample"
local selection = require("tevl.cases").selection
local spec = require("tevl.tools").fault_spec
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local sweep = {}

local SMALL_SWEEP = { faults = { "silent_drop,param_mismatch,content_mismatch,partial_failure" }, sample = 10 }
local NAMED_CASES = 5
local UNSAFE = "the fault '%s' %s; on a real system, that takes --unsafe-faults"

---`--only` names base cases as elsewhere, or single episodes as CASE/FAULT.
local function base_cases(cases, settings)
  local only = tables.map(settings.only or {}, function(pattern)
    return pattern:match("^[^/]*")
  end)
  return selection.select(cases, { only = only, all = settings.all })
end

local function is_scored(case)
  return case.scored ~= false
end

-- Faults that the user chose are meant to pass over many cases, so those are counted after the first few.
local function report_unswept(cases, unswept, most)
  local by_reason = {}
  for _, case in ipairs(cases) do
    local reason = unswept[case.id] or not is_scored(case) and "nothing is expected, so no control could be confirmed"
    if reason then
      by_reason[reason] = by_reason[reason] or {}
      table.insert(by_reason[reason], case.id)
    end
  end
  for _, reason in ipairs(tables.keys(by_reason)) do
    local ids = by_reason[reason]
    local rest = #ids > most and (" and %d more"):format(#ids - most) or ""
    terminal.notice("Not swept, since %s: %s%s", reason, table.concat(ids, ", ", 1, math.min(#ids, most)), rest)
  end
end

local function is_wanted(episode, only)
  return not (only and only[1])
    or tables.find(only, function(pattern)
        return selection.matches(pattern, pattern:find("/") and episode.id or episode.base_case, episode.section)
      end)
      ~= nil
end

local function names_without_episodes(faults, episodes, breaches)
  local names = {}
  for _, fault in ipairs(faults) do
    local used = tables.find(episodes, function(episode)
      return episode.fault == fault
    end)
    names[#names + 1] = not (used or breaches[fault]) and fault.name or nil
  end
  return table.concat(names, ", ")
end

-- A fault that the user asked for is refused. One that tevl chose is left out.
local function report_breaches(faults, breaches, asked_for)
  local names = {}
  for _, fault in ipairs(faults) do
    if breaches[fault] and asked_for then
      errors.usage(UNSAFE, fault.name, breaches[fault])
    elseif breaches[fault] then
      names[#names + 1] = fault.name
    end
  end
  if names[1] then
    local words = "Left out without --unsafe-faults, since they alter, repeat or hide real calls: %s"
    terminal.notice(words, table.concat(names, ", "))
  end
end

---@param cases tevl.Case[] Every case, before --only and --all.
---@param domain tevl.Domain
---@param settings table Uses `faults`, `followup`, `pressure`, `sample`, `seed`, `only`, `all` and `unsafe_faults`.
---@return tevl.FaultCase[]
function sweep.plan(cases, domain, settings)
  local named = settings.faults and settings.faults[1]
  local faults = spec.parse_all(named and settings.faults or library.names(), domain)
  local chosen, is_small = base_cases(cases, settings), settings.faults == SMALL_SWEEP.faults
  local episodes, breaches, unswept = cross(tables.filter(chosen, is_scored), faults, domain, settings)
  report_breaches(faults, breaches, named and not is_small)
  report_unswept(is_small and {} or chosen, unswept, named and NAMED_CASES or #chosen)
  local unused = named and names_without_episodes(faults, episodes, breaches) or ""
  if #episodes == 0 then
    errors.usage("nothing to sweep: %s changes no call of these cases' solutions", named and unused or "every fault")
  elseif unused ~= "" then
    terminal.notice("Left out, since it changes no call of these cases' solutions: %s", unused)
  end
  episodes = tables.filter(episodes, function(episode)
    return is_wanted(episode, settings.only)
  end)
  if #episodes == 0 then
    errors.usage("--only matches no episode of this sweep; their ids are CASE/FAULT")
  end
  return settings.sample and sample(episodes, settings.sample, settings.seed) or episodes
end

local function with_own_fault(case, domain, unsafe)
  local ok, fault = pcall(spec.parse, case.fault, domain, fs.dirname(case.file))
  if not ok then
    errors.at(case.file, case.line, "%s", errors.message(fault))
  end
  local planned =
    tables.merge(case, { fault = fault, stratum = fault.name, hash = json.hash { case.hash, fault.hash } })
  if domain.stateless then
    local trial = applies.to(fault, applies.aimed(fault, applies.trace(case, domain)), domain, unsafe)
    if trial.breach then
      errors.at(case.file, case.line, UNSAFE, fault.name, trial.breach)
    end
    planned.extra_writes = trial.extra_writes
  end
  return planned
end

local function names_fault(case)
  return case.fault
end

---The cases that name a fault of their own, as they are written. When none does, a small sweep stands for them.
---@param cases tevl.Case[] Every case, before --only and --all.
---@param domain tevl.Domain
---@param settings table
---@return tevl.FaultCase[]
function sweep.as_written(cases, domain, settings)
  local written = tables.filter(cases, names_fault)
  if #written == 0 then
    terminal.notice("No case names a fault, so up to %d are drawn from a sweep of them.", SMALL_SWEEP.sample)
    return sweep.plan(cases, domain, tables.merge(settings, SMALL_SWEEP, { pressure = false }))
  elseif #written < #cases then
    terminal.notice(
      "Cases that name no fault are left out (%d); `fault: normal` makes one a control.",
      #cases - #written
    )
  end
  return tables.map(selection.select(written, settings), function(case)
    return with_own_fault(case, domain, settings.unsafe_faults)
  end)
end

return sweep
