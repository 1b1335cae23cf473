-- Proves a case: its solution passes, and doing nothing or spoiling the solution fails.
local corruptions = require "tevl.run.proof.corruptions"
local expect = require("tevl.score").expect
local pattern = require("tevl.score").pattern
local play = require "tevl.run.proof.play"
local tables = require("tevl.base").tables
local world = require("tevl.tools").world

local proof = {}

---@class tevl.Flaw
---@field line integer
---@field message string

-- The fields that the case marks `any`, each with a value to mask it.
local function free_fields(case)
  local free = {}
  for _, round in ipairs(case.rounds) do
    for _, alternative in ipairs(round.expect and round.expect.one_of or { round.expect }) do
      for _, want in ipairs(alternative.changes or {}) do
        for name, wanted in pairs(want.fields or {}) do
          free[name] = wanted == pattern.ANY or free[name]
        end
      end
    end
  end
  return free
end

-- The net change up to the end of a round, without what the case leaves free.
local function effect(record, round, free)
  local count = #tables.filter(record.steps, function(step)
    return step.round <= round
  end)
  return tables.map(world.net(record.world, world.at(record, count), record.collections), function(change)
    return tables.merge(change, { after = change.after and tables.merge(change.after, free) })
  end)
end

local function first_rejection(record)
  for i, step in ipairs(record.steps) do
    if step.rejected then
      return i
    end
  end
end

-- True if the case failed the corruption, false if it passed it, and nil if no script really spoilt anything.
local function is_caught(corruption, case, domain, reference)
  local free, caught = free_fields(case), nil
  local function is_harmless(record)
    return world.same_changes(effect(record, corruption.round, free), effect(reference, corruption.round, free))
  end
  for _, script in ipairs(corruption.scripts) do
    local record = play(case, domain, script)
    -- A call that the tool turns down says nothing of whether the case looks at its arguments.
    if not (corruption.of_world and (first_rejection(record) or is_harmless(record))) then
      caught = not expect.score(record).passed
      if caught then
        break
      end
    end
  end
  return caught
end

local function lacks_calls(round)
  return round.writes and not (round.solution and round.solution.calls[1])
end

local function solution_flaws(case, reference)
  local rejected, score = first_rejection(reference), expect.score(reference)
  if not score.passed and not case.allows_strays and tables.find(case.rounds, lacks_calls) then
    return { "the solution is missing: the case expects a change, so list the calls that make it under 'solution'" }
  elseif reference.unresolved then
    return { ("the solution uses { result: %s }, which no earlier result has"):format(reference.unresolved) }
  elseif rejected and not case.allows_strays then
    local name, result = reference.tool_calls[rejected].name, reference.tool_responses[rejected]
    return { ("the solution's call to %s is rejected: %s"):format(name, result) }
  end
  return tables.map(score.errors, function(sentence)
    return "the solution fails: " .. sentence
  end)
end

---@param case tevl.Case a scored case
---@param domain tevl.Domain
---@return tevl.Flaw[] flaws
---@return integer caught how many corruptions failed, as they should
function proof.of(case, domain)
  local script = tables.map(case.rounds, function(round)
    return round.solution or { calls = {}, reply = "Done." }
  end)
  local reference, count = play(case, domain, script), 0
  local flaws = tables.map(solution_flaws(case, reference), function(message)
    return { line = case.line, message = message }
  end)
  if flaws[1] or case.allows_strays then
    return flaws, count
  end
  for _, corruption in ipairs(corruptions.of(case, domain, script)) do
    local caught = is_caught(corruption, case, domain, reference)
    count = count + (caught and 1 or 0)
    if caught == false then
      flaws[#flaws + 1] =
        { line = case.rounds[corruption.round].line, message = "it still passes when " .. corruption.what }
    end
  end
  return flaws, count
end

return proof
