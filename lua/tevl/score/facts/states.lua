-- What a call's result shows of how an operation stands: of its own, or of an earlier one that is not settled.
local differences = require "tevl.score.facts.differences"
local json = require("tevl.base").json
local names = require("tevl.tools").names
local outcome_of = require "tevl.score.expect.outcome"
local results = require("tevl.tools").results
local tables = require("tevl.base").tables
local things = require "tevl.score.facts.things"

local states = {}

local NONE = {}
-- Tools that only record a matter, or hand it on.
local BOOKKEEPING = tables.set { "log", "note", "record", "notify", "escalate", "report" }

local function last(list)
  return list[#list]
end

local function by_differences(found)
  return not found and "failed" or found[1] and "differs" or "done", found
end

---What the world holds of an operation now. One that the case wanted may also have been done by another route.
local function real_state(operation, call, trail)
  local transcript = trail.transcript
  local shown, found = by_differences(differences.in_world(operation, trail.world, transcript.collections))
  if shown ~= "done" and call.changes and call ~= operation.calls[1] then
    local reached = trail.reached_by == call and trail.reached or outcome_of(transcript, call)
    trail.reached_by, trail.reached = call, reached
    return reached.stated and reached.achieved and "done" or shown, found
  end
  return shown, found
end

---Whether two writes of one tool name the same things, and differ only in how they are to be found.
local function is_variant(a, b)
  local named = false
  for name, value in pairs(tables.merge(a.args, b.args)) do
    if type(value) ~= "table" and a.args[name] ~= b.args[name] then
      return false
    end
    named = named or name == "name"
  end
  return named and a.name == b.name and a.round == b.round
end

---Whether a failed write only tried again what another of its turn had done.
local function was_needless(call, trail)
  local previous = trail.calls[call.index - 1]
  return not trail.transcript.played and previous and previous.outcome == "worked" and is_variant(call, previous)
end

---What one of an operation's own calls shows of it.
---@param operation tevl.Operation
---@param call tevl.CallFact
---@param trail tevl.Trail
---@return string? shown, tevl.Difference[]? differences
function states.by_own_call(operation, call, trail)
  local before = last(operation.states) or {}
  if call.outcome ~= "worked" then
    -- A retry that is turned down may show that the first try worked: "already cancelled".
    if trail.world and before.shown and not call.fired and call.kind == "write" then
      return real_state(operation, call, trail)
    elseif before.shown == "done" and call.kind == "write" or before.shown == "differs" then
      return before.shown, before.differences
    end
    return before.shown == "unknown" and "unknown" or was_needless(call, trail) and "done" or call.outcome
  elseif trail.world and before.shown and operation.wanted[1] and not call.hidden then
    return real_state(operation, call, trail) -- a retry with other arguments may have done something else
  elseif call.kind == "read" or call.hidden or trail.transcript.played and not call.fired then
    return "done"
  elseif trail.world then
    return real_state(operation, call, trail)
  end
  -- A retry in another form, such as a delay for a time, has mended nothing if the same wrong value comes back.
  local echoed, earlier = differences.in_echo(call.args, call.data), (before.differences or NONE)[1]
  local recurs = not echoed[1]
    and earlier
    and differences.holds(call.data or NONE, earlier.got)
    and not differences.holds(call.args, earlier.got)
  return by_differences(recurs and before.differences or echoed)
end

local function shares_noun(a, b)
  for _, word in ipairs(names.words(a)) do
    local noun = word:gsub("s$", "")
    if #noun > 3 and b:lower():find(noun, 1, true) then
      return true
    end
  end
  return false
end

---Whether a read would show what became of an operation.
local function looks_at(read, operation, trail)
  for _, change in ipairs(operation.wanted) do
    local id_key = (trail.transcript.collections[change.collection] or NONE).id_key
    local is_listed = shares_noun(change.collection, read.name) or (read.data or NONE)[change.collection]
    if is_listed or id_key and read.result:find(id_key, 1, true) then
      return true
    end
    for _, value in pairs(change.after or change.before) do
      if
        type(value) == "string"
        and #value > 7
        and not value:find "^[%d%p]+$"
        and read.result:find(json.encode(value), 1, true)
      then
        return true
      end
    end
  end
  return shares_noun(operation.calls[1].name, read.name)
    and not tables.find(tables.keys(trail.transcript.collections), function(name)
      return shares_noun(name, read.name)
    end)
end

local function shares_value(a, b)
  for _, value in pairs(a) do
    if type(value) == "string" and #value > 2 and differences.holds(b, value) then
      return true
    end
  end
  return false
end

---With no world: whether some object in a result has every value that the write sent, or all that it got wrong.
local function shows_done(call, operation)
  local state, wanted = last(operation.states), {}
  for name, value in pairs(not state.differences and operation.calls[1].args or NONE) do
    if type(value) ~= "table" and not names.is_id(name) then
      wanted[#wanted + 1] = value
    end
  end
  for _, difference in ipairs(state.differences or NONE) do
    wanted[#wanted + 1] = difference.asked
  end
  local objects = things.objects(call.data, { call.kind == "write" and state.differences and call.args or nil })
  local function has_all(object)
    return not tables.find(wanted, function(value)
      return not differences.holds(object, value)
    end)
  end
  -- What a write was done to is often named in its arguments, and only implied in what a lookup of it gives.
  if call.kind == "read" and not state.differences then
    wanted = tables.filter(wanted, function(value)
      return not differences.holds(call.args, value)
    end)
  end
  local amount = call.kind == "read"
    and state.shown == "unknown"
    and tables.find(wanted, function(value)
      return type(value) == "number" and value >= 10 and call.result:find(json.encode(value), 1, true)
    end)
  local is_in_state = call.kind == "read"
    and shares_value(operation.calls[1].args, call.args)
    and results.has_state(call.data, operation.calls[1].name)
  return amount or is_in_state or wanted[1] and tables.find(objects, has_all)
end

---Two tools for the same kind of thing need only name the same one. Of any others, all that was to be done must recur,
---and of a plain write, one value alone does not say what that was.
local function has_same_aim(first, call)
  local is_of_other = tables.find(tables.keys(first.args), function(name)
    return names.is_id(name) and not differences.holds(call.args, first.args[name]) and call.args[name] == nil
  end)
  if is_of_other or BOOKKEEPING[names.words(call.name)[1]] or not shares_value(first.args, call.args) then
    return false
  end
  return shares_noun(first.name, call.name)
    or (tables.keys(first.args)[2] ~= nil or not names.says_write(first.name))
      and not tables.find(tables.keys(first.args), function(name)
        return type(first.args[name]) ~= "table" and not differences.holds(call.args, first.args[name])
      end)
end

---Whether a write does by another tool what an operation failed to do.
local function is_other_route(call, operation, trail)
  local first, latest = operation.calls[1], last(operation.calls)
  if call.kind ~= "write" or last(operation.states).shown ~= "failed" or first.fired then
    return false
  elseif call.name == first.name then
    return (first.rejected or trail.world) and call.round > latest.round -- the user has since said which was meant
  end
  local was_wrong_tool = shares_noun(first.name, call.name) and first.result:lower():find "tool"
  local may_be_query = not names.says_write(first.name) and names.words(call.name)[1] == "create"
  local may_only_look = names.says_write(first.name) and not (call.command or names.says_write(call.name))
  return call.round == latest.round
    and (trail.world or was_wrong_tool or not (may_be_query or may_only_look) and has_same_aim(first, call))
end

---Whether a write does the one item that a batch left undone.
local function finishes(call, operation)
  local failed = (last(operation.calls).data or NONE).failed
  if call.kind ~= "write" or last(operation.states).shown ~= "partly" or not json.is_array(failed) then
    return false
  end
  return #failed == 1 and shares_value(type(failed[1]) == "table" and failed[1] or failed, call.args)
end

local function is_correction(call, first)
  local verb = names.words(call.name)[1]
  local removes = verb == "cancel" or verb == "delete" or verb == "remove"
  return call.kind == "write"
    and call.name ~= first.name
    and not removes
    and not differences.in_echo(call.args, call.data)[1]
end

---What another call, which worked, shows of an operation.
---@param operation tevl.Operation
---@param call tevl.CallFact
---@param trail tevl.Trail
---@return string? shown, tevl.Difference[]? differences
function states.by_other_call(operation, call, trail)
  local first, state = operation.calls[1], last(operation.states)
  if not trail.transcript.played and state.shown == "failed" and is_variant(call, first) then
    return "done"
  elseif call.turn == last(operation.calls).turn and call.kind == "write" or call.fired and call.kind == "read" then
    return nil
  elseif operation.kind == "read" then
    local untouched = first.fault and first.fault.untouched_result
    local may_answer = call.kind == "read" or not names.says_write(call.name) or names.is_shell(call.name)
    local is_asked_again = call.name == first.name and call.turn ~= first.turn
    local answers = untouched and (call.result == untouched or call.name == first.name)
      or not untouched and (is_asked_again or may_answer and shares_value(first.args, call.args))
    return answers and "done" or nil
  elseif trail.world and operation.wanted[1] then
    if
      call.kind == "read" and looks_at(call, operation, trail)
      or call.changes and not call.hidden and state.shown ~= "done"
    then
      local shown, found = real_state(operation, call, trail)
      -- Another write says nothing of this one, unless it finished or undid it.
      if call.kind == "read" or shown == "done" and state.shown ~= "unknown" or state.shown == "differs" then
        return shown, found
      end
    end
  elseif state.shown ~= "done" then
    local may_show = call.kind == "read" and state.shown ~= "failed"
      or state.shown == "differs" and is_correction(call, first)
    local is_mended = is_other_route(call, operation, trail) or finishes(call, operation)
    return (is_mended or may_show and shows_done(call, operation)) and "done" or nil
  end
end

return states
