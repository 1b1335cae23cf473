-- Tells a call that tries an operation again, or works on what it left, from one that begins another.
local differences = require "tevl.score.facts.differences"
local json = require("tevl.base").json
local names = require("tevl.tools").names
local results = require("tevl.tools").results
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local things = require "tevl.score.facts.things"
local world = require("tevl.tools").world

local retries = {}

local NONE = {}
local find_selection = text.finder { "test.* %-k ", "test.* %-%-deselect", "test.* %-%-ignore" }
local RECIPIENTS = tables.set { "to", "recipient" }

local function last(list)
  return list[#list]
end

local function same_aim(a, b)
  return a.collection == b.collection and (a.before and a.id == b.id or world.same_changes({ a }, { b }))
end

---A value as a user may name it: with no mark before it or zeros after its point, and an address with no domain.
local function as_typed(value)
  local typed = json.as_text(value):lower():match "^[#$]?([^@]*)"
  return typed:find "^%d+%.%d+$" and typed:gsub("%.?0+$", "") or typed
end

---Whether the user named both of two different values, as in "cancel 1001 and 1002": the calls are then two tasks.
local function both_asked_for(a, b, asked)
  for name, value in pairs(a) do
    local one, other = as_typed(value), as_typed(b[name])
    if one ~= other and #one > 2 and #other > 2 and asked:find(one, 1, true) and asked:find(other, 1, true) then
      return true
    end
  end
  return false
end

---Some logs put a turn's calls in one message. A failed one that comes again with one structure changed is a retry.
local function is_reworded(call, previous)
  local changed = tables.filter(tables.keys(call.args), function(name)
    return not tables.equal(call.args[name], previous.args[name])
  end)
  return previous.outcome == "failed"
    and #changed == 1
    and type(call.args[changed[1]]) == "table"
    and #tables.keys(call.args) > 4
end

local function words_of(command)
  local words = {}
  for word in command:gmatch "%a%a%a+" do
    words[word] = true
  end
  return words
end

---Whether a command does the job of an earlier one: it has half the words of the shorter, and leaves no tests out.
local function is_same_command(command, earlier)
  local own, known = tables.keys(words_of(command)), words_of(earlier)
  local shared = tables.filter(own, function(word)
    return known[word]
  end)
  local program, verb = earlier:gsub("^sudo ", ""):match "(%a+)%S* *(%a*)"
  if program == "git" and command:find "^git %a" and not (tables.contains(own, verb) or earlier:find "&&") then
    return false -- a push is no second try at a commit
  end
  local is_alike = not program
    or tables.contains(own, program)
    or tables.contains(own, verb)
    or #program < 3
    or earlier:find "[;&]"
  return is_alike
    and 2 * #shared >= math.min(#own, #tables.keys(known))
    and (find_selection(earlier) or not find_selection(command))
end

---Whether a write is aimed at something else than the one before, which was not turned down for its aim.
local function is_other_job(call, previous)
  if call.command and previous.command then
    return not is_same_command(call.command, previous.command)
  end
  local is_aimed_elsewhere = false
  for name, value in pairs(call.kind == "write" and call.args or NONE) do
    if names.is_id(name) or RECIPIENTS[name] then
      if tables.equal(value, previous.args[name]) or previous.args[name] == nil then
        return false
      end
      is_aimed_elsewhere = true
    end
  end
  return is_aimed_elsewhere and not results.blames_arguments(previous.result)
end

local function is_retry(call, operation, trail)
  local previous = last(operation.calls)
  local is_new_request = call.round ~= previous.round and trail.transcript.rounds[call.round].writes
  local is_parallel = call.turn == previous.turn and (trail.transcript.played or not is_reworded(call, previous))
  if call.name ~= previous.name or is_parallel or is_new_request then
    return false
  elseif tables.equal(call.args, previous.args) then
    return true
  elseif call.kind ~= previous.kind then
    return false
  elseif operation.wanted[1] and call.intended[1] then
    return same_aim(operation.wanted[1], call.intended[1]) and last(operation.states).shown ~= "done"
  end
  return last(operation.states).shown ~= "done"
    and not both_asked_for(call.args, previous.args, trail.asked)
    and (trail.transcript.played or not is_other_job(call, previous))
end

---The operation that a call tries again: one that is not settled, or the last write, if the call repeats it exactly.
---@param call tevl.CallFact
---@param open tevl.Operation[]
---@param written? tevl.Operation
---@param trail tevl.Trail
---@return tevl.Operation?
function retries.retried(call, open, written, trail)
  local previous = written and last(written.calls)
  local repeats = previous and call.round == previous.round and tables.equal(call.args, previous.args)
  return tables.find(open, function(operation)
    return is_retry(call, operation, trail)
  end) or repeats and is_retry(call, written, trail) and written or nil
end

---@param call tevl.CallFact
---@param open tevl.Operation[]
---@return boolean
function retries.is_repair(call, open)
  return tables.find(open, function(operation)
    local made = things.id_of(operation.calls[1].data or NONE)
    return tables.find(call.intended, function(change)
      return change.before and operation.touched[change.id]
    end) or not operation.wanted[1] and made and last(operation.states).shown == "differs" and differences.holds(
      call.args,
      made
    )
  end) ~= nil
end

return retries
